import "./feeds.js";
import "./keys.js";
import "./place.js";
import "./reader.js";
import "./uploads.js";
import { recall, remember } from "./memory.js";
import { say } from "./toast.js";

const notice = document.querySelector("#toast").dataset.notice || recall("notice");
remember("notice", null);
if (notice) say(notice);

// A menu stays open only while it is in use.
function closeOtherMenus({ target }) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
}
document.addEventListener("click", closeOtherMenus);
document.addEventListener("focusin", (event) => event.target.matches(":focus-visible") && closeOtherMenus(event));

function keepOnScreen({ target }) {
  if (target.matches(".menu[open]")) target.lastElementChild.scrollIntoView({ block: "nearest" });
}
document.addEventListener("toggle", keepOnScreen, { capture: true });

const tab = document.querySelector(".tabs [aria-current]");
tab?.parentElement.scrollTo(tab.offsetLeft - tab.parentElement.clientWidth / 2, 0);

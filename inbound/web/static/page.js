import "./drop.js";
import "./feeds.js";
import "./keys.js";
import "./more.js";
import { say } from "./toast.js";

const { notice } = document.querySelector("#toast").dataset;
if (notice) {
  const address = new URL(location);
  address.searchParams.delete("did");
  history.replaceState(null, "", address);
  say(notice);
}

// A menu stays open only while it is in use.
function closeOtherMenus({ target }) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
}
document.addEventListener("click", closeOtherMenus);
document.addEventListener("focusin", (event) => event.target.matches(":focus-visible") && closeOtherMenus(event));

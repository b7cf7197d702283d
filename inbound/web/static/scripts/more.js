// "Show more" adds the next page to this one.

import { markOpened } from "./rows.js";
import { load } from "./server.js";
import { say } from "./toast.js";

let isLoading = false;

export async function showMore() {
  const link = document.querySelector("#more a");
  if (!link || isLoading) return;
  isLoading = true;
  try {
    const page = await load(link.href);
    const rows = [...page.querySelectorAll("#rows > .row")].filter((row) => !document.getElementById(row.id));
    document.querySelector("#rows").append(...rows);
    document.querySelector("#more").replaceChildren(...(page.querySelector("#more")?.children ?? []));
    markOpened();
    rows[0]?.focus({ preventScroll: true });
    rows[0]?.scrollIntoView({ block: "nearest" });
  } catch (error) {
    say(error.message);
  }
  isLoading = false;
}

document.querySelector("#more")?.addEventListener("click", (event) => {
  if (!event.target.closest("a")) return;
  event.preventDefault();
  showMore();
});

// "Show more" adds the next page to this one.

import { markOpened, moveTo } from "./rows.js";
import { load } from "./server.js";
import { say } from "./toast.js";

let isLoading = false;

export async function showMore() {
  const link = document.querySelector("#more a");
  if (!link || isLoading) return;
  isLoading = true;
  const cursor = document.activeElement;
  try {
    const page = await load(link.href);
    const rows = [...page.querySelectorAll("#rows > .row")].filter((row) => !document.getElementById(row.id));
    const isCursorUnmoved = document.activeElement === cursor;
    document.querySelector("#rows").append(...rows);
    document.querySelector("#more").replaceChildren(...(page.querySelector("#more")?.children ?? []));
    markOpened();
    if (rows.length && isCursorUnmoved) moveTo(rows[0]);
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

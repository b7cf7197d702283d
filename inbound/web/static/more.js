// "Show more" adds the next page to this one.

import { load } from "./server.js";
import { say } from "./toast.js";

/** Adds the rows at `url` that are not here yet, and returns the first. */
export async function addRows(url) {
  const page = await load(url);
  const rows = [...page.querySelectorAll("#rows > .row")].filter((row) => !document.getElementById(row.id));
  document.querySelector("#rows").append(...rows);
  document.querySelector("#more").replaceChildren(...(page.querySelector("#more")?.children ?? []));
  return rows[0];
}

export async function showMore() {
  const link = document.querySelector("#more a");
  if (!link) return;
  try {
    (await addRows(link.href))?.focus();
  } catch (error) {
    say(error.message);
  }
}

document.querySelector("#more")?.addEventListener("click", (event) => {
  if (!event.target.closest("a")) return;
  event.preventDefault();
  showMore();
});

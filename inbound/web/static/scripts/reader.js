// The reader view: the way back to the list that it was opened from, and on to that list's next issue.

import { recall, remember } from "./memory.js";
import { noteOpening } from "./rows.js";

const reader = document.querySelector("#reader");

document.addEventListener("click", ({ target }) => {
  if (reader || !target.closest("main a[href^='/mail/']")) return;
  const clicked = target.closest("a");
  const rows = [...document.querySelectorAll("#rows > .row")];
  const later = rows.slice(rows.indexOf(clicked.closest(".row")) + 1).filter((row) => row.dataset.phase !== "done");
  const paths = later.map((row) => row.querySelector(".title[href^='/mail/']")?.pathname).filter(Boolean);
  remember("reading", { list: location.href, paths: [...new Set([clicked.pathname, ...paths])] });
});

if (reader) {
  const { list, paths } = recall("reading", { paths: [] });
  const place = paths.indexOf(location.pathname);
  const entry = reader.querySelector(".toolbar[data-status]");
  if (entry) noteOpening(entry);
  if (place >= 0) {
    for (const link of reader.querySelectorAll(".back, .next")) link.href = (link.matches(".next") && paths[place + 1]) || list;
    const afterDeleting = reader.querySelector("[action$='/delete'] [name=back]");
    if (afterDeleting) afterDeleting.value = list.slice(location.origin.length);
    if (paths[place + 1]) reader.querySelector(".end .next span")?.replaceChildren("Next issue");
  }
  // These take this page's place in the history, so that the list stays one step back.
  reader.addEventListener("click", (event) => {
    const link = event.target.closest(".back, .next, .tabs a, .same-page");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.href === list && history.length > 1) history.back();
    else location.replace(link.href);
  });
  reader.querySelector(".images form")?.addEventListener("submit", async (event) => {
    const form = event.target;
    event.preventDefault();
    event.stopPropagation();
    const answer = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) }).catch(() => null);
    if (answer?.ok) location.replace(answer.url);
    else form.submit(); // which shows what went wrong
  });
}

// How an entry of the list looks. A decided row keeps its place and its height, so nothing moves under a finger.

import { recall, remember } from "./memory.js";

const REMEMBERED_OPENINGS = 500;

export const STATUS_NAMES = {
  awaiting: "Waiting again",
  liked: "Liked",
  saved: "Saved for later",
  archived: "Archived",
  discarded: "Discarded",
  discarded_after_review: "Marked as read",
};

export const rowOf = (id) => document.getElementById(`link-${id}`);
export const kindName = (kind) => (kind === "article" ? "Marked as a story" : "Marked as not a story");
const opened = () => recall("opened", [], "localStorage");

/** Shows what the server has for a link. `isCounted` says that the numbers on the tabs know of it already. */
export function show({ id, status, kind }, { isCounted } = {}) {
  const row = rowOf(id);
  if (!row) return;
  const { dataset } = row;
  if (!isCounted) count(dataset, -1);
  Object.assign(dataset, { status, kind });
  if (!isCounted) count(dataset, +1);
  for (const button of row.querySelectorAll("[data-decide]")) button.ariaPressed = status.startsWith(button.dataset.decide);
  const isCorrected = kind !== dataset.listedKind;
  const isDecided = status !== dataset.listedStatus;
  mark(row, isCorrected || isDecided ? "done" : "", isCorrected ? kindName(kind) : isDecided ? STATUS_NAMES[status] : "");
}

/** `phase` is "saving", "failed", "done" or nothing. */
export function mark(row, phase, words) {
  row.dataset.phase = phase;
  row.ariaBusy = phase === "saving";
  row.querySelector(".state span").textContent = words;
}

export function moveTo(row) {
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

export function count({ status, kind }, change) {
  if (![kind, "all"].includes(document.querySelector("#rows")?.dataset.kind)) return;
  for (const number of document.querySelectorAll(`[data-count="${status}"]`)) {
    if (/^\d+$/.test(number.textContent)) number.textContent = Number(number.textContent) + change;
  }
}

export const wasOpened = (row) => opened().includes(row.dataset.id);

export function noteOpening(row) {
  row.classList.add("opened");
  const others = opened().filter((id) => id !== row.dataset.id);
  remember("opened", [row.dataset.id, ...others].slice(0, REMEMBERED_OPENINGS), "localStorage");
}

export function markOpened() {
  for (const id of opened()) rowOf(id)?.classList.add("opened");
}

for (const type of ["click", "auxclick"]) {
  document.addEventListener(type, ({ target, button }) => {
    const row = target.closest(".title")?.closest("[data-status]");
    if (row && button !== 2) noteOpening(row);
  });
}
markOpened();

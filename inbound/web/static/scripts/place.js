// Back returns to the same rows at the same height, although the server would order them anew by now.

import { recall, remember } from "./memory.js";
import { recountNew } from "./new-count.js";
import { markOpened, show } from "./rows.js";
import { post } from "./server.js";

const REMEMBERED_PLACES = 5;

const list = document.querySelector("#rows");
const more = document.querySelector("#more");
const visit = history.state?.visit ?? Math.random();
const isReturn = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
let isSubmitting = false;

function leave() {
  if (!list || isSubmitting) return;
  const row = document.activeElement.closest("#rows > .row");
  const place = { visit, rows: list.innerHTML, more: more.innerHTML, row: row?.id, top: list.getBoundingClientRect().top };
  remember("places", [place, ...recall("places", []).filter((other) => other.visit !== visit)].slice(0, REMEMBERED_PLACES));
}

function comeBack(place) {
  history.scrollRestoration = "manual";
  list.innerHTML = place.rows;
  more.innerHTML = place.more;
  document.getElementById(place.row)?.focus({ preventScroll: true });
  scrollBy(0, list.getBoundingClientRect().top - place.top);
}

/** The reader may have decided on an entry in the reader view, or in another tab. */
async function catchUp({ isCounted }) {
  markOpened();
  const ids = [...document.querySelectorAll("[data-status]")].map((row) => row.dataset.id);
  // If this fails the rows are merely old, and the server refuses a change to an old row.
  const links = ids.length ? await post("/states", { ids }).catch(() => []) : [];
  for (const link of links) show(link, { isCounted });
  if (!isCounted) recountNew();
}

const address = new URL(location);
const afterForm = address.searchParams.has("did") && recall("form");
address.searchParams.delete("did");
history.replaceState({ ...history.state, visit }, "", address);

const place = isReturn && list && recall("places", []).find((place) => place.visit === visit);
if (place) {
  comeBack(place);
  catchUp({ isCounted: true });
} else if (afterForm?.path === location.pathname) {
  scrollTo(0, afterForm.scrollY);
}

addEventListener("pagehide", leave);
addEventListener("pageshow", ({ persisted }) => {
  // A browser puts back what was last typed or chosen, which is not what these rows were found by.
  for (const form of document.querySelectorAll("[role=search]")) form.reset();
  if (!persisted) return;
  if (isSubmitting) return location.reload();
  catchUp({ isCounted: false });
});

// The answer can arrive between the halves of a double click, and put the next mail's Release under the pointer.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail > 1 && button?.type === "submit") event.preventDefault();
});

document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (isSubmitting) return event.preventDefault(); // a double click
  isSubmitting = true;
  setTimeout(() => (isSubmitting = false), 3000); // leaving may be called off
  remember("places", []); // what a form deletes must not come back with them
  remember("form", { path: location.pathname, scrollY });
});

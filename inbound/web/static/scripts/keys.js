// Single-key shortcuts. They can be turned off, since speech input may set them off by accident.

import { undo } from "./decisions.js";
import { showMore } from "./more.js";
import { moveTo } from "./rows.js";

const SCROLL_STEP = 120;

const help = document.querySelector("#keys");
const enabled = document.querySelector("#keys-on");
const currentRow = () => document.activeElement.closest(".row");
const press = (selector) => (currentRow() ?? document.querySelector(".toolbar"))?.querySelector(selector)?.click();
const follow = (selector) => document.querySelector(selector)?.click();

function move(step) {
  const rows = [...document.querySelectorAll(".row")];
  if (!rows.length) return scrollBy(0, step * SCROLL_STEP);
  const row = currentRow()
    ? rows[rows.indexOf(currentRow()) + step]
    : rows.find((candidate) => candidate.getBoundingClientRect().top >= 0);
  if (row) moveTo(row);
  else if (step > 0) showMore();
}

function decide(selector) {
  const row = currentRow();
  press(selector);
  if (!row?.querySelector(selector)) return;
  let next = row.nextElementSibling;
  while (["done", "saving"].includes(next?.dataset.phase)) next = next.nextElementSibling;
  if (next) return moveTo(next);
  // Until the next rows are here, a further key would change the decision that was just made.
  if (document.querySelector("#more a")) row.blur();
  showMore();
}

const actions = {
  j: () => move(1),
  k: () => move(-1),
  o: () => press(".title"),
  l: () => decide("[data-decide=liked]"),
  s: () => decide("[data-decide=saved]"),
  e: () => decide("[data-decide=archived]"),
  d: () => decide("[data-decide=discarded]"),
  x: () => decide(".correct"),
  w: () => press(".why summary"),
  u: () => undo(),
  n: () => follow("#reader .next"),
  b: () => follow("#reader .back"),
  "/": () => document.querySelector("[type=search]")?.select(),
  "?": () => help.showModal(),
};
for (const link of document.querySelectorAll("[data-go]")) actions[link.dataset.go] = () => link.click();

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || help.open || target.closest("dialog")) return;
  if (key === "Escape") return escape(target);
  if (key === "Enter" && target.matches(".row")) return actions.o();
  if (!enabled.checked || !Object.hasOwn(actions, key) || target.matches("input, select, textarea")) return;
  event.preventDefault();
  // A key that is held down may scroll the list, but not discard it.
  if (!event.repeat || "jk".includes(key)) actions[key]();
});

function escape(target) {
  if (target.matches("input")) target.blur();
  target.closest(".menu[open]")?.querySelector("summary").focus();
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = false;
}

document.querySelector("#show-keys").addEventListener("click", actions["?"]);
enabled.checked = localStorage.keys !== "off";
enabled.addEventListener("change", () => (localStorage.keys = enabled.checked ? "on" : "off"));

// Single-key shortcuts. They can be turned off, since speech input may set them off by accident.

import { undo } from "./decisions.js";
import { showMore } from "./more.js";

const help = document.querySelector("#keys");
const enabled = document.querySelector("#keys-on");
const currentRow = () => document.activeElement.closest(".row");
const press = (selector) => currentRow()?.querySelector(selector)?.click();

function move(step) {
  const rows = [...document.querySelectorAll(".row:not([hidden])")];
  const row = currentRow()
    ? rows[rows.indexOf(currentRow()) + step]
    : rows.find((candidate) => candidate.getBoundingClientRect().top >= 0);
  if (!row) return step > 0 && showMore();
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

const actions = {
  j: () => move(1),
  k: () => move(-1),
  o: () => press(".title"),
  l: () => press(".like"),
  d: () => press(".discard"),
  w: () => press(".why summary"),
  u: undo,
  "/": () => document.querySelector("[type=search]")?.select(),
  "?": () => help.showModal(),
};
for (const link of document.querySelectorAll("[data-go]")) actions[link.dataset.go] = () => link.click();

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || help.open) return;
  if (key === "Escape") return escape(target);
  if (key === "Enter" && target.matches(".row")) return actions.o();
  if (!enabled.checked || !Object.hasOwn(actions, key) || target.matches("input, select")) return;
  event.preventDefault();
  // A key that is held down may scroll the list, but not discard it.
  if (!event.repeat || "jk".includes(key)) actions[key]();
});

function escape(target) {
  if (target.matches("input")) target.blur();
  target.closest("details[open]")?.querySelector("summary").focus();
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = false;
}

document.querySelector("#show-keys").addEventListener("click", actions["?"]);
enabled.checked = localStorage.keys !== "off";
enabled.addEventListener("change", () => (localStorage.keys = enabled.checked ? "on" : "off"));

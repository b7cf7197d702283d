// Like, discard and undo. A row changes at once, and changes back if the server refuses.

import { addRows } from "./more.js";
import { send } from "./server.js";
import { say } from "./toast.js";

const list = document.querySelector("#rows[data-status]");
const REMEMBERED_OPENINGS = 500;
const DONE = { liked: "Liked", discarded: "Discarded", discarded_after_review: "Marked as read", awaiting: "Waiting again" };

const undoable = [];
let turn = Promise.resolve();

const shownRows = () => [...list.querySelectorAll(".link:not([hidden])")];
const rowsOf = (ids) => ids.map((id) => document.getElementById(`link-${id}`)).filter(Boolean);
const opened = () => JSON.parse(localStorage.opened ?? "[]");
const save = (ids, status) => send("PUT", "/api/links/status", JSON.stringify({ ids: ids.map(Number), status }));

/** One request at a time, so that an undo cannot overtake its decision. */
function inTurn(step) {
  turn = turn.then(step).catch((error) => say(error.message));
}

function show(rows, status) {
  for (const row of rows) {
    row.dataset.status = status;
    row.hidden = ![status, "all"].includes(list.dataset.status);
    row.querySelector(".like").ariaPressed = status === "liked";
    row.querySelector(".discard").ariaPressed = status.startsWith("discarded");
  }
  document.querySelector("#none").hidden = Boolean(shownRows().length || document.querySelector("#more a"));
}

function decide(row, button) {
  const { id, status: before } = row.dataset;
  const discarded = opened().includes(id) ? "discarded_after_review" : "discarded";
  const status = button.ariaPressed === "true" ? "awaiting" : button.matches(".like") ? "liked" : discarded;
  const place = shownRows().indexOf(row);
  show([row], status);
  if (row.hidden) (shownRows()[place] ?? shownRows().at(-1) ?? document.querySelector("main")).focus();
  inTurn(async () => {
    await save([id], status).catch((error) => {
      show([row], before);
      throw new Error(`Not saved. ${error.message}`);
    });
    await settle([id], before, `${DONE[status]}: ${row.querySelector(".title").textContent}`);
  });
}

function discardMany(request) {
  document.querySelector(".bulk").open = false;
  document.querySelector("main").focus();
  inTurn(async () => {
    const { changed: ids } = await request();
    show(rowsOf(ids), "discarded");
    await settle(ids, "awaiting", `Discarded ${ids.length} ${ids.length === 1 ? "link" : "links"}`);
  });
}

async function settle(ids, before, message) {
  if (ids.length) undoable.push({ ids, before });
  say(message, ids.length ? undo : undefined);
  if (shownRows().length) return;
  // From the top again, since what was just decided has changed the order.
  (await addRows(location.href))?.focus();
  show([]);
}

export function undo() {
  inTurn(async () => {
    if (!undoable.length) return say("Nothing to undo.");
    const { ids, before } = undoable.at(-1);
    await save(ids, before);
    undoable.pop();
    const rows = rowsOf(ids);
    show(rows, before);
    if (rows.length < ids.length) await addRows(location.href);
    rows[0]?.focus();
    say(ids.length === 1 && rows[0] ? `Undone: ${rows[0].querySelector(".title").textContent}` : "Undone");
  });
}

function noteOpening({ target, button }) {
  const row = target.closest(".title")?.closest(".link");
  if (!row || button === 2) return;
  row.classList.add("opened");
  localStorage.opened = JSON.stringify([row.dataset.id, ...opened()].slice(0, REMEMBERED_OPENINGS));
}

if (list) {
  for (const row of rowsOf(opened())) row.classList.add("opened");
  list.addEventListener("auxclick", noteOpening);
  list.addEventListener("click", (event) => {
    noteOpening(event);
    const button = event.target.closest(".decide button");
    if (button) decide(button.closest(".link"), button);
  });
  document.querySelector("#discard-shown")?.addEventListener("click", () => {
    discardMany(() => save(shownRows().map((row) => row.dataset.id), "discarded"));
  });
  document.querySelector("#discard-matching")?.addEventListener("click", () => {
    discardMany(() => send("POST", "/discard-matching", new URLSearchParams(location.search)));
  });
}

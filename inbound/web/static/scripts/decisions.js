// Decisions, corrections and undo. Nothing looks saved until the server has said so.

import { recall, remember } from "./memory.js";
import { recountNew } from "./new-count.js";
import { count, kindName, mark, markOpened, rowOf, show, STATUS_NAMES, wasOpened } from "./rows.js";
import { load, NoAnswer, post } from "./server.js";
import { say } from "./toast.js";

const DOUBLE_TAP_MS = 600;
const UNDO_STEPS = 200;
const PATIENCE_FOR_MANY_MS = 300_000;

let turn = Promise.resolve();
let unanswered = 0;
let lastPress = {};
let isListOld = false;

const steps = () => recall("undo", []);
const isAbout = (step, id) => step.id === id || step.others?.includes(id);
const titleOf = (row) => document.getElementById(`title-${row.dataset.id}`).textContent;
const failure = (error) => `${error instanceof NoAnswer ? "Not confirmed" : "Not saved"}. ${error.message}`;

function keep(steps) {
  remember("undo", steps.slice(-UNDO_STEPS));
  for (const button of document.querySelectorAll("#undo")) button.disabled = !steps.length;
}

/** One request at a time, so that an undo cannot overtake its decision. */
function inTurn(step) {
  unanswered += 1;
  turn = turn.then(step).catch((error) => say(failure(error))).finally(() => --unanswered || afterLastAnswer());
}

function afterLastAnswer() {
  if (!isListOld) return recountNew();
  remember("notice", document.querySelector("#toast span").textContent);
  location.reload();
}

function change(row, step) {
  mark(row, "saving", "Saving…");
  inTurn(() =>
    step().catch((error) => {
      lastPress = {};
      mark(row, "failed", `${failure(error)} Try again.`);
      // The cursor returns to the first story that failed, so that a retry is of that one.
      if (!document.activeElement.matches("input, [data-phase=failed]")) row.focus();
      throw error;
    }),
  );
}

function settle(row, { link, others, undo: step }, isAsAsked, words) {
  if (!link) throw new Error("The story has been deleted.");
  for (const one of [link, ...others]) show(one);
  if (step) keep([...steps(), { ...step, id: link.id, others: others.map(({ id }) => id), title: titleOf(row) }]);
  if (isAsAsked) say(`${words}: ${titleOf(row)}`, step && (() => undo(link.id)));
  else say(`Not changed. It was decided elsewhere, and is now: ${STATUS_NAMES[link.status]}.`);
}

function decide(row, button) {
  const id = Number(row.dataset.id);
  const isOn = button.ariaPressed === "true";
  if (isOn && row.dataset.phase === "done" && steps().findLast((step) => isAbout(step, id))?.url === "/undo") return undo(id);
  const pressed = button.dataset.decide === "discarded" && wasOpened(row) ? "discarded_after_review" : button.dataset.decide;
  const status = isOn ? "awaiting" : pressed;
  change(row, async () => {
    const outcome = await post("/decide", { id, seen: row.dataset.status, status });
    settle(row, outcome, outcome.link?.status === status, STATUS_NAMES[status]);
  });
}

function correct(row) {
  const kind = row.dataset.kind === "article" ? "mention" : "article";
  change(row, async () => {
    const outcome = await post("/correct", { id: row.dataset.id, kind });
    const { length } = outcome.others;
    const words = length
      ? `with ${length} other link${length > 1 ? "s" : ""} now, and more as issues arrive`
      : "as are links like it in this publication's later issues";
    settle(row, outcome, true, `${kindName(kind)}, ${words}`);
    if (length) await catchUp(outcome).catch(() => {}); // it is saved all the same
  });
}

function split(row, item) {
  const { other } = item.dataset;
  change(row, async () => {
    settle(row, await post("/split", { id: row.dataset.id, other }), true, "Split");
    item.classList.add("split-done");
    const own = (await load(`/entry/${other}`)).querySelector(".row");
    if (rowOf(other)) return;
    row.after(own);
    count(own.dataset, +1);
  });
}

function showRejoined(other) {
  document.querySelector(`[data-other="${other}"]`)?.classList.remove("split-done");
  rowOf(other)?.remove();
}

/** Takes the counts from the server, and the rows that the list lacks. Those go on top, since their rank may be pages down by now. */
async function catchUp({ link, others }) {
  const list = document.querySelector("#rows[data-kind]");
  if (!list) return;
  const page = await load(location.href);
  const listed = (place) => parseInt(place.querySelector(`[aria-current] > [data-count="${link.status}"]`)?.textContent);
  const belongs = page.getElementById(`link-${link.id}`) || listed(page) > listed(document);
  for (const number of page.querySelectorAll("[data-count]")) {
    document.querySelector(`[data-count="${number.dataset.count}"]`)?.replaceWith(number);
  }
  const rows = others.map(({ id }) => !rowOf(id) && page.getElementById(`link-${id}`)).filter(Boolean);
  if (belongs && !rowOf(link.id)) rows.unshift((await load(`/entry/${link.id}`)).querySelector(".row"));
  if (!rows.length) return;
  if (!document.querySelector("#new")) list.before(...page.querySelectorAll("#new"));
  list.prepend(...rows);
  document.querySelector(".empty")?.remove();
  markOpened();
}

/** Takes back the last step, or the last one on the link with this id. */
export function undo(id) {
  inTurn(async () => {
    const place = steps().findLastIndex((step) => !id || isAbout(step, id));
    if (place < 0) return say("Nothing to undo here.");
    const step = steps()[place];
    const outcome = await post(step.url, step.body, step.id ? undefined : PATIENCE_FOR_MANY_MS);
    keep(steps().toSpliced(place, 1));
    const { changed, link, others } = outcome;
    if (link) for (const one of [link, ...others]) show(one);
    const isRejoined = changed && step.url === "/rejoin";
    if (isRejoined) showRejoined(step.body.other);
    if (changed && link && (isRejoined || others.length || !rowOf(link.id))) await catchUp(outcome).catch(() => {}); // it is undone all the same
    if (changed && !step.id && document.querySelector("#rows")) isListOld = true;
    rowOf(id ?? step.id)?.focus({ preventScroll: Boolean(id) });
    say(changed ? `Undone: ${step.title}` : `Not undone, because it has changed since: ${step.title}`);
  });
}

/** Archive many is a form, so its step is taken from the page that follows it. That step has no link. */
function noteClearing(notice) {
  const change = Number(notice.dataset.change);
  const isOther = (step) => step.body.change !== change;
  const title = notice.dataset.step;
  if (title && steps().every(isOther)) keep([...steps(), { url: "/undo", body: { change }, title }]);
  notice.addEventListener("submit", () => keep(steps().filter(isOther)));
}

function isDoubleTap(button, { detail, timeStamp }) {
  if (!detail) return false; // a key
  const isRepeat = lastPress.button === button && timeStamp - lastPress.timeStamp < DOUBLE_TAP_MS;
  lastPress = { button, timeStamp };
  return isRepeat;
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const row = button?.closest("[data-status]");
  if (button?.id === "undo") return isDoubleTap(button, event) || undo();
  if (!row || isDoubleTap(button, event)) return;
  if (button.dataset.decide) decide(row, button);
  if (button.matches(".undo")) undo(Number(row.dataset.id));
  if (button.matches(".split-off")) split(row, button.closest("[data-other]"));
  if (button.matches(".correct")) {
    button.closest(".menu")?.removeAttribute("open");
    row.focus({ preventScroll: true });
    correct(row);
  }
});

addEventListener("beforeunload", (event) => unanswered && event.preventDefault());
keep(steps());
document.querySelectorAll("#clearing").forEach(noteClearing);

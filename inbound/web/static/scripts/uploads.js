// Files that are dropped or chosen join one queue. Each one's result stays, on every view, until it is cleared.

import { recall, remember } from "./memory.js";
import { load, NoAnswer, post } from "./server.js";

const PATIENCE_MS = 130_000; // the server ends an exchange after 120 s
const WORDS = { waiting: "waiting", added: "added", known: "already here", refused: "not added", unsure: "not confirmed" };

const panel = document.querySelector("#uploads");
const picker = document.querySelector("#picker");
const results = [];
const queue = [];

function list(result) {
  const item = document.createElement("li");
  item.append(Object.assign(document.createElement("bdi"), { textContent: result.name }), " ", document.createElement("span"));
  panel.querySelector("ul").append(item);
  results.push(result);
  describe(item, result);
  return item;
}

function describe(item, { outcome, detail }) {
  item.className = outcome;
  item.lastChild.textContent = detail ? `${WORDS[outcome]}: ${detail}` : WORDS[outcome];
}

function summarise() {
  const counts = Object.entries(WORDS).map(([outcome, words]) => [results.filter((result) => result.outcome === outcome).length, words]);
  panel.querySelector("h2").textContent = counts.filter(([count]) => count).map((pair) => pair.join(" ")).join(", ");
  panel.querySelector("button").disabled = queue.length > 0;
  panel.hidden = !results.length;
  remember("uploads", results);
}

async function upload(file) {
  try {
    return await post(`/import?${new URLSearchParams({ name: file.name })}`, file, PATIENCE_MS);
  } catch (error) {
    return error instanceof NoAnswer
      ? { outcome: "unsure", detail: `${error.message} It is safe to add it again.` }
      : { outcome: "refused", detail: error.message };
  }
}

async function add(files) {
  const isIdle = !queue.length;
  for (const file of files) {
    const result = { name: file.name, outcome: "waiting" };
    queue.push({ file, result, item: list(result) });
  }
  summarise();
  if (!isIdle) return;
  while (queue.length) {
    const { file, result, item } = queue[0];
    describe(item, Object.assign(result, await upload(file)));
    queue.shift();
    summarise();
  }
  if (results.some(({ outcome }) => outcome === "added")) leaveWelcome();
}

/** Only an empty library reloads by itself: elsewhere the reader has a place to lose. */
async function leaveWelcome(triesLeft = 60) {
  if (!document.querySelector("#welcome") || queue.length || !triesLeft) return;
  const page = await load("/pipeline").catch(() => null);
  if (page?.querySelector("[data-queue-depth='0']") && !queue.length) location.reload();
  else setTimeout(leaveWelcome, 1000, triesLeft - 1);
}

for (const result of recall("uploads", [])) {
  const left = { outcome: "unsure", detail: "The page was left first. Add it again." };
  list(result.outcome === "waiting" ? { ...result, ...left } : result);
}
summarise();

for (const button of document.querySelectorAll(".add-files")) button.addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  add([...picker.files]);
  picker.value = "";
});
panel.querySelector("button").addEventListener("click", () => {
  results.length = 0;
  panel.querySelector("ul").replaceChildren();
  summarise();
});
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") add([...event.dataTransfer.files]);
  });
}
addEventListener("beforeunload", (event) => queue.length && event.preventDefault());

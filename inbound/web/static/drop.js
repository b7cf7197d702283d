// Files that are dropped on the page, or chosen, are imported one by one.

import { load, send } from "./server.js";
import { say } from "./toast.js";

const zone = document.querySelector("#drop");

async function importFile(file) {
  if (!/\.eml$/i.test(file.name)) throw new Error("Only .eml files can be dropped here.");
  const limit = Number(zone.dataset.maxBytes);
  if (file.size > limit) throw new Error(`It is larger than ${limit} bytes (INBOUND_MAX_BODY_BYTES).`);
  return (await send("POST", "/import", file)).duplicate ? "known" : "added";
}

async function importFiles(files) {
  const counts = { added: 0, known: 0 };
  const refused = zone.querySelector("ul");
  const outcome = zone.querySelector(".outcome");
  refused.replaceChildren();
  outcome.hidden = true;
  for (const [index, file] of files.entries()) {
    say(`Importing ${index + 1} of ${files.length}…`);
    try {
      counts[await importFile(file)] += 1;
    } catch (error) {
      refused.append(Object.assign(document.createElement("li"), { textContent: `${file.name}: ${error.message}` }));
    }
  }
  const failed = refused.children.length;
  const parts = [`${counts.added} added`, counts.known && `${counts.known} already here`, failed && `${failed} refused`];
  const summary = `${parts.filter(Boolean).join(", ")}.`;
  say(summary);
  // A reload would wipe the refusals, so the good news stays beside them.
  outcome.firstElementChild.textContent = summary;
  outcome.hidden = !(failed && counts.added);
  if (failed) zone.scrollIntoView({ block: "nearest" });
  else if (counts.added) showWhenProcessed();
}

async function showWhenProcessed(triesLeft = 60) {
  const page = await load("/pipeline").catch(() => null);
  if (page?.querySelector("[data-queue-depth='0']")) location.reload();
  else if (triesLeft) setTimeout(showWhenProcessed, 1000, triesLeft - 1);
  else say("The mail is stored and still waiting. See Pipeline.");
}

if (zone) {
  const picker = zone.querySelector("input");
  zone.querySelector("button").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    importFiles([...picker.files]);
    picker.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") importFiles([...event.dataTransfer.files]);
    });
  }
}

import { say } from "./toast.js";

async function copy(field) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    say("Address copied.");
  } catch {
    say("The address is selected. Copy it from there."); // plain HTTP has no clipboard
  }
}

for (const feed of document.querySelectorAll(".feed")) {
  feed.querySelector(".copy").addEventListener("click", () => copy(feed.querySelector("input")));
}

// One line of news at a time, for eyes and for screen readers.

const toast = document.querySelector("#toast");
const [text, button] = toast.children;
let timer;

export function say(message, undo) {
  text.textContent = message;
  button.hidden = !undo;
  button.onclick = undo;
  toast.classList.add("shown");
  clearTimeout(timer);
  timer = setTimeout(fade, 8000);
}

function fade() {
  if (toast.matches(":focus-within")) return;
  toast.classList.remove("shown");
  button.hidden = true;
  text.textContent = "";
}

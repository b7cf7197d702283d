// What the browser remembers. A full storage costs a convenience, and never a decision.

export function recall(name, otherwise, storage = "sessionStorage") {
  try {
    return JSON.parse(window[storage].getItem(name)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(name, value, storage = "sessionStorage") {
  try {
    window[storage].setItem(name, JSON.stringify(value));
  } catch {}
}

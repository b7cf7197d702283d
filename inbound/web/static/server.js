// Requests to inbound. A failure is thrown as a sentence that can be shown.

const csrf = document.querySelector("meta[name=csrf-token]").content;

async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("inbound cannot be reached.");
  });
  if (response.ok) return response;
  if (response.status === 401) throw new Error("You are signed out. Reload the page to sign in.");
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered ${response.status}.`);
}

export async function send(method, url, body) {
  const response = await request(url, { method, body, headers: { "X-CSRF-Token": csrf } });
  return response.json();
}

export async function load(url) {
  const response = await request(url);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// Requests to inbound. A failure is thrown as a sentence that can be shown.

const PATIENCE_MS = 10_000;
const csrf = document.querySelector("meta[name=csrf-token]").content;

/** No answer came, so nobody knows whether the request was carried out. */
export class NoAnswer extends Error {}

async function request(url, options, patience = PATIENCE_MS) {
  let response, text;
  try {
    response = await fetch(url, { ...options, signal: AbortSignal.timeout(patience) });
    text = await response.text();
  } catch {
    throw new NoAnswer("inbound did not answer.");
  }
  if (response.ok) return text;
  if (response.status === 401) {
    // After the caller has seen the failure, so that it has no reason left to warn against leaving.
    setTimeout(() => location.assign(`/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`));
    throw new Error("You are signed out.");
  }
  if (response.headers.get("content-type")?.includes("problem+json")) throw new Error(JSON.parse(text).detail);
  throw new (response.status < 500 ? Error : NoAnswer)(`The server answered ${response.status}.`);
}

export const get = async (url) => JSON.parse(await request(url));

export async function post(url, body, patience) {
  const options = { method: "POST", headers: { "X-CSRF-Token": csrf }, body: body instanceof Blob ? body : JSON.stringify(body) };
  return JSON.parse(await request(url, options, patience));
}

export async function load(url) {
  return new DOMParser().parseFromString(await request(url), "text/html");
}

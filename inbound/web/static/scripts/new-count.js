// "N new since your last visit". The server counts, since a story is new by any of its links and a row shows one.

import { get } from "./server.js";

let latest;

export async function recountNew() {
  const link = document.querySelector("#new a");
  if (!link) return;
  const asked = (latest = get(`/api/links/count${link.search}&group=story`).catch(() => null));
  const answer = await asked;
  if (answer && asked === latest) link.textContent = link.textContent.replace(/^\S+/, answer.count.toLocaleString("en"));
}

// Talks to the server.

import { byId, make } from "./dom.js";

/**
 * @typedef {{text: string, source: string | null, why: string, score: number,
 *   swaps: {from: string, to: string}[]}} Suggestion
 * @typedef {{headline: string, url: string | null, lang: string, withheld: string | null,
 *   caution: string | null, suggestions: Suggestion[]}} Report
 */

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 */
async function send(method, path, body, signal) {
  const headers = new Headers({ "content-type": "application/json" });
  if (localStorage.token) headers.set("authorization", `Bearer ${localStorage.token}`);
  const response = await fetch(`api/${path}`, { method, headers, signal, body: JSON.stringify(body) });
  if (response.status === 401) /** @type {HTMLDialogElement} */ (byId("door")).showModal();
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** @type {(...request: Parameters<typeof send>) => Promise<any>} */
export const ask = async (...request) => (await send(...request)).json();

/** @type {(request: object, signal?: AbortSignal) => Promise<Report>} */
export const wordplay = (request, signal) => ask("POST", "v1/wordplay", request, signal);

/**
 * Saves an export. A plain link could not carry the token.
 * @param {string} name
 */
export async function download(name) {
  const href = URL.createObjectURL(await (await send("GET", `desk/${name}`)).blob());
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

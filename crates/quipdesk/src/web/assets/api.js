// Talks to the server.

import { byId, make } from "./dom.js";
import { explain, say } from "./words.js";

/**
 * @typedef {{text: string, style: string, source: string | null, why: string, score: number,
 *   swaps: {from: string, to: string}[], angle?: string, close_to?: string}} Suggestion
 * @typedef {{title: string, source: string, url: string | null, text: string}} Passage
 * @typedef {{headline: string, url: string | null, lang: string, withheld: string | null,
 *   caution: string | null, suggestions: Suggestion[], context?: Passage[], warnings?: string[]}} Report
 */

/** The server's reason for failing, in the page's language. */
export class Refusal extends Error {
  /** @param {{error: string, code: string | null}} problem */
  constructor({ error, code }) {
    super(explain(code, error));
    this.code = code;
  }
}

/** @returns {never} */
function unreachable() {
  throw new Error(say("unreachable"));
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 */
async function send(method, path, body, signal) {
  const headers = new Headers({ "content-type": "application/json" });
  if (localStorage.token) headers.set("authorization", `Bearer ${localStorage.token}`);
  const request = { method, headers, signal, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, request).catch(unreachable);
  if (response.status === 401) /** @type {HTMLDialogElement} */ (byId("door")).showModal();
  // An answer that is not JSON is a proxy's.
  if (!response.ok) throw new Refusal(await response.json().catch(unreachable));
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

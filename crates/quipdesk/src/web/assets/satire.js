// Satire, which is slow: it is written a round at a time, and the wait is shown.

import { ask, Refusal } from "./api.js";
import { byId, link, make, note } from "./dom.js";
import { say, tongue } from "./words.js";

/** @typedef {import("./api.js").Report} Report */

const POLL_MS = 500;

/**
 * The lines written so far for one request.
 * @param {object} request
 */
const blankSheet = (request) => ({
  request,
  seed: 0,
  report: /** @type {Report | null} */ (null),
  cards: /** @type {Map<string, HTMLElement>} */ (new Map()),
});

let latest = blankSheet({});

/**
 * The last sheet is kept, so that a look at wordplay loses neither its lines nor their edits.
 * @param {object} request
 */
export function sheetFor(request) {
  if (JSON.stringify(request) !== JSON.stringify(latest.request)) latest = blankSheet(request);
  return latest;
}

/**
 * Adds the next seed's lines to a sheet.
 * @param {typeof latest} sheet
 * @param {(line: import("./api.js").Suggestion, report: Report) => HTMLElement} toCard
 * @param {AbortSignal} signal
 */
export async function addRound(sheet, toCard, signal) {
  const answered = new AbortController();
  showWait(AbortSignal.any([signal, answered.signal]));
  try {
    /** @type {Report} */
    const report = await ask("POST", "v1/satire", { ...sheet.request, seed: sheet.seed }, signal);
    const fresh = report.suggestions.filter(({ text }) => !sheet.cards.has(text));
    for (const line of fresh) sheet.cards.set(line.text, toCard(line, report));
    sheet.report = report;
    sheet.seed += 1;
  } catch (error) {
    // The same seed would fail in the same way.
    if (error instanceof Refusal && error.code === "no_line") sheet.seed += 1;
    throw error;
  } finally {
    answered.abort();
  }
}

/**
 * Shows that the server is writing, or how far its download has come, until the signal.
 * @param {AbortSignal} signal
 */
function showWait(signal) {
  const [bar, words] = [make("progress", { ariaLabel: say("satire") }), note(say("writing"))];
  const megabytes = new Intl.NumberFormat(tongue, { style: "unit", unit: "megabyte", maximumFractionDigits: 0 });
  const amount = note();
  const timer = setInterval(async () => {
    /** @type {{model: string, done: number, total: number} | null} */
    const download = await ask("GET", "desk/download", undefined, signal).catch(() => null);
    if (download) Object.assign(bar, { max: download.total, value: download.done });
    else bar.removeAttribute("value");
    const sizes = download && [download.done, download.total].map((bytes) => megabytes.format(bytes / 1e6));
    amount.textContent = sizes ? `${sizes.join(" / ")} · ${download.model}` : "";
    // A screen reader announces every change to these words.
    const stage = say(download ? "downloading" : "writing");
    if (words.textContent !== stage) words.textContent = stage;
  }, POLL_MS);
  byId("stage").replaceChildren(words);
  byId("meter").replaceChildren(bar, amount);
  signal.onabort = () => {
    clearInterval(timer);
    for (const part of [words, bar, amount]) part.remove();
  };
}

/** @param {Report | null} report */
export function showContext(report) {
  const { context = [], warnings = [], lang = "" } = report ?? {};
  const passages = context.map(({ title, source, url, text }) =>
    make("li", {}, make("blockquote", { lang }, text), note(link(title || source, url), title ? ` · ${source}` : "")));
  const failures = warnings.map((warning) => make("li", {}, note(`${say("sourceFailed")} ${warning}`)));
  byId("passages").replaceChildren(...passages, ...failures);
  byId("context").hidden = passages.length + failures.length === 0;
}

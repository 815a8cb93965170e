// The desk: turns the story and the writer's steering into requests, and shows the answers.

import { ask, wordplay } from "./api.js";
import { lineCard } from "./card.js";
import { action, byId, field, isUrl, make, note, notice } from "./dom.js";
import { addRound, sheetFor, showContext } from "./satire.js";
import { say, verdict } from "./words.js";

/**
 * @typedef {import("./api.js").Report} Report
 * @typedef {import("./api.js").Suggestion} Suggestion
 */

const STYLES = /** @type {const} */ (["wordplay", "satire"]);
const PAGE = 6;
const MOST_LINES = 100;
/** Satire takes seconds, so it waits until the writer has clearly stopped. */
const TYPING_PAUSE_MS = { wordplay: 120, satire: 800 };

/** What the writer has asked for one story. It ends when the story changes. */
const unsteered = () => ({
  style: /** @type {typeof STYLES[number]} */ ("wordplay"),
  about: /** @type {Set<string>} */ (new Set()),
  like: /** @type {Suggestion | null} */ (null),
  overridden: false,
  count: PAGE,
});

let steering = unsteered();
let storyUrl = /** @type {string | null} */ (null);
let pending = new AbortController();
let timer = 0;

/**
 * @param {string} text
 * @param {string | null} url
 */
export function openStory(text, url) {
  field("story").value = text;
  [steering, storyUrl] = [unsteered(), url];
  return refresh();
}

/** @param {Partial<typeof steering>} change */
function steer(change) {
  Object.assign(steering, change);
  return refresh();
}

/** What both styles are asked. */
const brief = () => ({
  text: field("story").value.trim(),
  lang: field("lang").value || undefined,
  max_chars: field("limit").validity.valid ? field("limit").valueAsNumber || undefined : undefined,
  allow_sensitive: steering.overridden,
});

function wordplayRequest() {
  const { about, like, count } = steering;
  const likeWords = like ? (like.swaps.length ? like.swaps.map(({ to }) => to) : [like.text]) : [];
  const expression = field("bend").value.trim() || undefined;
  const used_sources = like?.source && !expression ? [like.source] : [];
  return { ...brief(), count, about: [...about, ...likeWords], used_sources, expression };
}

function satireRequest() {
  const about = steering.like?.angle ? [steering.like.angle] : [...steering.about];
  return { ...brief(), about, start: field("opening").value.trim() };
}

/** Gives up whatever was being asked. */
function interrupt() {
  clearTimeout(timer);
  pending.abort();
  return (pending = new AbortController()).signal;
}

export async function refresh() {
  const [signal, { text }] = [interrupt(), brief()];
  sessionStorage.story = text;
  for (const style of STYLES) byId(style).ariaPressed = String(style === steering.style);
  // Half an address, as it is being typed, must not be fetched.
  if (!text || isUrl(text)) {
    byId("words").hidden = true;
    return showOnly(make("p", { className: "empty" }, say(text ? "pressEnter" : "start")));
  }
  if (steering.style === "satire") return showSheet().report ? undefined : moreSatire();
  try {
    const report = await wordplay(wordplayRequest(), signal);
    show(report, report.suggestions.map((line) => toCard(line, report)));
    byId("more").hidden = report.suggestions.length < steering.count || steering.count + PAGE > MOST_LINES;
  } catch (error) {
    if (signal.aborted) return;
    showOnly(notice(/** @type {Error} */ (error).message), ...likeNotice());
    byId("words").hidden = steering.about.size === 0;
  }
}

/** Shows the satire written so far for this story and steering. */
function showSheet() {
  const sheet = sheetFor(satireRequest());
  if (sheet.report) show(sheet.report, [...sheet.cards.values()]);
  else showOnly(...likeNotice());
  byId("more").hidden = sheet.cards.size === 0;
  return sheet;
}

async function moreSatire() {
  const [signal, sheet] = [interrupt(), showSheet()];
  const [shown, hadFocus] = [sheet.cards.size, document.activeElement === byId("more")];
  byId("more").hidden = true;
  try {
    await addRound(sheet, toCard, signal);
    const cards = [...showSheet().cards.values()];
    if (cards.length === shown && !sheet.report?.withheld) byId("stage").append(note(say("nothingNew")));
    if (hadFocus && document.activeElement === document.body) (cards[shown] ?? byId("more")).focus();
  } catch (error) {
    const retry = make("button", { onclick: moreSatire }, say("retry"));
    if (!signal.aborted) byId("stage").append(notice(/** @type {Error} */ (error).message), retry);
  }
}

/** @param {HTMLElement[]} messages */
function showOnly(...messages) {
  byId("notices").replaceChildren(...messages);
  showLines([]);
  showContext(null);
}

/**
 * Cards that stay are left in place, since one may be being edited.
 * @param {HTMLElement[]} cards
 */
function showLines(cards) {
  const list = byId("lines");
  for (const card of [...list.children]) if (!cards.some((kept) => kept === card)) card.remove();
  list.append(...cards.filter((card) => !card.isConnected));
  byId("stage").replaceChildren();
  byId("more").hidden = true;
}

function likeNotice() {
  const back = action("reset", () => steer({ like: null }));
  return steering.like ? [notice(`${say("likeThis")} “${steering.like.text}”`, back)] : [];
}

/**
 * @param {Report} report
 * @param {HTMLElement[]} cards
 */
function show(report, cards) {
  const { withheld, caution } = report;
  if (withheld) {
    const override = make("button", { onclick: () => steer({ overridden: true }) }, say("override"));
    byId("words").hidden = true;
    return showOnly(notice(verdict("withheld", withheld), override));
  }
  byId("notices").replaceChildren(...(caution ? [notice(verdict("caution", caution))] : []), ...likeNotice());
  showWords(report.headline);
  showLines(cards);
  showContext(report);
}

/**
 * @param {Suggestion} line
 * @param {Report} report
 */
function toCard(line, report) {
  const like = (/** @type {Suggestion} */ liked) => steer({ like: liked, count: PAGE });
  const limit = brief().max_chars ?? Infinity;
  return lineCard(line, { report: { ...report, url: storyUrl }, limit, like, variants });
}

/** @param {string} headline */
function showWords(headline) {
  byId("words").hidden = false;
  const words = [...new Set(headline.match(/[\p{L}\p{N}]+(?:['’-]\p{L}+)*/gu))];
  const focused = byId("headline").querySelector(":focus")?.textContent ?? "";
  const buttons = words.map((word) => {
    const button = make("button", { ariaPressed: String(steering.about.has(word)) }, word);
    button.onclick = () => {
      if (!steering.about.delete(word)) steering.about.add(word);
      button.ariaPressed = String(steering.about.has(word));
      steer(steering.style === "satire" ? { like: null } : {});
    };
    return button;
  });
  byId("headline").replaceChildren(...buttons);
  buttons[words.indexOf(focused)]?.focus();
}

/** @param {Suggestion} line */
async function variants(line) {
  const bend = { ...wordplayRequest(), expression: line.source, used_sources: [], count: MOST_LINES };
  // One method may find nothing where the other does.
  const tries = await Promise.allSettled(["best", "substitution"].map((method) => wordplay({ ...bend, method })));
  return tries.flatMap((tried) => (tried.status === "fulfilled" ? tried.value.suggestions : []));
}

export function startDesk() {
  // On a phone the options would push the lines off the screen.
  byId("options").toggleAttribute("open", matchMedia("(width >= 48rem)").matches);
  byId("story").oninput = byId("brief").oninput = ({ target }) => {
    if (target === byId("story")) [steering, storyUrl] = [unsteered(), null];
    interrupt();
    timer = window.setTimeout(refresh, TYPING_PAUSE_MS[steering.style]);
  };
  byId("more").onclick = () => (steering.style === "satire" ? moreSatire() : steer({ count: steering.count + PAGE }));
  for (const style of STYLES) byId(style).onclick = () => steer({ style, like: null });
  // A build without satire has no such route.
  ask("GET", "desk/download").then(() => {
    for (const control of document.querySelectorAll("[data-satire]")) control.removeAttribute("hidden");
  }, () => {});
  return openStory(field("story").value || (sessionStorage.story ?? ""), null);
}

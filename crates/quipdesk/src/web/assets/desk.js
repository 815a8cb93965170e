// The desk: turns the story and the writer's steering into requests, and shows the answers.

import { wordplay } from "./api.js";
import { lineCard } from "./card.js";
import { action, byId, field, isUrl, make, notice } from "./dom.js";
import { say, verdict } from "./words.js";

/** @typedef {import("./api.js").Suggestion} Suggestion */

const PAGE = 6;
const MOST_LINES = 100;
const TYPING_PAUSE_MS = 120;

/** What the writer has asked for one story. It ends when the story changes. */
const unsteered = () => ({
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

function request() {
  const { about, like, overridden, count } = steering;
  const likeWords = like ? (like.swaps.length ? like.swaps.map(({ to }) => to) : [like.text]) : [];
  const expression = field("bend").value.trim() || undefined;
  return {
    text: field("story").value.trim(),
    count,
    lang: field("lang").value || undefined,
    max_chars: field("limit").valueAsNumber || undefined,
    about: [...about, ...likeWords],
    used_sources: like?.source && !expression ? [like.source] : [],
    allow_sensitive: overridden,
    expression,
  };
}

export async function refresh() {
  clearTimeout(timer);
  pending.abort();
  const { signal } = (pending = new AbortController());
  const asked = request();
  sessionStorage.story = asked.text;
  // Half an address, as it is being typed, must not be fetched.
  if (!asked.text || isUrl(asked.text)) {
    return showOnly(make("p", { className: "empty" }, say(asked.text ? "pressEnter" : "start")));
  }
  try {
    show({ ...(await wordplay(asked, signal)), url: storyUrl });
  } catch (error) {
    if (!signal.aborted) showOnly(notice(/** @type {Error} */ (error).message), ...likeNotice());
  }
}

/** @param {HTMLElement[]} messages */
function showOnly(...messages) {
  byId("notices").replaceChildren(...messages);
  byId("lines").replaceChildren();
  byId("more").hidden = true;
  byId("words").hidden = steering.about.size === 0;
}

function likeNotice() {
  const back = action("reset", () => steer({ like: null }));
  return steering.like ? [notice(`${say("likeThis")} “${steering.like.text}”`, back)] : [];
}

/** @param {import("./api.js").Report} report */
function show(report) {
  const { withheld, caution, suggestions } = report;
  if (withheld) {
    const override = make("button", { onclick: () => steer({ overridden: true }) }, say("override"));
    return showOnly(notice(verdict("withheld", withheld), override));
  }
  showOnly(...(caution ? [notice(verdict("caution", caution))] : []), ...likeNotice());
  showWords(report.headline);
  const limit = field("limit").valueAsNumber || Infinity;
  const like = (/** @type {Suggestion} */ line) => steer({ like: line, count: PAGE });
  byId("lines").append(...suggestions.map((line) => lineCard(line, { report, limit, like, variants })));
  byId("more").hidden = suggestions.length < steering.count || steering.count + PAGE > MOST_LINES;
}

/** @param {string} headline */
function showWords(headline) {
  byId("words").hidden = false;
  const words = [...new Set(headline.match(/[\p{L}\p{N}]+(?:['’-]\p{L}+)*/gu))];
  const focused = byId("headline").querySelector(":focus")?.textContent ?? "";
  const buttons = words.map((word) => {
    const onclick = () => {
      if (!steering.about.delete(word)) steering.about.add(word);
      refresh();
    };
    return make("button", { onclick, ariaPressed: String(steering.about.has(word)) }, word);
  });
  byId("headline").replaceChildren(...buttons);
  buttons[words.indexOf(focused)]?.focus();
}

/** @param {Suggestion} line */
async function variants(line) {
  const bend = { ...request(), expression: line.source, used_sources: [], count: MOST_LINES };
  // One method may find nothing where the other does.
  const tries = await Promise.allSettled(["best", "substitution"].map((method) => wordplay({ ...bend, method })));
  return tries.flatMap((tried) => (tried.status === "fulfilled" ? tried.value.suggestions : []));
}

export function startDesk() {
  // On a phone the options would push the lines off the screen.
  byId("options").toggleAttribute("open", matchMedia("(width >= 48rem)").matches);
  byId("story").oninput = byId("brief").oninput = ({ target }) => {
    if (target === byId("story")) [steering, storyUrl] = [unsteered(), null];
    pending.abort();
    clearTimeout(timer);
    timer = window.setTimeout(refresh, TYPING_PAUSE_MS);
  };
  byId("more").onclick = () => steer({ count: steering.count + PAGE });
  return openStory(field("story").value || (sessionStorage.story ?? ""), null);
}

// One suggested line, and the ways to work on it.

import { action, card, copy, edit, label, make, note } from "./dom.js";
import { starOf, toggleStar } from "./stars.js";
import { say } from "./words.js";

/**
 * @typedef {import("./api.js").Suggestion} Suggestion
 * @typedef {object} Context
 * @property {import("./api.js").Report} report
 * @property {number} limit
 * @property {(line: Suggestion) => void} like
 * @property {(line: Suggestion) => Promise<Suggestion[]>} variants other bends of the line's source
 */

const MOST_ALTERNATIVES = 10;

/**
 * @param {Suggestion} line
 * @param {Context} context
 */
export function lineCard(line, context) {
  const { headline, url, lang } = context.report;
  const [title, reason] = [make("span", { lang }), note()];
  const [length, alternatives] = [make("small", {}), make("div", { className: "alternatives" })];
  const kept = () => ({ line: line.text, style: line.style, headline, url, lang, source: line.source, why: line.why });
  const star = action("star", () => toggleStar(kept()).then(() => show(line)), "S");
  const item = card(title, [reason, ...archiveFlag(line), alternatives], [
    action("copy", () => copy(line.text), "C"),
    star,
    action("edit", () => edit(item, line.text, (text) => show({ ...line, text })), "E"),
    ...(line.style === "satire" && !line.angle ? [] : [action("like", () => context.like(line), "M")]),
    length,
  ]);

  /** @param {Suggestion} shown */
  function show(shown) {
    line = shown;
    // Words stand at the odd places, and what is between them at the even ones.
    title.replaceChildren(...line.text.split(swappedWords(line)).map((part, at) => {
      const swap = at % 2 ? line.swaps.find(({ to }) => to.toLowerCase() === part.toLowerCase()) : null;
      return swap ? make("button", { onclick: () => offer(swap.from) }, part) : part;
    }));
    reason.replaceChildren(...explanation(line, lang));
    const characters = [...line.text].length;
    length.textContent = `${characters} ${say("characters")} · ${line.score.toFixed(2)}`;
    length.classList.toggle("over", characters > context.limit);
    star.ariaPressed = String(Boolean(starOf(kept())));
    alternatives.replaceChildren();
  }

  /** @param {string} word the source's word to find other replacements for */
  async function offer(word) {
    const found = (await context.variants(line)).filter(({ swaps }) => swaps.some(({ from }) => from === word));
    const others = new Map(found.map((other) => [other.text, other]));
    others.delete(line.text);
    const choices = [...others.values()].slice(0, MOST_ALTERNATIVES).map((other) =>
      make("button", { lang, onclick: () => { show(other); item.focus(); } }, other.text));
    alternatives.replaceChildren(...(choices.length ? choices : [note(say("noAlternatives"))]));
    choices[0]?.focus();
  }

  show(line);
  return item;
}

/**
 * @param {Suggestion} line
 * @param {string} lang
 */
function explanation({ text, style, angle, source, swaps, why }, lang) {
  if (style === "satire") return [label(style), ...(angle ? [`${say("angle")} `, make("cite", { lang }, angle)] : [])];
  const changes = swaps.map(({ from, to }) => ` · ${from} → ${to}`).join("");
  const origin = source === text ? [] : [make("cite", { lang }, source ?? ""), `${changes} · `];
  return [...origin, make("span", { lang }, why)];
}

/** @param {Suggestion} line */
const archiveFlag = ({ close_to }) =>
  close_to ? [make("p", { className: "note flag" }, `${say("closeTo")} “${close_to}”`)] : [];

/** @param {Suggestion} line */
function swappedWords({ swaps }) {
  const words = swaps.map(({ to }) => to.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`(?<!\\p{L})(${words.join("|") || "(?!)"})(?!\\p{L})`, "iu");
}

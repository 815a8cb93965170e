// Builds the page's elements. A string always becomes text, never markup.

import { say } from "./words.js";

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * A card's button, which `key` presses while the card has the focus.
 * @param {import("./words.js").Phrase} phrase
 * @param {() => unknown} onclick
 * @param {string | null} key
 */
export const action = (phrase, onclick, key = null) =>
  make("button", { className: "quiet", onclick, ariaKeyShortcuts: key }, say(phrase));

/** @param {(Node | string)[]} parts */
export const note = (...parts) => make("p", { className: "note" }, ...parts);

/** @param {(Node | string)[]} parts */
export const notice = (...parts) => make("p", { className: "notice" }, ...parts);

/**
 * Satire is labelled wherever it is shown.
 * @param {string} style
 */
export const label = (style) => (style === "satire" ? make("b", { className: "label" }, say("satire")) : "");

/**
 * @param {string | HTMLElement} line
 * @param {HTMLElement[]} notes
 * @param {HTMLElement[]} actions
 */
export function card(line, notes, actions) {
  const title = make("p", { className: "line" }, line);
  const buttons = make("div", { className: "actions" }, ...actions);
  return make("li", { className: "card", tabIndex: -1 }, title, ...notes, buttons);
}

/**
 * @param {string} id
 * @param {HTMLElement[]} cards
 */
export function fill(id, cards) {
  byId(id).replaceChildren(...(cards.length ? cards : [make("li", { className: "empty" }, say("nothing"))]));
}

/**
 * A feed chooses its own links, so only web addresses become one.
 * @param {string} text
 * @param {string | null} url
 */
export const link = (text, url) => (url && isUrl(url) ? make("a", { href: url, target: "_blank" }, text) : text);

/** @param {string} text */
export const isUrl = (text) => /^https?:\/\/\S+$/i.test(text);

/**
 * Puts a field in a line's place. Enter or leaving it saves, and Escape does not.
 * @param {HTMLElement} item the card
 * @param {string} text
 * @param {(text: string) => unknown} save
 */
export function edit(item, text, save) {
  const line = item.querySelector(".line");
  if (!line) return;
  const input = make("input", { value: text, ariaLabel: say("edit") });
  input.onkeydown = ({ key }) => {
    if (key === "Escape") input.value = text;
    if (key === "Escape" || key === "Enter") item.focus();
  };
  input.onblur = () => {
    input.onblur = null;
    input.replaceWith(line);
    const edited = input.value.trim();
    if (edited && edited !== text) save(edited);
  };
  line.replaceWith(input);
  input.focus();
}

/**
 * @param {string} id
 * @param {() => unknown} act
 */
export function onSubmit(id, act) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    act();
  };
}

let toastTimer = 0;

/** @param {string} message */
export function toast(message) {
  byId("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => byId("toast").replaceChildren(), 1500 + 60 * message.length);
}

/** @param {string} text */
export async function copy(text) {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text);
  } else {
    // A desk shared over plain HTTP has no clipboard API.
    const holder = document.body.appendChild(make("span", {}, text));
    getSelection()?.selectAllChildren(holder);
    document.execCommand("copy");
    holder.remove();
  }
  toast(say("copied"));
}

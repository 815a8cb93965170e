// The keyboard. Letters act only on a card that has the focus.

import { byId } from "./dom.js";

/** @param {KeyboardEvent} event */
export function onKey(event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    const other = /** @type {HTMLElement | null} */ (byId("styles").querySelector("[aria-pressed=false]"));
    if (other?.checkVisibility()) other.click();
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const target = /** @type {HTMLElement} */ (event.target);
  const cards = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".view:not([hidden]) .card")]);
  if (target.matches("input, select, textarea")) {
    // A line's own field has gone by now, and has left the focus on its card.
    if (event.key === "Escape" && target.isConnected) cards[0]?.focus();
    return;
  }
  const at = cards.findIndex((card) => card.contains(target));
  const buttons = [...(cards[at]?.querySelectorAll("button") ?? [])];
  const button = buttons.find(({ ariaKeyShortcuts }) => ariaKeyShortcuts === event.key.toUpperCase());
  if (button) button.click();
  else if (event.key === "ArrowDown") cards[at + 1]?.focus();
  else if (event.key === "ArrowUp") cards[at - 1]?.focus();
  else if (event.key === "/" && !byId("desk-view").hidden) byId("story").focus();
  else return;
  event.preventDefault();
}

// Starts the page, and moves between its views.

import { startDesk } from "./desk.js";
import { byId, field, onSubmit, toast } from "./dom.js";
import { loadExpressions } from "./expressions.js";
import { startFeed } from "./feed.js";
import { onKey } from "./keys.js";
import { loadOutbox } from "./outbox.js";
import { loadStars } from "./stars.js";
import { say, tongue } from "./words.js";

const OUTBOX_POLL_MS = 30_000;

/** @type {Record<string, () => unknown>} Each view, and how it catches up with other people. */
const VIEWS = { desk: loadStars, stars: loadStars, expressions: loadExpressions, outbox: loadOutbox };

function showView() {
  const shown = Object.keys(VIEWS).find((name) => `#${name}` === location.hash) ?? "desk";
  for (const name of Object.keys(VIEWS)) byId(`${name}-view`).hidden = name !== shown;
  for (const tab of document.querySelectorAll("nav a")) {
    tab.ariaCurrent = String(tab.getAttribute("href") === `#${shown}`);
  }
  VIEWS[shown]();
}

/**
 * Saves a setting that the whole page depends on.
 * @param {string} setting
 * @param {string} value
 */
function restartWith(setting, value) {
  localStorage[setting] = value;
  location.reload();
}

document.documentElement.lang = tongue;
for (const element of document.querySelectorAll("[data-say]")) {
  element.textContent = say(/** @type {import("./words.js").Phrase} */ (element.getAttribute("data-say")));
}
byId("tongue").onclick = () => restartWith("tongue", tongue === "en" ? "pt" : "en");
onSubmit("token-form", () => restartWith("token", field("token").value));
addEventListener("unhandledrejection", ({ reason }) => toast(reason.message));
addEventListener("hashchange", showView);
addEventListener("keydown", onKey);

showView();
startFeed();
startDesk();
loadOutbox();
setInterval(loadOutbox, OUTBOX_POLL_MS);

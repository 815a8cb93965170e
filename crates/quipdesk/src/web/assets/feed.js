// Stories from an address: a page goes to the desk, and a feed becomes a list to pick from.

import { ask } from "./api.js";
import { openStory } from "./desk.js";
import { field, fill, isUrl, make, onSubmit, toast } from "./dom.js";
import { say } from "./words.js";

/** @typedef {{headline: string, opening: string, url: string | null}} Item */

/** @param {Item} item */
const pick = ({ headline, opening, url }) => openStory(`${headline}\n\n${opening}`.trim(), url);

/** @param {string} url */
async function load(url) {
  toast(say("loading"));
  /** @type {Item[]} */
  const items = await ask("POST", "desk/stories", { url });
  toast("");
  if (items.length === 1) return pick({ ...items[0], url: items[0].url ?? url });
  field("feed").value = localStorage.feed = url;
  const row = (/** @type {Item} */ item) => make("button", { onclick: () => pick(item) }, item.headline);
  fill("feed-items", items.map((item) => make("li", {}, row(item))));
}

export function startFeed() {
  field("feed").value = localStorage.feed ?? "";
  onSubmit("feed-form", () => load(field("feed").value));
  const story = field("story");
  story.addEventListener("input", (event) => {
    const isPaste = /** @type {InputEvent} */ (event).inputType === "insertFromPaste";
    if (isPaste && isUrl(story.value.trim())) load(story.value.trim());
  });
  story.onkeydown = (event) => {
    if (event.key !== "Enter" || !isUrl(story.value.trim())) return;
    event.preventDefault();
    load(story.value.trim());
  };
}

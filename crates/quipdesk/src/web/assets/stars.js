// The starred lines.

import { ask, download } from "./api.js";
import { action, byId, card, copy, fill, label, link, note } from "./dom.js";

/** @typedef {{line: string, style: string, headline: string, url: string | null}} Kept */

/** @type {(Kept & {id: number})[]} */
let stars = [];

/** @param {Kept} kept */
export const starOf = (kept) => stars.find(({ line, headline }) => line === kept.line && headline === kept.headline);

/** @param {Kept} kept */
export async function toggleStar(kept) {
  const star = starOf(kept);
  show(await (star ? ask("DELETE", `desk/stars/${star.id}`) : ask("POST", "desk/stars", kept)));
}

/** @param {typeof stars} list */
function show(list) {
  stars = list;
  fill("star-list", stars.map((star) => card(star.line, [note(label(star.style), link(star.headline, star.url))], [
    action("copy", () => copy(star.line), "C"),
    action("remove", () => toggleStar(star)),
  ])));
}

export async function loadStars() {
  byId("export-stars").onclick = () => download("stars.csv");
  show(await ask("GET", "desk/stars"));
}

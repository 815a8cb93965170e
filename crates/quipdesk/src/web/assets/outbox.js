// Reviewing the bot's lines.

import { ask } from "./api.js";
import { action, byId, card, edit, fill, label, link, make, note, notice } from "./dom.js";
import { say, verdict } from "./words.js";

/**
 * @typedef {{id: number, state: string, line: string, style: string, headline: string, link: string,
 *   why: string, caution: string | null, deliveries: string[]}} Post
 * @typedef {{paused: boolean, setbacks: string[], posts: Post[]}} Queue
 */

/** @param {Post} post */
function postCard(post) {
  /** @param {object} decision */
  const review = (decision) => ask("POST", `desk/outbox/${post.id}`, decision).finally(loadOutbox);
  const notes = [note(label(post.style), link(post.headline, post.link)), note(post.why)];
  if (post.caution) notes.push(notice(verdict("caution", post.caution)));
  if (post.state !== "waiting") notes.push(...post.deliveries.map((delivery) => note(delivery)));
  const item = card(post.line, notes, [
    post.state === "waiting"
      ? action("approve", () => review({ action: "approve", line: post.line }))
      : make("b", {}, say("approved")),
    action("edit", () => edit(item, post.line, (line) => review({ action: "edit", line })), "E"),
    action("reject", () => review({ action: "reject" })),
  ]);
  return item;
}

let shown = "";

export async function loadOutbox() {
  /** @type {Queue | null} A desk with no bot has no outbox, and no tab for one. */
  const queue = await ask("GET", "desk/outbox").catch(() => null);
  const isEditing = byId("post-list").querySelector("input") !== null;
  if (!queue || isEditing || JSON.stringify(queue) === shown) return;
  shown = JSON.stringify(queue);
  byId("outbox-tab").hidden = false;
  byId("waiting").textContent = String(queue.posts.filter(({ state }) => state === "waiting").length || "");
  const setbacks = queue.paused ? [say("paused"), ...queue.setbacks] : queue.setbacks;
  byId("setbacks").replaceChildren(...setbacks.map((setback) => notice(setback)));
  fill("post-list", queue.posts.map(postCard));
}

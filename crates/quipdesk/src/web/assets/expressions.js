// The desk's own expressions, which join the built-in bank.

import { ask, download } from "./api.js";
import { refresh } from "./desk.js";
import { action, byId, card, field, fill, onSubmit } from "./dom.js";

/** @param {{id: number, text: string}[]} list */
function show(list) {
  fill("expression-list", list.map(({ id, text }) => card(text, [], [
    action("bend", () => bend(text)),
    action("remove", async () => show(await ask("DELETE", `desk/expressions/${id}`))),
  ])));
}

/** @param {string} text */
function bend(text) {
  field("bend").value = text;
  byId("options").toggleAttribute("open", true);
  location.hash = "desk";
  refresh();
}

export async function loadExpressions() {
  byId("export-expressions").onclick = () => download("expressions.csv");
  onSubmit("expression-form", async () => {
    show(await ask("POST", "desk/expressions", { text: field("expression").value }));
    field("expression").value = "";
  });
  show(await ask("GET", "desk/expressions"));
}

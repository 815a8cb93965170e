// The rater's page: one item at a time. The key in its address is all that it knows.

import { byId, make, onSubmit, toast } from "./dom.js";
import { say as sayShared, tongue } from "./words.js";

/**
 * @typedef {{en: string, pt: string}} Wording
 * @typedef {{name: string, ask: Wording, hint: Wording | null, lowest: number, choices: Wording[]}} Question
 * @typedef {{id: number, story: string | null, line: string, rival: string | null}} Item
 * @typedef {{form: string, questions: Question[], done: number, left: number, item: Item | null}} Turn
 */

const WORDS = {
  back: { en: "Change my last answer", pt: "Alterar a última resposta" },
  badLink: {
    en: "This link opens no survey. Check that it is whole, or ask for a new one.",
    pt: "Esta ligação não abre nenhum inquérito. Veja se está completa, ou peça outra.",
  },
  document: { en: "Document", pt: "Documento" },
  done: { en: "Rated", pt: "Avaliados" },
  end: { en: "There is nothing more to rate for now. Thank you!", pt: "De momento não há mais nada para avaliar. Obrigado!" },
  failed: { en: "The survey did not answer. Try again in a moment.", pt: "O inquérito não respondeu. Tente daqui a pouco." },
  first: { en: "First", pt: "Primeiro" },
  keys: { en: "A number key answers a question, and Enter goes on.", pt: "Cada tecla de número responde a uma pergunta, e Enter avança." },
  left: { en: "Left", pt: "Faltam" },
  line: { en: "Line to rate", pt: "Texto a avaliar" },
  next: { en: "Next", pt: "Seguinte" },
  saved: {
    en: "Answers are saved as you go, so you can stop and come back to this link.",
    pt: "As respostas ficam guardadas, por isso pode parar e voltar a esta ligação.",
  },
  second: { en: "Second", pt: "Segundo" },
  story: { en: "Story", pt: "Notícia" },
  survey: { en: "Survey", pt: "Inquérito" },
  taken: { en: "Someone else rated that one while you were away.", pt: "Entretanto, outra pessoa avaliou esse." },
};

/** @param {keyof typeof WORDS} phrase */
const say = (phrase) => WORDS[phrase][tongue];

const form = /** @type {HTMLFormElement} */ (byId("rating"));
/** @type {Turn} */
let onScreen;
/** @type {{turn: Turn, answers: number[]} | null} */
let last = null;
let isWaiting = false;

/**
 * Sends the answers, if there are any, and shows the next item.
 * @param {number[]} [answers]
 * @returns {Promise<void>}
 */
async function takeTurn(answers) {
  const headers = { authorization: `Bearer ${location.hash.slice(1)}`, "content-type": "application/json" };
  const body = answers && JSON.stringify({ item: onScreen.item?.id, answers });
  isWaiting = true;
  const response = await fetch("api/rater/turn", { method: answers ? "POST" : "GET", headers, body }).catch(() => null);
  const turn = response?.ok && (await response.json().catch(() => null));
  isWaiting = false;
  if (turn) {
    if (answers) last = { turn: onScreen, answers };
    show(turn);
  } else if (response?.status === 409) {
    toast(say("taken"));
    await takeTurn();
  } else if (answers && response?.status !== 404) {
    // The answers stay on the screen, to be sent again.
    toast(say("failed"));
  } else {
    form.hidden = byId("advice").hidden = byId("back").hidden = true;
    byId("end").textContent = say(response?.status === 404 ? "badLink" : "failed");
  }
}

/**
 * @param {Turn} turn
 * @param {number[]} answers
 */
function show(turn, answers = []) {
  const { item, questions, done, left } = (onScreen = turn);
  byId("count").textContent = `${say("done")}: ${done} · ${say("left")}: ${left}`;
  byId("back").hidden = !last || last.turn === turn;
  byId("end").textContent = item ? "" : say("end");
  form.hidden = byId("advice").hidden = !item;
  if (!item) return;

  const isDocument = turn.form === "retrieval";
  const headings = item.rival ? [say("first"), say("second")] : [say(isDocument ? "document" : "line")];
  const lines = headings.map((heading, side) =>
    make("div", {}, make("h2", {}, heading), make("p", {}, [item.line, item.rival][side] ?? "")));
  byId("story-part").hidden = !item.story;
  byId("story").textContent = item.story;
  byId("shown").classList.toggle("document", isDocument);
  byId("shown").replaceChildren(...lines);
  byId("questions").replaceChildren(...questions.map((question, at) => ask(question, answers[at])));
  byId("shown").focus({ preventScroll: true });
  scrollTo(0, 0);
}

/**
 * @param {Question} question
 * @param {number | undefined} answer
 */
function ask({ name, ask, hint, lowest, choices }, answer) {
  const labels = choices.map((choice, at) => {
    const value = String(lowest + at);
    const input = make("input", { type: "radio", name, value, required: true, checked: lowest + at === answer });
    return make("label", {}, input, choice[tongue], make("kbd", { ariaHidden: "true" }, value));
  });
  const hints = hint ? [make("p", { className: "hint" }, hint[tongue])] : [];
  return make("fieldset", {}, make("legend", {}, ask[tongue]), ...hints, make("div", { className: "choices" }, ...labels));
}

/**
 * A number answers the question that has the focus, or else the first, and moves on.
 * @param {KeyboardEvent} event
 */
function onKey({ key, ctrlKey, altKey, metaKey }) {
  if (!/^\d$/.test(key) || ctrlKey || altKey || metaKey) return;
  const question = document.activeElement?.closest("fieldset") ?? form.querySelector("fieldset:not(:has(:checked))");
  const choice = question?.querySelector(`[value="${key}"]`);
  if (!(choice instanceof HTMLInputElement)) return;
  choice.checked = true;
  (question?.nextElementSibling?.querySelector("input") ?? byId("next")).focus();
}

document.documentElement.lang = tongue;
document.title = say("survey");
for (const element of document.querySelectorAll("[data-say]")) {
  element.textContent = say(/** @type {keyof typeof WORDS} */ (element.getAttribute("data-say")));
}
byId("tongue").textContent = sayShared("otherTongue");
byId("tongue").onclick = () => {
  localStorage.tongue = tongue === "en" ? "pt" : "en";
  location.reload();
};
byId("back").onclick = () => last && show(last.turn, last.answers);
onSubmit("rating", () => isWaiting || takeTurn([...new FormData(form).values()].map(Number)));
addEventListener("keydown", onKey);
addEventListener("hashchange", () => location.reload());
takeTurn();

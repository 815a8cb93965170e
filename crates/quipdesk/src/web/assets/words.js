// What the page says, in English and Portuguese.

const WORDS = {
  add: ["Add", "Adicionar"],
  approve: ["Approve", "Aprovar"],
  approved: ["Approved", "Aprovado"],
  bend: ["Bend it to the story", "Adaptar à notícia"],
  bendOwn: ["Bend an expression of your own", "Adaptar uma expressão sua"],
  caution: ["Take care: this may be a delicate subject", "Cuidado: o assunto pode ser delicado"],
  characters: ["chars", "car."],
  copied: ["Copied", "Copiado"],
  copy: ["Copy", "Copiar"],
  desk: ["Desk", "Mesa"],
  detect: ["Detect", "Detetar"],
  edit: ["Edit", "Editar"],
  enter: ["Open", "Entrar"],
  export: ["Export CSV", "Exportar CSV"],
  expressions: ["Expressions", "Expressões"],
  feed: ["Pick from a feed", "Escolher de um feed"],
  keys: [
    "Esc goes to the lines, ↓ ↑ between them, / to the story.\nOn a line: C copies, S stars, E edits, M asks for more like it.",
    "Esc vai para os títulos, ↓ ↑ percorre-os, / volta à notícia.\nNum título: C copia, S guarda, E edita, M pede mais assim.",
  ],
  language: ["Language", "Língua"],
  like: ["More like this", "Mais assim"],
  likeThis: ["More like", "Mais como"],
  limit: ["Length limit", "Máx. de caracteres"],
  load: ["Load", "Abrir"],
  loading: ["Fetching…", "A carregar…"],
  more: ["More lines", "Mais títulos"],
  newExpression: ["A saying or title for this desk", "Um ditado ou título para esta mesa"],
  noAlternatives: ["No other word fits here.", "Nenhuma outra palavra serve aqui."],
  nothing: ["Nothing here yet.", "Ainda não há nada aqui."],
  options: ["Options and feeds", "Opções e feeds"],
  otherTongue: ["Português", "English"],
  outbox: ["Bot", "Bot"],
  override: ["Write for this story anyway", "Escrever mesmo assim"],
  paused: ["The bot is paused.", "O bot está em pausa."],
  playOn: ["Pick words to play on", "Escolha palavras para o trocadilho"],
  pressEnter: ["Press Enter to fetch this address.", "Prima Enter para abrir este endereço."],
  reject: ["Reject", "Rejeitar"],
  remove: ["Remove", "Remover"],
  reset: ["Back to all lines", "Voltar a todos"],
  star: ["Star", "Guardar"],
  stars: ["Starred", "Guardados"],
  start: ["Type or paste a story, and lines appear here.", "Escreva ou cole uma notícia e os títulos aparecem aqui."],
  story: ["Headline, article or URL", "Título, artigo ou URL"],
  token: ["This desk's token", "Token desta mesa"],
  withheld: [
    "Withheld: this seems to be about death, violence, abuse, disaster or grave illness",
    "Retido: parece tratar de morte, violência, abuso, desastre ou doença grave",
  ],
};

/** @typedef {keyof typeof WORDS} Phrase */

export const tongue = (localStorage.tongue ?? navigator.language).startsWith("pt") ? "pt" : "en";

/** @param {Phrase} phrase */
export const say = (phrase) => WORDS[phrase][tongue === "pt" ? 1 : 0];

/**
 * A verdict in the page's language, with the trigger words that end the server's reason.
 * @param {Phrase} phrase
 * @param {string} reason
 */
export const verdict = (phrase, reason) => `${say(phrase)} (${reason.match(/\((.*)\)$/)?.[1] ?? reason}).`;

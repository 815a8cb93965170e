// What the page says, in English and Portuguese.

const WORDS = {
  add: ["Add", "Adicionar"],
  angle: ["Angle:", "Ângulo:"],
  approve: ["Approve", "Aprovar"],
  approved: ["Approved", "Aprovado"],
  bend: ["Bend it to the story", "Adaptar à notícia"],
  bendOwn: ["Bend an expression of your own", "Adaptar uma expressão sua"],
  caution: ["Take care: this may be a delicate subject", "Cuidado: o assunto pode ser delicado"],
  characters: ["chars", "car."],
  closeTo: ["Close to one in your archive:", "Parecido com um do seu arquivo:"],
  context: ["Context it drew on", "Contexto usado"],
  copied: ["Copied", "Copiado"],
  copy: ["Copy", "Copiar"],
  desk: ["Desk", "Mesa"],
  detect: ["Detect", "Detetar"],
  downloading: [
    "Downloading a model, this once. No story is sent.",
    "A descarregar um modelo, só desta vez. Nenhuma notícia é enviada.",
  ],
  edit: ["Edit", "Editar"],
  enter: ["Open", "Entrar"],
  export: ["Export CSV", "Exportar CSV"],
  expressions: ["Expressions", "Expressões"],
  feed: ["Pick from a feed", "Escolher de um feed"],
  keys: [
    "Ctrl+Enter asks for satire, and goes back.\nEsc goes to the lines, ↓ ↑ between them, / to the story.\nOn a line: C copies, S stars, E edits, M asks for more like it.",
    "Ctrl+Enter pede sátira e volta atrás.\nEsc vai para os títulos, ↓ ↑ percorre-os, / volta à notícia.\nNum título: C copia, S guarda, E edita, M pede mais assim.",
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
  nothingNew: ["That round brought nothing new.", "Esta ronda não trouxe nada de novo."],
  opening: ["Open satire with these words", "Começar a sátira por estas palavras"],
  options: ["Options and feeds", "Opções e feeds"],
  otherTongue: ["Português", "English"],
  outbox: ["Bot", "Bot"],
  override: ["Write for this story anyway", "Escrever mesmo assim"],
  paused: ["The bot is paused.", "O bot está em pausa."],
  playOn: ["Pick words to play on", "Escolha palavras para a piada"],
  pressEnter: ["Press Enter to fetch this address.", "Prima Enter para abrir este endereço."],
  reject: ["Reject", "Rejeitar"],
  remove: ["Remove", "Remover"],
  reset: ["Back to all lines", "Voltar a todos"],
  retry: ["Try again", "Tentar de novo"],
  satire: ["Satire", "Sátira"],
  sourceFailed: ["A source did not answer:", "Uma fonte não respondeu:"],
  star: ["Star", "Guardar"],
  stars: ["Starred", "Guardados"],
  start: ["Type or paste a story, and lines appear here.", "Escreva ou cole uma notícia e os títulos aparecem aqui."],
  story: ["Headline, article or URL", "Título, artigo ou URL"],
  token: ["This desk's token", "Token desta mesa"],
  unreachable: ["The desk does not answer.", "A mesa não responde."],
  withheld: [
    "Withheld: this seems to be about death, violence, abuse, disaster or grave illness",
    "Retido: parece tratar de morte, violência, abuso, desastre ou doença grave",
  ],
  wordplay: ["Wordplay", "Trocadilhos"],
  writing: ["Writing satire…", "A escrever sátira…"],
};

/** The server's common errors, by code. Its own words stand for {}, where an operator needs them. */
const PORTUGUESE_ERRORS = new Map([
  ["bad_expression", "Uma expressão tem de ter palavras, e no máximo 250 caracteres."],
  ["busy", "A mesa está ocupada. Tente de novo daqui a pouco."],
  ["expression_language", "A expressão não está na língua da notícia."],
  ["fetch_failed", "Não foi possível abrir esse endereço."],
  ["language", "Este texto não parece estar em português nem em inglês."],
  ["line_length", "O título está vazio ou é demasiado longo."],
  ["needs_endpoint", "A sátira em português precisa de um servidor de chat: abra a mesa com --endpoint."],
  ["no_line", "Nenhum título serve para esta notícia com estes limites."],
  ["no_story", "Não foi encontrada nenhuma notícia. Dê um título, um artigo ou um feed."],
  ["not_loaded", "Não foi possível carregar um modelo ({})."],
  ["outdated", "Entretanto, esta publicação foi alterada, decidida ou enviada."],
  ["private_address", "Esta mesa só abre um endereço privado se --allow-fetch o indicar."],
  ["service_failed", "Um serviço externo falhou ({})."],
  ["token", "O token está em falta ou errado."],
  ["too_large", "O texto é demasiado grande: o limite é 1 MiB."],
]);

/** @typedef {keyof typeof WORDS} Phrase */

export const tongue = (localStorage.tongue ?? navigator.language).startsWith("pt") ? "pt" : "en";

/** @param {Phrase} phrase */
export const say = (phrase) => WORDS[phrase][tongue === "pt" ? 1 : 0];

/**
 * @param {string | null} code
 * @param {string} message the server's, in English
 */
export function explain(code, message) {
  const translation = tongue === "pt" ? PORTUGUESE_ERRORS.get(code ?? "") : null;
  return translation?.replace("{}", () => message) ?? message.replace(/^./, (initial) => initial.toUpperCase());
}

/**
 * A verdict in the page's language, with the trigger words that end the server's reason.
 * @param {Phrase} phrase
 * @param {string} reason
 */
export const verdict = (phrase, reason) => `${say(phrase)} (${reason.match(/\((.*)\)$/)?.[1] ?? reason}).`;

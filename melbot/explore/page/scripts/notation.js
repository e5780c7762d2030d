// Reading what people type, by the game's `Notation`. A tile's content is a cell, as it is there.

/** Something that the reader typed, or a link, is wrong. The message is for the reader. */
class Slip extends Error {}

const PADDING = new RegExp(data.padding, "gu");

const LONG_LETTERS = new Set(data.letters);

/** The letters of a word, or the cells of a response. The model says which have several characters. */
function lettersOf(text) {
  const letters = [];
  for (let at = 0; at < text.length; at += letters.at(-1).length) {
    let size = data.letters[0] ? 2 * data.letters[0].length : 0;
    while (size && !LONG_LETTERS.has(text.slice(at, at + size))) size--;
    letters.push(size ? text.slice(at, at + size) : String.fromCodePoint(text.codePointAt(at)));
  }
  return letters;
}

function respelt(character) {
  const parts = [...character.normalize("NFD")].map((part) => data.respelt[part]);
  return data.respelt[character] ?? (parts.every(Boolean) ? parts.join("") : character);
}

/** Text as the model's `Alphabet` spells it. Lower case may make a final form, so it looks twice. */
function folded(text) {
  const respell = (letters) => [...letters.normalize("NFC")].map(respelt).join("");
  return respell(respell(text.trim()).toLowerCase());
}

const bare = (text) => folded(text.replace(PADDING, ""));

const keyOf = (cell) => data.tiles.key.find(([known]) => known === cell);
const lookOf = (cell) => keyOf(cell)?.[1] ?? data.tiles.other;

/** [tile] The cells that it can show in a response to the node's query, in the order of taps. */
function cellChoices(node) {
  const letters = lettersOf(node.query);
  const choicesFor = (letter) => data.tiles.taps.map((cell) => cell ?? letter).filter(Boolean);
  return Array.from({ length: lengthAt(node) }, (_, at) => choicesFor(letters[at]));
}

/** The cells that `text` spells, which may be only the first few; or null if it spells none. */
function typedCells(text, node) {
  const choices = cellChoices(node);
  // Phones type three dots as one sign, and some keyboards have wide forms of the others.
  const plain = (sign) => (node.query.includes(sign) ? sign : [...sign.normalize("NFKC")]);
  const signs = lettersOf(bare(text)).flatMap(plain);
  const read = (spelling) => signs.map((sign, at) => (
    choices[at]?.includes(sign) ? sign : spelling[sign]
  ));
  return data.tiles.spellings.map(read).find((cells) => cells.every(Boolean)) ?? null;
}

/** Where tiles have no places: the cells that `text` spells or counts; or null if it does not. */
function talliedCells(text, node) {
  const abbreviate = (long, [pattern, short]) => long.replace(new RegExp(pattern, "g"), short);
  const lower = text.normalize("NFKC").toLowerCase();
  const short = Object.entries(data.tiles.abbreviations).reduce(abbreviate, lower);
  const spaced = short.split(PADDING).filter(Boolean).join(" ");
  const tally = data.tiles.tallies.map((each) => spaced.match(`^(?:${each})$`)).find(Boolean);
  if (!tally) return spaced ? typedCells(short, node) : null;
  const counts = Object.entries(tally.groups ?? {});
  return counts.flatMap(([cell, count]) => Array(Number(count ?? 0)).fill(cell));
}

/** The cells in the order of taps, less the empty tiles; or one of those if there is no other. */
function inOrder(cells) {
  const [empty, ...kinds] = data.tiles.taps;
  return kinds.flatMap((kind) => cells.filter((cell) => cell === kind)).join("") || empty;
}

const cellsIn = (text, node) => (data.tiles.tallies ? talliedCells : typedCells)(text, node);

function readCells(text, node) {
  const cells = cellsIn(text, node);
  const length = lengthAt(node);
  if (!cells) throw new Slip(`“${text}” is not a response to ${node.query}.`);
  if (data.tiles.tallies && cells.length <= length) return inOrder(cells);
  if (cells.length !== length) {
    throw new Slip(`“${text}” fills ${counted(cells.length, "tile")}, not ${length}.`);
  }
  return cells.join("");
}

/** Without tiles, any text may be a response. Case and spaces count only where they must. */
function readText(text, node) {
  const responses = node.children.map((child) => child.response);
  if (responses.includes(text)) return text;
  const alike = responses.filter((response) => bare(response) === bare(text));
  if (alike.length > 1) throw new Slip(`“${text}” could be “${alike.join("” or “")}”.`);
  // It may end up in a command, where such a character could steer the terminal.
  if (/\p{C}/u.test(alike[0] ?? text)) throw new Slip("The response has an invisible character.");
  return alike[0] ?? text.trim();
}

/** The response to the node's query that `text` is. Throws a `Slip` if it is none. */
const readResponse = (text, node) => (data.tiles ? readCells : readText)(text, node);

/** Whether the response that led to a node shows that the query was the secret. */
function showsWin({ parent, response }) {
  const cells = lettersOf(response);
  const whole = data.tiles && cells.length === lettersOf(parent.query).length;
  return whole && cells.every((cell) => lookOf(cell) === data.tiles.key[0][1]);
}

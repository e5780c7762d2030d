// Whether any string of letters, listed or not, could give some responses. Tiles say enough to tell.

// Pegs need a search, which for long codes could hang the page.
// Six pegs of seven colours need fewer steps.
const MOST_STEPS = 200_000;

const copies = (items, wanted) => items.filter((item) => item === wanted).length;
const lettersAndLooks = ([query, response]) => ({ letters: lettersOf(query), looks: lettersOf(response).map(lookOf) });
const canFit = (turns, length) => (data.tiles.tallies ? pegsFit : placesFit)(turns.map(lettersAndLooks), length);

/**
 * For a response that contradicts the round, `{ earlier }`: the node of the response that it cannot
 * follow, if one is enough. `alone` means that no secret could ever give it. Otherwise null.
 */
function contradiction(node) {
  if (!data.tiles || !isOffList(node)) return null;
  const fit = (turns) => canFit(turns, lengthAt(node));
  const turns = turnsTo(node);
  if (fit(turns)) return null;
  const last = turns.pop();
  if (!fit([last])) return { alone: true };
  return { earlier: answersTo(node)[turns.findIndex((turn) => !fit([turn, last]))] };
}

/** Where each tile speaks of one place: a hit says that the query's letter is there. */
function placesFit(turns, length) {
  // [place] Its letter, if a hit has shown it.
  const known = Array.from({ length }, (_, at) => turns.find(({ looks }) => looks[at] === "hit")?.letters[at]);
  const admits = (at, letter) =>
    turns.every(({ letters, looks }) => (letters[at] === letter) === (looks[at] === "hit"));
  if (known.some((letter, at) => letter && !admits(at, letter))) return false;
  if (!data.tiles.key.some(([, look]) => look === "near")) return true;
  const unplaced = unplacedLetters(turns, known);
  return unplaced !== null && canPlace(unplaced, length, (at, letter) => !known[at] && admits(at, letter));
}

/** The letters that the secret must have beside the `known`; null if the turns disagree on them. */
function unplacedLetters(turns, known) {
  const unplaced = [];
  for (const letter of new Set(turns.flatMap(({ letters }) => letters))) {
    let [least, most] = [copies(known, letter), known.length];
    for (const { letters, looks } of turns) {
      const own = looks.filter((_, at) => letters[at] === letter);
      const coloured = own.length - copies(own, "miss");
      least = Math.max(least, coloured);
      if (!own.includes("miss")) continue;
      // Copies are marked from the left for as long as the secret has more.
      if (own.lastIndexOf("near") > own.indexOf("miss")) return null;
      most = Math.min(most, coloured);
    }
    if (least > most) return null;
    unplaced.push(...Array(least - copies(known, letter)).fill(letter));
  }
  return unplaced;
}

/** Whether each letter can have a place of its own. One that finds none free moves another on. */
function canPlace(letters, length, admits) {
  const holders = Array(length).fill(null);
  const place = (letter, tried) => holders.some((_, at) => {
    if (tried.has(at) || !admits(at, letter)) return false;
    tried.add(at);
    if (holders[at] && !place(holders[at], tried)) return false;
    holders[at] = letter;
    return true;
  });
  return letters.every((letter) => place(letter, new Set()));
}

/** Where only the numbers of pegs count: builds codes a colour at a time. In doubt, they fit. */
function pegsFit(turns, length) {
  const asked = new Set(turns.flatMap(({ letters }) => letters));
  // The colours that no query had are all alike, so one stands for them.
  const colours = [...asked, ...data.colours.filter((colour) => !asked.has(colour)).slice(0, 1)];
  let steps = 0;

  /** `owed[turn]` has the black pegs, and the pegs in all, that the rest of the code must bring. */
  function canFinish(code, owed) {
    const left = length - code.length;
    if (owed.flat().some((pegs) => pegs < 0 || pegs > left)) return false;
    if (!left) return true;
    return colours.some((colour) => ++steps > MOST_STEPS || canFinish(
      [...code, colour],
      turns.map(({ letters }, turn) => [
        owed[turn][0] - (letters[code.length] === colour),
        owed[turn][1] - (copies(letters, colour) > copies(code, colour)),
      ]),
    ));
  }
  return canFinish([], turns.map(({ looks }) => [copies(looks, "black"), looks.length - copies(looks, "miss")]));
}

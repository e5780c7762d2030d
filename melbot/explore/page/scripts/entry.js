// Entering a response, by tapping its tiles or by typing it. Each way keeps the other up to date.

/** [tile] The cell that it shows. */
let entered = [];

function drawEntry(node) {
  byId("entry").hidden = !node.query;
  byId("typed").value = "";
  complain("");
  if (!node.query) return;
  byId("typed").placeholder = `such as ${node.children[node.children.length >> 1].response}`;
  if (!data.tiles) return;
  const taps = cellChoices(node).map((choices, at) => {
    const made = button("tap", () => tap(at, choices));
    made.disabled = choices.length === 1;
    return made;
  });
  byId("taps").replaceChildren(tileRow(node.query, taps));
  showCells(node, []);
}

/** Shows these cells on the first tiles, and on the others what they show before any tap. */
function showCells(node, cells) {
  const letters = data.tiles.tallies ? [] : lettersOf(node.query);
  entered = cellChoices(node).map((choices, at) => cells[at] ?? choices[0]);
  byId("taps").querySelectorAll(".tap").forEach((made, at) => {
    const cell = entered[at];
    const meaning = data.tiles.key.find(([, look]) => look === lookOf(cell))[2];
    made.replaceChildren(tile(cell, cell === letters[at] ? "" : letters[at]));
    const under = data.tiles.tallies ? "" : `, ${letters[at] ?? "no letter"}`;
    made.setAttribute("aria-label", `Tile ${at + 1}${under}: ${meaning}`);
  });
}

function tap(at, choices) {
  entered[at] = choices[(choices.indexOf(entered[at]) + 1) % choices.length];
  showCells(current, entered);
  byId("typed").value = entered.join("");
  complain("");
}

function onTyping() {
  const cells = data.tiles && cellsIn(byId("typed").value, current);
  if (cells) showCells(current, cells);
  complain("");
}

function complain(message) {
  byId("either").replaceChildren();
  byId("slip").textContent = message;
  byId("typed").setAttribute("aria-invalid", Boolean(message));
}

/** Only the reader knows whether a response that a win shares with other secrets was the win. */
function askWhetherWon(win) {
  const question = element("p", "", "Another secret could give that response too. Was ", word(current.query), " the secret?");
  const answers = [
    button("secondary", () => go(win), "Yes, it won"),
    button("secondary", () => go(notWon(win)), "No, it did not win"),
  ];
  byId("either").replaceChildren(question, element("div", "steps", ...answers));
  byId("either").scrollIntoView({ block: "nearest" });
}

/** Where the response in `text` leads; or null, once the reader has been told or asked why not. */
function enteredNode(text) {
  try {
    if (!text.trim()) throw new Slip("Type the response first.");
    const node = after(current, readResponse(text, current));
    if (!isWin(node) || !notWon(node)) return node;
    askWhetherWon(node);
    return null;
  } catch (slip) {
    if (!(slip instanceof Slip)) throw slip;
    complain(`${slip.message} ${data.typing}`.trim());
    return null;
  }
}

/** The button takes the tiles as they stand, even if none was tapped. */
function submitTiles() {
  const node = enteredNode(byId("typed").value.trim() || entered.join(""));
  if (node) go(node);
}

/** Enter takes only what was typed, so pressing it twice enters nothing unseen. */
function submitTyped() {
  const node = enteredNode(byId("typed").value);
  if (!node) return;
  go(node);
  if (node.query) byId("typed").focus();
}

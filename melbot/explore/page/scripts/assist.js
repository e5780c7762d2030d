// Where the tree has nothing more to ask: the words that still fit, and a command that goes on.

/** Whether the round is neither won nor at its limit, though the tree ends here. */
function needsAssistant(node) {
  if (!isEnd(node) || turnsTo(node).length >= data.max_queries) return false;
  return isOffList(node) ? !showsWin(node) && !contradiction(node) : !node.rounds[0].won;
}

/** A word fits if asking it next could win. */
function fittingWords(node) {
  const [turns, length] = [turnsTo(node), lengthAt(node)];
  const wins = (other) => canFit([...turns, [other, data.tiles.key[0][0].repeat(length)]], length);
  return data.others.filter((other) => lettersOf(other).length === length && wins(other));
}

function drawFitting(fitting) {
  const lead = element("p", "", "These allowed words still fit, likeliest first:");
  const list = growingList("words", fitting, word, ROWS_AT_ONCE);
  byId("fitting").replaceChildren(...(fitting.length ? [lead, ...list] : []));
}

/** One argument, as a POSIX shell needs it. */
function shellQuoted(text) {
  // zsh expands a leading =.
  const plain = /^(?!=)[\p{L}\p{M}\p{N}_=+,.:/-]+$/u.test(text);
  return plain ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function assistCommand(node) {
  const turns = turnsTo(node).map((turn) => turn.join("="));
  const endOfOptions = turns.some((turn) => turn.startsWith("-")) ? ["--"] : [];
  const options = [...data.assist, "--length", `${lengthAt(node)}`, ...endOfOptions];
  return ["melbot", "assist", ...options, ...turns].map(shellQuoted);
}

function drawAssist(node) {
  byId("assist").hidden = !needsAssistant(node);
  drawFitting(isOffList(node) && needsAssistant(node) ? fittingWords(node) : []);
  // Each argument is a piece of its own, so that lines break between them.
  const pieces = byId("assist").hidden ? [] : assistCommand(node).map((text) => element("span", "", text));
  byId("command").replaceChildren(...pieces.flatMap((piece) => [" ", piece]).slice(1));
  byId("copy").textContent = "Copy";
}

async function copyCommand() {
  getSelection().selectAllChildren(byId("command"));
  try {
    await navigator.clipboard.writeText(byId("command").textContent);
    byId("copy").textContent = "Copied";
  } catch {
    // Browsers keep the clipboard from frames, and from pages that came over plain HTTP.
    byId("copy").textContent = "Selected: copy it yourself";
  }
}

// Drawing a node: the round so far, the query to ask, and the responses that can follow.

const ROWS_AT_ONCE = 15;

/** How the round stands at a node: won, lost, off the list, or so many candidates. */
function standing(node) {
  if (!isEnd(node)) return element("span", "standing", counted(node.rounds.length, "candidate"));
  if (contradiction(node)) return element("span", "standing lost", "impossible");
  const won = isOffList(node) ? showsWin(node) : node.rounds[0].won;
  if (won) return element("span", "standing won", "✓ won");
  return element("span", "standing lost", isOffList(node) ? "no candidate" : "✗ lost");
}

// The round so far

/** What led to a node: the query, if one was asked, and the response. */
function turn(node) {
  if (node === start) return ["Start"];
  if (node.parent === root) return [response(node)];
  const depth = element("span", "number", turnsTo(node).length);
  return [element("span", "", depth, word(node.parent.query)), response(node)];
}

/** `ended` are the rounds that the reader has in mind, if `last` is an end. */
function drawPath(last, ended) {
  const isOneRound = isEnd(last) && ended.length === 1;
  byId("path-title").replaceChildren(...(isOneRound ? ["The path of ", named(ended)] : ["The round so far"]));
  const rows = pathTo(last).map((node) => button("row", () => go(node), ...turn(node), standing(node)));
  rows.at(-1).setAttribute("aria-current", "step");
  byId("path").replaceChildren(...rows.map((row) => element("li", "", row)));
}

// The position

const named = (ended) =>
  ended.length > 1 ? counted(ended.length, "secret") : word(ended[0].secret);

function verdict(ended) {
  const [{ won, queries: charged, end }] = ended;
  // An imported tree may end a round early, and the referee then charges more than is shown.
  const how = won ? "won in" : charged > turnsTo(end).length ? "lost, and charged" : "lost after";
  return [named(ended), `: ${how} ${queries(charged)}`];
}

function heading(node, ended) {
  if (node === root) return ["How long is the secret?"];
  if (!isEnd(node)) return ["Ask ", word(node.query)];
  if (!isOffList(node)) return verdict(ended);
  const clash = contradiction(node);
  if (clash) return [clash.alone ? "That response is impossible" : "These responses contradict each other"];
  if (showsWin(node)) return [word(node.parent.query), `: won in ${queries(turnsTo(node).length)}`];
  return ["The secret is not on this page’s list"];
}

function explanation({ alone, earlier }, query) {
  const nothing = data.colours ? `No code of the colours ${data.colours.join(" ")}` : "No word, on any list,";
  const before = earlier ? ` after that to ${earlier.parent.query}` : " after the earlier ones";
  return `${nothing} could give this response to ${query}${alone ? "" : before}. Go back and check what you entered.`;
}

function ending(node) {
  const clash = contradiction(node);
  if (clash) return explanation(clash, node.parent.query);
  if (!needsAssistant(node)) return "The round is over.";
  if (!isOffList(node)) return "This strategy asks no more.";
  return (
    `None of its ${counted(rounds.length, "secret")} fits every response. ` +
    // Without tiles, the page cannot tell.
    (data.tiles ? "" : "Or else the responses contradict each other. ") +
    "If you entered one wrongly, go back and change it."
  );
}

function outlook(node) {
  const total = node.rounds.reduce((sum, round) => sum + round.queries, 0);
  const worst = node.rounds.reduce((most, round) => Math.max(most, round.queries), 0);
  const lost = lostIn(node).length;
  const expected = node.rounds.reduce((sum, round) => sum + round.queries * chanceOf(round, node), 0);
  const weighted = data.weights ? `(${expected.toFixed(2)} weighted) ` : "";
  const weighing = data.weights
    ? "The weighted average counts likely secrets for more, and each percentage is a chance from here by the same weights. "
    : "";
  const follow = node === root
    ? "Choose the secret’s length. This page’s list has only these:"
    : `${counted(new Set(node.children.map((child) => child.response)).size, "response")} can follow:`;
  const losses = lost ? `, with ${number(lost)} lost. ${data.loss_note}` : ".";
  return (
    `Rounds that come this way take ${(total / node.rounds.length).toFixed(2)} queries on average ` +
    `${weighted}and ${worst} at worst${losses} ${weighing}${follow}`
  );
}

function choice(node, likeliest) {
  const next = element("span", "next", ...whatFollows(node));
  const lost = isEnd(node) ? 0 : lostIn(node).length;
  if (lost) next.append(" ", element("span", "standing lost", `✗ ${number(lost)} lost`));
  const chance = chanceOf(node, node.parent);
  const stands = standing(node);
  if (data.weights) stands.append(`, ${percent(chance)}`);
  const row = button("row choice", () => go(node), response(node), next, stands);
  row.style.setProperty("--share", chance / likeliest);
  return row;
}

function whatFollows(node) {
  const unlikeTwin = twinOf(node) && !isWin(node) ? ["not won: "] : [];
  return [...unlikeTwin, ...(isEnd(node) ? [named(node.rounds)] : ["ask ", word(node.query)])];
}

/** The win first, then the likeliest groups. The lengths keep their order. */
function choicesAt(node) {
  const rank = (child) => (isWin(child) ? Infinity : chanceOf(child, node));
  return node === root ? node.children : [...node.children].sort((a, b) => rank(b) - rank(a));
}

/** Draws the responses as far as `wanted`, and returns its row if it is one of them. */
function drawChoices(node, wanted) {
  const choices = choicesAt(node);
  const likeliest = choices.reduce((most, child) => Math.max(most, chanceOf(child, node)), 0);
  const at = choices.indexOf(wanted);
  const draw = (child) => choice(child, likeliest);
  const [list, more] = growingList("rows", choices, draw, Math.max(ROWS_AT_ONCE, at + 1));
  byId("responses").replaceChildren(list, more);
  return list.children[at]?.firstChild;
}

/** Where responses contradict each other, the way back is the way on. */
function drawWaysBack(node) {
  const clash = contradiction(node);
  byId("back").hidden = node === start;
  byId("back").className = clash ? "primary" : "secondary";
  byId("revise").hidden = !clash?.earlier;
  if (clash?.earlier) byId("revise").replaceChildren("Back to ", word(clash.earlier.parent.query));
  byId("again").hidden = !isEnd(node) || node === start;
}

function drawPosition(node, ended) {
  byId("heading").replaceChildren(...heading(node, ended));
  byId("ending").textContent = isEnd(node) ? ending(node) : "";
  byId("outlook").textContent = isEnd(node) ? "" : outlook(node);
  drawWaysBack(node);
  const [summary, list] = byId("candidates").children;
  summary.textContent = `The ${counted(node.rounds.length, "candidate")}`;
  list.replaceChildren(...secretList(node.rounds, node));
  byId("candidates").hidden = node.rounds.length <= 1;
}

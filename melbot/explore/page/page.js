// Walks the tree that `_tree_data` describes. Text enters the page through text nodes alone.
"use strict";

const ROWS_AT_ONCE = 15;
const WORDS_AT_ONCE = 60;
const SUGGESTIONS = 8;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// The tree

const nodes = data.nodes.map(([, response, query], id) => (
  { id, response, query, parent: null, children: [], rounds: [], weight: 0 }
));
data.nodes.forEach(([parent], id) => {
  nodes[id].parent = nodes[parent] ?? null;
  nodes[parent]?.children.push(nodes[id]);
});
const rounds = data.rounds.map(([secret, queries, won, end], at) => (
  { secret, queries, won, end: nodes[end], weight: data.weights?.[at] ?? 1 }
));
for (const round of [...rounds].sort((a, b) => b.weight - a.weight)) {
  for (let node = round.end; node; node = node.parent) {
    node.rounds.push(round);
    node.weight += round.weight;
  }
}
const roundOf = new Map(rounds.map((round) => [round.secret, round]));
const root = nodes[0];
const start = root.children.length === 1 ? root.children[0] : root;

const isEnd = (node) => node.children.length === 0;
const lostIn = (node) => node.rounds.filter((round) => !round.won);

/** The chance of a child or a round of `node`. Candidates that all weigh nothing are equally likely. */
const chanceOf = (part, node) =>
  node.weight ? part.weight / node.weight : (part.rounds?.length ?? 1) / node.rounds.length;

function pathTo(node) {
  const path = [node];
  while (path[0] !== start) path.unshift(path[0].parent);
  return path;
}

// Pieces of the page

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

const word = (text) => element("bdi", "word", text);
const number = (count) => count.toLocaleString("en");
const counted = (count, singular, plural = `${singular}s`) =>
  `${number(count)} ${count === 1 ? singular : plural}`;
const queries = (count) => counted(count, "query", "queries");

function percent(chance) {
  if (chance === 0 || chance === 1) return `${chance * 100}%`;
  return chance < 0.001 ? "<0.1%" : chance > 0.999 ? ">99.9%" : `${(chance * 100).toFixed(1)}%`;
}

function tile(cell, letter) {
  const look = data.tiles.key.find(([known]) => known === cell)?.[1] ?? data.tiles.other;
  const face = letter ? [letter, element("small", "", cell)] : [cell];
  return element("span", `tile ${look}`, ...face);
}

function response(node) {
  if (!data.tiles || node.parent === root) {
    return element("bdi", "response plain", node.response || "(empty)");
  }
  const cells = [...node.response];
  const letters = data.tiles.lettered ? [...node.parent.query] : [];
  const tiles = element("span", "response", ...cells.map((cell, at) => tile(cell, letters[at])));
  tiles.dir = /\p{sc=Arabic}|\p{sc=Hebrew}/u.test(node.parent.query) ? "rtl" : "ltr";
  tiles.style.setProperty("--cells", cells.length);
  tiles.setAttribute("role", "img");
  tiles.setAttribute("aria-label", cells.join(" "));
  return tiles;
}

/** How the round stands at a node: won, lost, or so many candidates. */
function standing(node) {
  if (!isEnd(node)) return element("span", "standing", counted(node.rounds.length, "candidate"));
  const { won } = node.rounds[0];
  return element("span", `standing ${won ? "won" : "lost"}`, won ? "✓ won" : "✗ lost");
}

/** A list that starts short, and grows tenfold each time that the reader asks for more. */
function growingList(className, items, draw, atOnce) {
  const list = element("ul", className);
  const more = button("more", () => grow(list.children.length * 10).firstChild.focus());
  function grow(size) {
    const shown = list.children.length;
    for (const item of items.slice(shown, size)) list.append(element("li", "", draw(item)));
    more.textContent = `Show more (${number(items.length - list.children.length)} left)`;
    more.hidden = list.children.length === items.length;
    return list.children[shown];
  }
  grow(atOnce);
  return [list, more];
}

function secretList(listed, node) {
  const chance = (round) =>
    data.weights ? [" ", element("span", "chance", percent(chanceOf(round, node)))] : [];
  const draw = (round) => button("chip", () => go(round.end), word(round.secret), ...chance(round));
  return growingList("words", listed, draw, WORDS_AT_ONCE);
}

// The round so far

/** What led to a node: the query, if one was asked, and the response. */
function turn(node, depth) {
  if (node === start) return ["Start"];
  if (node.parent === root) return [response(node)];
  const asked = element("span", "", element("span", "number", depth), word(node.parent.query));
  return [asked, response(node)];
}

function step(node, depth) {
  const row = button("row", () => go(node), ...turn(node, depth), standing(node));
  if (node === current) row.setAttribute("aria-current", "step");
  return element("li", "", row);
}

function drawPath() {
  const unasked = start === root ? 1 : 0; // Learning the length is no query.
  byId("path").replaceChildren(...pathTo(current).map((node, at) => step(node, at - unasked)));
}

// The position

const named = (ended) =>
  ended.length > 1 ? counted(ended.length, "secret") : word(ended[0].secret);

function verdict(ended) {
  const [{ won, queries: charged, end }] = ended;
  // An imported tree may end a round early, and the referee then charges more than is shown.
  const shown = pathTo(end).filter((node) => node.query).length;
  const how = won ? "won in" : charged > shown ? "lost, and charged" : "lost after";
  return [named(ended), `: ${how} ${queries(charged)}`];
}

function heading(node) {
  if (node === root) return ["How long is the secret?"];
  return isEnd(node) ? verdict(node.rounds) : ["Ask ", word(node.query)];
}

function outlook(node) {
  if (isEnd(node)) return "The round is over.";
  const total = node.rounds.reduce((sum, round) => sum + round.queries, 0);
  const worst = node.rounds.reduce((most, round) => Math.max(most, round.queries), 0);
  const lost = lostIn(node).length;
  const expected = node.rounds.reduce((sum, round) => sum + round.queries * chanceOf(round, node), 0);
  const weighted = data.weights ? `(${expected.toFixed(2)} weighted) ` : "";
  return (
    `Rounds that come this way take ${(total / node.rounds.length).toFixed(2)} queries on average ` +
    `${weighted}and ${worst} at worst${lost ? `, with ${number(lost)} lost` : ""}. ` +
    `${counted(node.children.length, node === root ? "length" : "response")} can follow:`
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
  row.dataset.node = node.id;
  return row;
}

function whatFollows(node) {
  return isEnd(node) ? [named(node.rounds)] : ["ask ", word(node.query)];
}

/** The win first, then the likeliest groups. The lengths keep their order. */
function choicesAt(node) {
  const rank = (child) => (isEnd(child) && child.rounds[0].won ? Infinity : chanceOf(child, node));
  return node === root ? node.children : [...node.children].sort((a, b) => rank(b) - rank(a));
}

function drawPosition(wanted) {
  const choices = choicesAt(current);
  const likeliest = choices.reduce((most, node) => Math.max(most, chanceOf(node, current)), 0);
  const atOnce = Math.max(ROWS_AT_ONCE, choices.indexOf(wanted) + 1);
  byId("heading").replaceChildren(...heading(current));
  byId("outlook").textContent = outlook(current);
  byId("responses").replaceChildren(
    ...growingList("rows", choices, (node) => choice(node, likeliest), atOnce),
  );
  const [summary, list] = byId("candidates").children;
  summary.textContent = `The ${counted(current.rounds.length, "candidate")}`;
  list.replaceChildren(...secretList(current.rounds, current));
  byId("candidates").hidden = current.rounds.length === 1;
}

// Moving about

let current = null;

/** Draw a node. After a step back, returns the row of the response that was left. */
function show(node) {
  const previous = current;
  current = node;
  byId("found").replaceChildren();
  drawPath();
  drawPosition(previous);
  return byId("responses").querySelector(`[data-node="${previous?.id}"]`);
}

/** Show a node, and note it in the address, for the back button and for links. */
function visit(node) {
  const cameFrom = show(node);
  location.hash = `node-${node.id}`;
  return cameFrom;
}

function go(node) {
  (visit(node) ?? byId("heading")).focus();
}

function followAddress() {
  const node = nodes[/^#node-([1-9]\d*)$/.exec(location.hash)?.[1]] ?? start;
  if (node !== current) show(node);
}

function onArrow(event) {
  const rows = [...byId("responses").querySelectorAll("button:not([hidden])")];
  const at = rows.indexOf(event.target);
  const move = {
    ArrowDown: () => rows[at + 1]?.focus(),
    ArrowUp: () => (rows[at - 1] ?? byId("heading")).focus(),
    ArrowRight: () => rows[at]?.click(),
    ArrowLeft: () => current !== start && go(current.parent),
  }[event.key];
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!move || modified || event.target.closest("details")) return;
  event.preventDefault();
  move();
}

// Looking up a word

const folded = (text) => text.trim().toLowerCase().normalize("NFC");

function lookUp() {
  const typed = byId("word").value;
  const round = roundOf.get(typed) ?? rounds.find(({ secret }) => folded(secret) === folded(typed));
  if (round) visit(round.end);
  const missing = `” is not among the ${counted(rounds.length, "secret")}.`;
  const advice = typed.trim() ? ["“", word(typed.trim()), missing] : ["Type a secret first."];
  byId("found").replaceChildren(...(round ? verdict([round]) : advice));
}

function suggest() {
  const typed = folded(byId("word").value);
  const fitting = typed ? rounds.filter(({ secret }) => secret.startsWith(typed)) : [];
  const options = fitting.slice(0, SUGGESTIONS).map(({ secret }) => new Option(secret));
  byId("suggestions").replaceChildren(...options);
}

// There is no form to submit, since a sandboxed frame, as in a notebook, would block that.
byId("look-up").addEventListener("click", lookUp);
byId("word").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing) lookUp();
});
byId("word").addEventListener("input", suggest);
byId("word").placeholder = `such as ${rounds[rounds.length >> 1].secret}`;
byId("position").addEventListener("keydown", onArrow);
window.addEventListener("hashchange", followAddress);

for (const [cell, , meaning] of data.tiles?.key ?? []) {
  byId("key").append(element("li", "", tile(cell), meaning));
}
byId("lost")?.append(...secretList(lostIn(root), root));
byId("tree").hidden = false;
followAddress();
if (current !== start) byId("tree").scrollIntoView();

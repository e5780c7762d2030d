// The tree that `script_data` describes, with each node's rounds.

const data = JSON.parse(document.getElementById("data").textContent);

const newNode = (parent, response, query) => (
  { parent, response, query, children: [], rounds: [], weight: 0 }
);

const nodes = [];
for (const [parent, response, query] of data.nodes) {
  nodes.push(newNode(nodes[parent], response, query));
  nodes[parent]?.children.push(nodes.at(-1));
}
const rounds = data.rounds.map(([secret, queries, won, end], at) => (
  { secret, queries, won, end: nodes[end], weight: data.weights?.[at] ?? 1 }
));
for (const round of [...rounds].sort((a, b) => b.weight - a.weight)) {
  for (let node = round.end; node; node = node.parent) {
    node.rounds.push(round);
    node.weight += round.weight;
  }
}
const root = nodes[0];
const start = root.children.length === 1 ? root.children[0] : root;

const isEnd = (node) => node.children.length === 0;
const isOffList = (node) => node.rounds.length === 0;
const lostIn = (node) => node.rounds.filter((round) => !round.won);
const isWin = (node) => isEnd(node) && !isOffList(node) && node.rounds[0].won;

/** The other child with the same response, if any: an anagram may get that of a win, and not win. */
const twinOf = (node) =>
  node.parent?.children.find((child) => child !== node && child.response === node.response);

/** Where a win's response leads if it did not win. Without tiles, an unlisted secret may give it. */
const notWon = (win) => twinOf(win) ?? (data.tiles ? null : newNode(win.parent, win.response, null));

/** Where a response leads: of twins, to the win. If no secret gives it, to a new node with no rounds. */
const after = (node, response) =>
  node.children.find((child) => child.response === response) ?? newNode(node, response, null);

/** The chance of a child or a round of `node`. Candidates that all weigh nothing are equally likely. */
const chanceOf = (part, node) =>
  node.weight ? part.weight / node.weight : (part.rounds?.length ?? 1) / node.rounds.length;

function pathTo(node) {
  const path = [node];
  while (path[0] !== start) path.unshift(path[0].parent);
  return path;
}

/** The nodes on the way to this one that a query's response leads to. */
const answersTo = (node) => pathTo(node).filter(({ parent }) => parent?.query);

/** Each query on the way to a node, with its response. */
const turnsTo = (node) => answersTo(node).map((at) => [at.parent.query, at.response]);

/** The secret's length, as the response to the root gives it: "5 letters". */
const lengthAt = (node) => (node.parent === root ? parseInt(node.response) : lengthAt(node.parent));

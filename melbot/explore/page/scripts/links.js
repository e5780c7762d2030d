// A link names the turns, so that it means the same round after a refit:
//
//     #start    #trace=YBBBB/foist=BBGBG    #8-letters/violation=vi_la___
//
// A last step tells apart what the turns cannot: a response that a win gets too, and one of several
// secrets that are lost together.
//
//     #lemon=5/not-won    #bear=_ear/dear=_ear/secret:gear
//
// Pages also once linked to a node by its number, as in #node-12.

const NOT_WON = "not-won";
const SECRET = "secret:";

const lengthStep = (opening) => `${lengthAt(opening)}-letters`;

/** The address of a node, or of one `round` that ends there. */
function linkTo(node, round) {
  const length = start === root && node !== root ? [lengthStep(pathTo(node)[1])] : [];
  const turns = turnsTo(node).map((turn) => turn.map(encodeURIComponent).join("="));
  const steps = [...length, ...turns];
  if (twinOf(node) && !isWin(node)) steps.push(NOT_WON);
  if (round && node.rounds.length > 1) steps.push(SECRET + encodeURIComponent(round.secret));
  return `#${steps.join("/") || "start"}`;
}

/** The node that a link leads to, and the `round` if it names one. A bad one leads as far as it can, and has a `fault`. */
function followLink(hash) {
  let node = start;
  try {
    const steps = hash.slice(1).split("/").filter(Boolean);
    const named = steps.at(-1)?.startsWith(SECRET) && !steps.at(-1).includes("=") && steps.pop();
    for (const step of steps) node = followStep(node, step);
    if (!named) return { node };
    return { node, round: roundEnding(node, decodeURIComponent(named.slice(SECRET.length))) };
  } catch (slip) {
    if (!(slip instanceof Slip || slip instanceof URIError)) throw slip;
    return { node, fault: slip instanceof Slip ? slip.message : "It is cut short or garbled." };
  }
}

function followStep(node, step) {
  if (step === "start") return start;
  if (/^node-\d+$/.test(step)) return numberedNode(Number(step.slice("node-".length)));
  if (/^\d+-letters$/.test(step)) return openingFor(step);
  // A round that goes on was not won, whatever its last response looked like.
  if (isWin(node)) node = notWon(node) ?? node;
  if (step === NOT_WON && isWin(node)) throw new Slip("No other secret gives that response.");
  if (step === NOT_WON) return node;
  const [query, text, ...rest] = step.split("=").map(decodeURIComponent);
  if (text === undefined || rest.length) throw new Slip(`“${step}” is not QUERY=RESPONSE.`);
  if (node === root) throw new Slip("It does not give the secret’s length.");
  if (isEnd(node)) throw new Slip(`It goes on with ${query}, but this strategy ends here.`);
  if (folded(query) !== folded(node.query)) {
    throw new Slip(`It asks ${query} where this strategy asks ${node.query}.`);
  }
  return after(node, readResponse(text, node));
}

function roundEnding(node, secret) {
  const round = node.rounds.find((each) => each.secret === secret && each.end === node);
  if (!round) throw new Slip(`The round of ${secret} does not end here.`);
  return round;
}

function numberedNode(id) {
  if (!nodes[id]) throw new Slip(`There is no node ${id}.`);
  return id ? nodes[id] : start;
}

function openingFor(step) {
  const opening = root.children.find((child) => lengthStep(child) === step);
  if (!opening) throw new Slip(`No secret has ${counted(parseInt(step), "letter")}.`);
  return opening;
}

// A link names the turns, so that it means the same round after a refit:
//
//     #start    #trace=YBBBB/foist=BBGBG    #8-letters/violation=vi_la___
//
// Pages also once linked to a node by its number, as in #node-12.

const lengthStep = (opening) => `${lengthAt(opening)}-letters`;

function linkTo(node) {
  if (node === start) return "#start";
  const length = start === root ? [lengthStep(pathTo(node)[1])] : [];
  const turns = turnsTo(node).map((turn) => turn.map(encodeURIComponent).join("="));
  return `#${[...length, ...turns].join("/")}`;
}

/** The node that a link leads to. A bad one leads as far as it can, and has a `fault`. */
function followLink(hash) {
  let node = start;
  try {
    for (const step of hash.slice(1).split("/").filter(Boolean)) node = followStep(node, step);
    return { node };
  } catch (slip) {
    if (!(slip instanceof Slip || slip instanceof URIError)) throw slip;
    return { node, fault: slip instanceof Slip ? slip.message : "It is cut short or garbled." };
  }
}

function followStep(node, step) {
  if (step === "start") return start;
  if (/^node-\d+$/.test(step)) return numberedNode(Number(step.slice("node-".length)));
  if (/^\d+-letters$/.test(step)) return openingFor(step);
  const [query, text, ...rest] = step.split("=").map(decodeURIComponent);
  if (text === undefined || rest.length) throw new Slip(`“${step}” is not QUERY=RESPONSE.`);
  if (node === root) throw new Slip("It does not give the secret’s length.");
  if (isEnd(node)) throw new Slip(`It goes on with ${query}, but this strategy ends here.`);
  if (folded(query) !== folded(node.query)) {
    throw new Slip(`It asks ${query} where this strategy asks ${node.query}.`);
  }
  return after(node, readResponse(text, node));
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

// Moving about the tree: by taps, by keys and by the address.

const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PX = 32;

let current = null;
/** The round that the reader chose by its secret, which ends at the current node. */
let chosen = null;

/** Draws a node. If `left` is one of its responses, returns the row of that. */
function show(node, { left, round } = {}) {
  current = node;
  chosen = round;
  byId("found").replaceChildren();
  byId("bad-link").replaceChildren();
  const ended = round ? [round] : node.rounds;
  drawPath(node, ended);
  drawPosition(node, ended);
  drawEntry(node);
  drawAssist(node);
  return drawChoices(node, left);
}

/** Shows a node, and notes it in the address, for the back button and for links. */
function visit(node, how) {
  const row = show(node, how);
  location.hash = linkTo(node, chosen);
  return row;
}

/** Brings the query into view, and makes the arrow keys work from there. */
function attend() {
  byId("heading").focus({ preventScroll: true });
  byId("turn").scrollIntoView({ block: "nearest" });
}

function go(node) {
  visit(node);
  attend();
}

/** Brings as much of the path into view as fits, but its title before all. */
function attendToPath() {
  byId("heading").focus({ preventScroll: true });
  byId("path").scrollIntoView({ block: "nearest" });
  byId("path-title").scrollIntoView({ block: "nearest" });
}

function goToRound(round) {
  visit(round.end, { round });
  attendToPath();
}

/** Goes back a step, to the row of the response that is taken back. */
function retrace() {
  if (current === start) return;
  const row = visit(current.parent, { left: current });
  attend();
  row?.focus();
}

function followAddress() {
  // The address may also name a part of the page, or nothing: the browser scrolls for those.
  const elsewhere = !location.hash || byId(location.hash.slice(1));
  const { node, round, fault } = elsewhere ? { node: start } : followLink(location.hash);
  const opening = current === null;
  show(node, { round });
  if (fault) {
    const shown = node === start ? "This is the start." : "This is as far as it leads.";
    byId("bad-link").append(`The link does not fit this page. ${fault} ${shown}`);
  }
  if (elsewhere) {
    if (!opening) byId("heading").focus({ preventScroll: true });
  } else {
    if (opening) byId("tree").scrollIntoView();
    if (round) attendToPath();
    else attend();
  }
}

function onAddressChange() {
  const drawn = location.hash === linkTo(current, chosen) && !byId("bad-link").hasChildNodes();
  if (!drawn) followAddress();
}

function onArrow(event) {
  const rows = [...byId("responses").querySelectorAll("button:not([hidden])")];
  const at = rows.indexOf(event.target);
  const upAndDown = {
    ArrowDown: () => rows[at + 1]?.focus(),
    ArrowUp: () => (rows[at - 1] ?? byId("heading")).focus(),
  };
  const sideways = { ArrowRight: () => rows[at]?.click(), ArrowLeft: retrace };
  const move = { ...upAndDown, ...(event.target.closest("#entry") ? {} : sideways) }[event.key];
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!move || modified || event.isComposing || event.target.closest("details")) return;
  event.preventDefault();
  move();
}

/** The last click that may have put something else under the finger. Tiles stay where they are. */
let lastTap = null;

/** Drops the second half of a double tap. It goes by time and place, as not every phone counts. */
function dropSecondTap(event) {
  if (!event.detail) return; // A key made this click.
  const isSecond =
    lastTap &&
    event.timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS &&
    Math.hypot(event.clientX - lastTap.clientX, event.clientY - lastTap.clientY) < DOUBLE_TAP_PX;
  if (isSecond) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.type === "click") {
    lastTap = event.target.closest("a, button:not(.tap)") ? event : null;
  }
}

// The small pieces that the page is made of. Text enters it through text nodes alone.

const WORDS_AT_ONCE = 60;

const byId = (id) => document.getElementById(id);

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

/** There is no form to submit, since a sandboxed frame, as in a notebook, would block that. */
function onEnter(field, submit) {
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing) submit();
  });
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
  const face = letter ? [letter, element("small", "", cell)] : [cell];
  return element("span", `tile ${lookOf(cell)}`, ...face);
}

/** Tiles side by side, in the direction in which the query is read. */
function tileRow(query, tiles) {
  const row = element("span", "response", ...tiles);
  row.dir = /\p{sc=Arabic}|\p{sc=Hebrew}/u.test(query) ? "rtl" : "ltr";
  row.style.setProperty("--cells", tiles.length);
  return row;
}

function response(node) {
  if (!data.tiles || node.parent === root) {
    return element("bdi", "response plain", node.response || "(empty)");
  }
  const cells = lettersOf(node.response);
  const letters = data.tiles.lettered ? lettersOf(node.parent.query) : [];
  const row = tileRow(node.parent.query, cells.map((cell, at) => tile(cell, letters[at])));
  row.setAttribute("role", "img");
  row.setAttribute("aria-label", cells.join(" "));
  return row;
}

/** For each "Show more" button, a function that adds the rest of its list, and returns that. */
const completions = new WeakMap();

/** A list that starts short, and grows tenfold each time that the reader asks for more. */
function growingList(className, items, draw, atOnce) {
  const list = element("ul", className);
  const more = button("more", () => grow(list.children.length * 10)[0].firstChild.focus());
  const extend = (size) =>
    items.slice(list.children.length, size).map((item) => list.appendChild(element("li", "", draw(item))));
  function grow(size) {
    const added = extend(size);
    more.textContent = `Show more (${number(items.length - list.children.length)} left)`;
    more.hidden = list.children.length === items.length;
    return added;
  }
  completions.set(more, () => extend(items.length));
  grow(atOnce);
  return [list, more];
}

/** Paper has no "Show more", so the lists are whole for as long as the page is being printed. */
function printWholeLists() {
  const buttons = [...document.querySelectorAll(".more")];
  const open = buttons.filter((more) => !more.closest("details:not([open])"));
  const added = open.flatMap((more) => completions.get(more)());
  window.addEventListener("afterprint", () => added.forEach((item) => item.remove()), { once: true });
}

function secretList(listed, node) {
  const chance = (round) =>
    data.weights ? [" ", element("span", "chance", percent(chanceOf(round, node)))] : [];
  const draw = (round) => button("chip", () => goToRound(round), word(round.secret), ...chance(round));
  return growingList("words", listed, draw, WORDS_AT_ONCE);
}

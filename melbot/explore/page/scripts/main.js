// Joins the page's controls to what they do, and opens it at its address.

const onClick = (id, act) => byId(id).addEventListener("click", act);

for (const link of document.querySelectorAll(".into-tree")) {
  link.addEventListener("click", (event) => {
    event.preventDefault(); // In a frame, the link would load the page around it.
    byId("tree").scrollIntoView();
    go(followLink(link.getAttribute("href")).node);
  });
}
onClick("look-up", lookUp);
onClick("submit", submitTiles);
onClick("back", () => go(current.parent));
onClick("revise", () => go(contradiction(current).earlier.parent));
onClick("again", () => go(start));
onClick("copy", copyCommand);
onEnter(byId("word"), lookUp);
onEnter(byId("typed"), submitTyped);
byId("word").addEventListener("input", suggest);
byId("typed").addEventListener("input", onTyping);
byId("position").addEventListener("keydown", onArrow);
window.addEventListener("mousedown", dropSecondTap, { capture: true });
window.addEventListener("click", dropSecondTap, { capture: true });
window.addEventListener("hashchange", onAddressChange);
window.addEventListener("beforeprint", printWholeLists);

byId("word").placeholder = `such as ${rounds[rounds.length >> 1].secret}`;
for (const [cell, , meaning] of data.tiles?.key ?? []) {
  byId("key").append(element("li", "", tile(cell), meaning));
}
byId("lost")?.append(...secretList(lostIn(root), root));
byId("tree").hidden = false;
followAddress();

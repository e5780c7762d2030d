"use strict";
// A heading sorts the ranking by its cells' keys. Cells without one stay last, either way.

const table = document.getElementById("ranking");
const headings = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const byText = new Intl.Collator(undefined, { numeric: true }).compare;
const byNumber = (a, b) => Number(a) - Number(b);

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = heading.classList.contains("text") ? byText : byNumber;
  const key = (row) => row.cells[heading.cellIndex].dataset.key;
  const keyed = rows.filter(key).sort((a, b) => sign * compare(key(a), key(b)));
  table.tBodies[0].append(...keyed, ...rows.filter((row) => !key(row)));
}

for (const heading of headings) heading.addEventListener("click", () => sortBy(heading));

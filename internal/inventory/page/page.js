"use strict";

const byId = (id) => document.getElementById(id);
const table = byId("sites");
const worstFirst = [...table.tBodies];
const overview = (site) => site.rows[0];
const details = (site) => site.rows[1];

function setOpen(site, open) {
  details(site).hidden = !open;
  overview(site).querySelector("button").ariaExpanded = open;
}

function filter() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  for (const site of worstFirst) {
    const text = overview(site).textContent.toLowerCase();
    site.hidden =
      !words.every((word) => text.includes(word)) ||
      (byId("faulty").checked && !site.matches(".faulty")) ||
      (byId("remote").checked && site.matches(".local"));
  }
  const shown = worstFirst.filter((site) => !site.hidden).length;
  byId("shown").value = `${shown} of ${worstFirst.length} shown`;
}

// A column of numbers starts with the highest, one of text with the first.
// A second click reverses it, and a third goes back to worst first.
function sort(header) {
  const cell = (site) => overview(site).cells[header.cellIndex];
  const numeric = "key" in cell(worstFirst[0]).dataset;
  const cycle = numeric ? ["descending", "ascending", null] : ["ascending", "descending", null];
  const order = cycle[(cycle.indexOf(header.ariaSort) + 1) % cycle.length];
  for (const other of header.parentElement.cells) {
    other.ariaSort = other === header ? order : null;
  }
  const collator = new Intl.Collator("en", { numeric: true });
  const compare = numeric
    ? (a, b) => a.dataset.key - b.dataset.key
    : (a, b) => collator.compare(a.textContent, b.textContent);
  const sign = { ascending: 1, descending: -1 }[order] ?? 0;
  table.append(...worstFirst.toSorted((a, b) => sign * compare(cell(a), cell(b))));
}

// A link leads to its site even when a filter hides that.
function reveal(link) {
  const site = byId(link.hash.slice(1));
  if (site.hidden) {
    byId("filter").value = "";
    byId("faulty").checked = byId("remote").checked = false;
    filter();
  }
  setOpen(site, true);
}

for (const header of table.tHead.rows[0].cells) {
  header.addEventListener("click", () => sort(header));
}
for (const site of worstFirst) {
  overview(site).addEventListener("click", () => {
    if (getSelection().isCollapsed) setOpen(site, details(site).hidden);
  });
}
for (const link of document.querySelectorAll(".tree a, #destinations a")) {
  link.addEventListener("click", () => reveal(link));
}
for (const id of ["filter", "faulty", "remote"]) {
  byId(id).addEventListener("input", filter);
}
byId("expand").addEventListener("click", () => worstFirst.forEach((site) => setOpen(site, true)));
byId("collapse").addEventListener("click", () => worstFirst.forEach((site) => setOpen(site, false)));
filter();

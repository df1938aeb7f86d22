// "See the Python" and the section `code`. Each is filled when it is first unfolded. See docs/cells.md.

import { all, element, fetched, fillBy, manifest } from "../dom.js";
import * as offline from "../offline.js";
import { onClear } from "../runs.js";
import { Cell, cells, stopAll } from "./cells-cell.js";
import * as saved from "./class-answers.js";

const FREE = /^code\.cell-(\d{1,3})$/;
let templates;
let createEditor;
let attempts = 0;

async function copyOf(name) {
  if (!templates) {
    // The build made this markup, and it holds no text of a user's.
    const markup = await (await fetched(`${manifest.cells}cells.html`)).text();
    const loaded = element("div", { innerHTML: markup.replaceAll('href="./', `href="${manifest.cells}`) });
    document.head.append(loaded.querySelector("style"));
    templates = loaded;
  }
  return copy(name);
}

const copy = (name) => templates.querySelector(`template[data-name="${name}"]`).content.cloneNode(true);

async function loadEditor() {
  // Browsers remember a failed import, so each new attempt has its own address.
  createEditor ??= (await import(new URL(`${manifest.cells}editor.js#${attempts++}`, location.href))).createEditor;
  offline.saveCells();
}

async function showStep(holder) {
  holder.replaceChildren(await copyOf(holder.dataset.cells));
  const place = holder.querySelector(".listing");
  place.querySelector("button").onclick = () => fillBy(place, async () => {
    await loadEditor();
    place.replaceChildren(copy(`edit-${holder.dataset.cells}`));
    new Cell(place.querySelector(".cell"), createEditor).editor.focus();
    saved.showSaving();
  });
}

function addCell(number) {
  const box = copy("cell").firstElementChild;
  box.dataset.name = `cell-${number}`;
  box.ariaLabel = `Python: cell ${number}`;
  document.getElementById("code-add").before(box);
  return new Cell(box, createEditor);
}

const numbers = (names) => [...names].map((name) => Number(FREE.exec(name)?.[1])).filter(Boolean);

/** Every kept cell has a place, once the section is there. */
function addKeptCells() {
  if (!document.getElementById("code-add")) return;
  for (const number of numbers(saved.answers.keys()).sort((a, b) => a - b)) {
    if (!cells.has(`code.cell-${number}`)) addCell(number);
  }
}

async function showSection(holder) {
  const [markup] = await Promise.all([copyOf("code"), loadEditor()]);
  holder.replaceChildren(markup);
  for (const box of all(".cell", holder)) new Cell(box, createEditor);
  addKeptCells();
  saved.showSaving();
  document.getElementById("code-add").onclick = () => addCell(Math.max(...numbers(cells.keys())) + 1).editor.focus();
}

for (const holder of all("[data-cells]")) {
  const fold = holder.closest("details");
  const show = holder.dataset.cells === "code" ? showSection : showStep;
  const open = () => fold.open && !holder.hasChildNodes() && fillBy(holder, () => show(holder));
  fold.addEventListener("toggle", open);
  open();
}
saved.follow((name) => (cells.has(name) ? cells.get(name).restart() : addKeptCells()));
onClear(() => {
  stopAll("");
  for (const [name, cell] of cells) {
    cell.restart();
    if (cell.box.dataset.code) continue;
    cell.editor.destroy();
    cell.box.remove();
    cells.delete(name);
  }
  for (const fold of all("#code .exercise details")) fold.open = false;
});

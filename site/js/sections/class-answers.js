// The reader's answers: kept as they are typed, downloaded, and cleared. Only what is typed is ever stored.

import { all, isShown } from "../dom.js";
import { csv, save } from "../download.js";
import * as store from "./class-store.js";

const SAVED = "Your answers are saved in this browser as you type, and sent nowhere.";
const UNSAVED = "This browser cannot save your answers. Everything else works, so download them before you leave.";
const OTHERS = " It also holds answers in a format that this page does not know. They are left as they are.";

const part = (name) => document.getElementById(`class-${name}`);
const nameOf = (field) => `${field.form.dataset.exercise}.${field.name}`;
const fields = new Map();
const unsaved = new Set();

/** A node's text in the current level's wording, even where the exercise is hidden. */
function words(node) {
  const pieces = [...node.childNodes].filter((piece) => !piece.dataset || getComputedStyle(piece).display !== "none");
  return pieces.map((piece) => piece.textContent).join("");
}

function showSaving(works) {
  const text = (works ? SAVED : UNSAVED) + (store.holdsOtherFormats() ? OTHERS : "");
  if (part("saving").textContent !== text) part("saving").textContent = text;
  part("saving").toggleAttribute("data-failed", !works);
}

/** After a failure, each change tries again with every answer that was missed. */
function keep({ target }) {
  if (!target.form) return;
  unsaved.add(nameOf(target));
  for (const name of unsaved) if (store.save(name, fields.get(name).value)) unsaved.delete(name);
  showSaving(!unsaved.size);
  part("done").textContent = "";
}

function fill(name, text) {
  const field = fields.get(name);
  if (!field) return;
  field.value = text;
  field.dispatchEvent(new Event("filled", { bubbles: true }));
}

function row(field) {
  const answer = field.value && field.options ? field.selectedOptions[0].text : field.value;
  const verdict = field.closest(".question")?.querySelector(".verdict").textContent ?? "";
  const [number, title] = all("h3 > span", field.form).map(words);
  return [`${number}. ${title}`, words(field.labels[0]), answer, verdict];
}

function download() {
  const rows = [...fields.values()].filter((field) => field.value || isShown(field)).map(row);
  // Answers to exercises that a later edit of the site has removed.
  const orphans = [...store.saved()].filter(([name]) => !fields.has(name)).map(([name, text]) => ["", name, text, ""]);
  save("answers.csv", csv([["Exercise", "Question", "Answer", "Check"], ...rows, ...orphans]), "text/csv");
}

function askFirst(asking) {
  part("sure").hidden = !asking;
  part("clear").ariaExpanded = asking;
  part(asking ? "keep" : "clear").focus();
}

function clear() {
  for (const name of store.saved().keys()) store.save(name, "");
  for (const name of fields.keys()) fill(name, "");
  for (const fold of all(".exercise details")) fold.open = false;
  unsaved.clear();
  askFirst(false);
  showSaving(store.canSave());
  part("done").textContent = "Your answers are cleared.";
}

export function start(holder) {
  for (const field of all(".exercise [name]", holder)) fields.set(nameOf(field), field);
  for (const [name, text] of store.saved()) fill(name, text);
  store.follow(fill);
  showSaving(store.canSave());
  holder.addEventListener("input", keep);
  part("download").addEventListener("click", download);
  part("clear").addEventListener("click", () => askFirst(true));
  part("keep").addEventListener("click", () => askFirst(false));
  part("wipe").addEventListener("click", clear);
}

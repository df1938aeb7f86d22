// The reader's answers: kept as they are typed, and cleared. Only what is typed is ever stored.

import { clearEverywhere, clearHere, onClear } from "../runs.js";
import * as store from "./class-store.js";

const SAVED =
  "Your answers are saved in this browser as you type, and sent nowhere. A browser can lose them: private " +
  "windows do on closing, and Safari after seven days away. A download keeps them safe.";
const UNSAVED = "This browser cannot save your answers. Everything else works, so download them before you leave.";
const OTHERS = " It also holds answers in a format that this page does not know. They are left as they are.";

/** The text of each answer, by name, such as "gap.bars". */
export const answers = store.saved();
const unsaved = new Set();
const listeners = [];

/** `listener(name)` hears of a change that was not typed into the answer's own box. */
export const follow = (listener) => listeners.push(listener);

export function showSaving(works = !unsaved.size && store.canSave()) {
  const text = (works ? SAVED : UNSAVED) + (store.holdsOtherFormats() ? OTHERS : "");
  for (const line of document.querySelectorAll(".saving")) {
    if (line.textContent !== text) line.textContent = text;
    line.toggleAttribute("data-failed", !works);
  }
}

const hold = (name, text) => (text ? answers.set(name, text) : answers.delete(name));

/** After a failure, each change tries again with every answer that was missed. */
export function keep(name, text) {
  hold(name, text);
  unsaved.add(name);
  for (const missed of unsaved) if (store.save(missed, answers.get(missed))) unsaved.delete(missed);
  store.askToLast();
  showSaving(!unsaved.size);
}

function arrive(name, text) {
  if (text === (answers.get(name) ?? "")) return;
  hold(name, text);
  for (const listener of listeners) listener(name);
}

/** Take an answer from a file. */
export function adopt(name, text) {
  arrive(name, text);
  keep(name, text);
}

export function clear() {
  for (const name of store.saved().keys()) store.save(name, "");
  clearEverywhere();
}

/** A page that Back brings out of memory has missed every change since it was left. */
function readAgain() {
  const saved = store.saved();
  if ([...answers.keys()].some((name) => !saved.has(name) && !unsaved.has(name))) clearHere();
  for (const [name, text] of saved) if (!unsaved.has(name)) arrive(name, text);
}

onClear(() => {
  answers.clear();
  unsaved.clear();
});
store.follow(arrive);
addEventListener("pageshow", readAgain);

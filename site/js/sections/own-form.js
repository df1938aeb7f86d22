// The preview of a file and the choices about it. Controls hold positions; the file's words go in as text.

import { all, element } from "../dom.js";
import { showTable } from "../figure.js";

const part = (name) => document.getElementById(`own-${name}`);
const ROLES = { outcome: "yes", private: "group" };
let columns = [];
/** By position: false for a column that the reader unticked, true for one that they put back. */
const wishes = new Map();

const picker = (role) => part(`${role}-column`);
const columnOf = (role) => columns[picker(role).value];
const hasRole = (column) => Object.keys(ROLES).some((role) => columnOf(role) === column);
const numbers = () => columns.filter(({ kind, unusable }) => kind === "number" && !unusable);
const boxes = (holder) => all("[type=checkbox]", holder);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function tick(text, checked, ...remarks) {
  const box = element("input", { type: "checkbox", autocomplete: "off", checked });
  return element("label", {}, box, element("span", {}, text), ...remarks);
}

/** Offer the values of the role's column or, where it has many numbers, a cut. */
function showRole(role) {
  const column = columnOf(role);
  const [values, cut] = all(".values, .cut", part(role));
  values.hidden = !column?.values.length;
  cut.hidden = !column || !values.hidden;
  const ticks = (column?.values ?? []).map(({ value, count }) =>
    tick(value, column.default.includes(value), element("small", {}, counted(count, "row"))),
  );
  values.querySelector(".ticks").replaceChildren(...ticks);
  const range = column?.range;
  cut.querySelector("input").value = range?.middle ?? "";
  cut.querySelector("p").textContent = range ? `It runs from ${range.low} to ${range.high}.` : "";
}

/** Tick the columns in use. `dropped` names those that Python left out, once it has said. */
export function showColumns(dropped) {
  const out = new Set(dropped);
  boxes(part("columns")).forEach((box, index) => {
    const column = columns[index];
    box.parentElement.hidden = hasRole(column);
    box.disabled = Boolean(column.unusable);
    box.checked = dropped ? !out.has(column.name) : (wishes.get(index) ?? !(box.disabled || column.identifier));
  });
  const codes = boxes(part("categories"));
  numbers().forEach((column, index) => (codes[index].parentElement.hidden = hasRole(column)));
  part("categories").hidden = numbers().every(hasRole);
}

function showRolesInPreview() {
  for (const role of Object.keys(ROLES)) {
    for (const cell of all(`.${role}`, part("preview"))) cell.classList.remove(role);
    if (!columnOf(role)) continue;
    for (const row of part("preview").rows) row.cells[Number(picker(role).value) + 1].classList.add(role);
  }
}

/** `preset` may name the outcome and the private column. */
export function show(sheet, preset = {}) {
  columns = sheet.columns;
  wishes.clear();
  const size = `${counted(sheet.rows, "row")}, ${counted(columns.length, "column")}`;
  part("form").querySelector("h3").textContent = `${sheet.name}: ${size}`;
  showTable(part("preview"), [
    ["Row", ...columns.map(({ name }) => name)],
    ["read as", ...columns.map(({ kind }) => kind)],
    ...sheet.preview.map(({ row, cells }) => [String(row), ...cells]),
  ]);
  part("sheets").hidden = sheet.sheets.length < 2;
  part("sheet").replaceChildren(...sheet.sheets.map((name, index) => new Option(name, index, false, name === sheet.sheet)));
  for (const role of Object.keys(ROLES)) {
    const options = columns.map(({ name }, index) => new Option(name, index, false, name === preset[role]));
    picker(role).replaceChildren(new Option("Choose…", ""), ...options);
    showRole(role);
  }
  part("columns").querySelector(".ticks").replaceChildren(...columns.map(({ name }) => tick(name, true)));
  const codes = numbers().map(({ name }) => tick(name, false));
  // Each column has a tick above too, so a screen reader is told which this is.
  for (const label of codes) label.control.ariaLabel = `${label.textContent} as categories`;
  part("categories").querySelector(".ticks").replaceChildren(...codes);
  showColumns();
  showRolesInPreview();
  part("form").hidden = false;
}

/** Take every word of the file off the form. */
export function clear() {
  show({ name: "", rows: 0, columns: [], preview: [], sheets: [] });
  part("form").hidden = true;
}

/** The names of the chosen columns, as `show` takes them. */
export const roles = () => Object.fromEntries(Object.keys(ROLES).map((role) => [role, columnOf(role)?.name]));

/** The fields of Python's `Choices`, or a sentence that says what is still to choose. */
export function choices() {
  if (!columnOf("outcome") || !columnOf("private")) return "Choose the outcome column and the private column.";
  const made = { offices: Number(part("offices").value) };
  for (const [role, prefix] of Object.entries(ROLES)) {
    const { name, values, distinct } = columnOf(role);
    made[role] = name;
    if (distinct < 2) continue; // Python says why it cannot be used.
    if (values.length) {
      const ticked = boxes(part(role));
      made[`${prefix}_values`] = values.filter((_, index) => ticked[index].checked).map(({ value }) => value);
      // With no values, Python would take a yes/no column's yes, which is not what the form shows.
      if (!made[`${prefix}_values`].length) return `Tick the ${part(role).querySelector("legend").textContent.toLowerCase()}.`;
    } else {
      const side = part(role).querySelector(".cut select")?.value ?? "at_least";
      made[`${prefix}_${side}`] = part(`${role}-cut`).value;
    }
  }
  const wished = (wish) => columns.filter((_, index) => wishes.get(index) === wish).map(({ name }) => name);
  const codes = boxes(part("categories"));
  const categories = numbers().filter((column, index) => codes[index].checked && !hasRole(column)).map(({ name }) => name);
  return { ...made, leave_out: wished(false), keep: wished(true), categories };
}

export function start(changed) {
  part("choices").addEventListener("change", ({ target }) => {
    const role = Object.keys(ROLES).find((name) => target === picker(name));
    const index = boxes(part("columns")).indexOf(target);
    if (index >= 0 && !wishes.delete(index)) wishes.set(index, target.checked);
    if (role) {
      // A column that was put back for one private column may give the next one away.
      for (const [place, wish] of wishes) if (wish) wishes.delete(place);
      showRole(role);
      showColumns();
      showRolesInPreview();
    }
    changed();
  });
}

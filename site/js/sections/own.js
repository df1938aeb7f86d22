// From a reader's file to its first result. The file goes to Python's worker, and nowhere else.

import { demos } from "../demo.js";
import { all, element, fetched, manifest, worded } from "../dom.js";
import { csv, save } from "../download.js";
import * as python from "../python.js";
import * as settings from "../settings.js";
import { enter, starting, Task } from "../task.js";
import * as form from "./own-form.js";
import * as saving from "./own-saving.js";

const part = (name) => document.getElementById(`own-${name}`);
const section = document.getElementById("own");
const result = demos.get("own.train");
const EXAMPLE = { name: "Made-up sports club", preset: { outcome: "renewed", private: "student" } };
const BLANKS = ["blank", "not_blank"];
const ANSWERS = {
  sheet: (name) => `Read the sheet “${name}”`,
  header_row: (row) => `Row ${row} holds the names`,
  decimal: (mark) => `The decimal mark is a ${mark}`,
  dates: (order) => `Dates are ${order}`,
};

/** The file on the form, { file, preset, options, number, sheet }, and the one that was opened last. */
let shown, latest;
let count = 0;
const [working, checking] = [new Task(), new Task()];
/** The step that `working` is for. */
let busy;

function cancel(text) {
  if (working.running) enter(busy, "idle", text);
  working.stop();
}

/** One thing at a time, with progress and Cancel. Gives its values, or nothing if it did not finish. */
async function attempt(step, text, work) {
  cancel("");
  checking.stop();
  const bar = (busy = step).querySelector("progress");
  bar.removeAttribute("value");
  enter(step, "running", starting(text));
  const start = performance.now();
  const { values, problem, stopped } = await working.run(async (signal) => {
    await python.whenReady();
    signal.throwIfAborted();
    enter(step, "running", text);
    return work({ signal, onUpdate: ({ progress }) => progress && (bar.value = progress) });
  });
  if (values) performance.measure(`dicpf:${step.id}`, { start });
  if (!stopped) enter(step, problem ? "error" : "idle", problem);
  if (!working.running && part("check").ariaBusy === "true") check();
  return values;
}

async function contents(file) {
  if (file.size > manifest.own.largest) throw python.refusal(manifest.own["too-large"]);
  const buffer = await file.arrayBuffer().catch(() => {
    throw python.refusal("That could not be read. It may be a folder, or have changed. Choose the file again.");
  });
  return new Uint8Array(buffer);
}

async function example() {
  const response = await fetched(manifest.own.example).catch(() => {
    throw python.refusal("The example could not be downloaded. Check your connection, and try again.");
  });
  return new File([await response.blob()], EXAMPLE.name);
}

/** `source` is { file, options, preset }, with no file for the example. The form changes only if it can be read. */
async function open(source) {
  const { options = {}, preset } = (latest = source);
  part("no-header").checked = Boolean(options.no_header);
  const number = ++count;
  part("answers").replaceChildren();
  const read = await attempt(part("opening"), "Reading…", async (watch) => {
    const file = source.file ?? (await example());
    const bytes = await contents(file);
    const isZip = String.fromCharCode(...bytes.subarray(0, 2)) === "PK";
    await Promise.all([python.install(manifest.own.reader), isZip && python.install(manifest.own.workbooks)]);
    const own = { name: file.name, options, number, sheet: shown?.number };
    return python.run("own_file.read", { own }, { bytes, ...watch });
  });
  if (shown?.sheet.sheet) part("sheet").value = shown.sheet.sheets.indexOf(shown.sheet.sheet);
  if (read?.question) return ask(read, source);
  if (!read) return;
  shown = { ...source, options, number, sheet: read.sheet };
  part("made-up").hidden = Boolean(source.file);
  for (const name of BLANKS) part(name).value = options[name]?.join("; ") ?? "";
  form.show(read.sheet, preset);
  saving.show(read.sheet.name);
  enter(part("learning"), "idle");
  part("form").querySelector("h3").focus();
  check();
}

const openFile = (file) => open({ file, options: part("no-header").checked ? { no_header: true } : {} });
const reopen = ({ file, options }, changes) => open({ file, options: { ...options, ...changes }, preset: form.roles() });

function ask({ question, option, answers }, source) {
  enter(part("opening"), "error", question);
  const buttons = answers.map((answer) => {
    const onclick = () => open({ ...source, options: { ...source.options, [option]: answer } });
    return element("button", { onclick }, ANSWERS[option](answer));
  });
  if (option === "header_row") buttons.unshift(element("button", { onclick: () => part("no-header").click() }, "The file has no header"));
  part("answers").replaceChildren(...buttons);
  buttons[0].focus();
}

function showCheck(summary, notes) {
  const items = notes.map(({ text, in_full: whole }) => {
    const more = whole ? element("details", {}, element("summary", {}, "List them all"), whole) : "";
    return element("li", {}, text, more);
  });
  part("check").querySelector("p").replaceChildren(...worded(summary));
  part("check").querySelector("ul").replaceChildren(...items);
  part("check").ariaBusy = false;
}

/** Say what the choices would give, and all that would be left out, before any time goes into learning. */
async function check() {
  checking.stop();
  const choices = form.choices();
  if (typeof choices === "string") return showCheck(choices, shown.sheet.notes);
  part("check").ariaBusy = true;
  const own = { sheet: shown.number, choices };
  const { values, problem } = await checking.run((signal) => python.run("own_file.check", { own }, { signal }));
  if (problem) showCheck(problem, shown.sheet.notes);
  if (!values) return;
  form.showColumns(values.dropped);
  showCheck(values.summary, values.notes);
}

async function learn() {
  if (part("learning").dataset.state === "running") return;
  const choices = form.choices();
  if (typeof choices === "string") return enter(part("learning"), "error", choices);
  const own = { sheet: shown.number, options: shown.options, choices, number: ++count };
  const learned = await attempt(part("learning"), "Learning, one round after another…", (watch) =>
    python.run("own.learn", { own }, watch),
  );
  if (!learned || !(await python.useOwn(own.number))) return;
  settings.set("strictness", learned.opening);
  part("loosened").hidden = !learned.loosened;
  if (document.activeElement === part("learn")) {
    part("result").querySelector("h3").focus({ preventScroll: true });
    part("result").scrollIntoView();
  }
  result.run();
}

function choicesChanged() {
  if (part("saving").dataset.state === "running") cancel("A choice changed, so nothing was saved.");
  saving.show(shown.sheet.name);
  if (part("learning").dataset.state === "running") cancel("A choice changed, so the learning was stopped.");
  else if (python.hasOwn()) enter(part("learning"), "idle", "Press the button to use these choices.");
  else enter(part("learning"), "idle");
  check();
}

/** A record as rows of a name and a value. */
function flattened(value, name = "") {
  if (value === null || typeof value !== "object") return [[name, String(value ?? "")]];
  return Object.entries(value).flatMap(([key, item]) => {
    if (Array.isArray(value)) return flattened(item, `${name} ${Number(key) + 1}`);
    return flattened(item, `${name} ${key}`.trim());
  });
}

function download({ target: { value: format } }) {
  const record = result.result?.values.record;
  if (!record || result.stale) return result.say("Train first: there is no result for these settings yet.");
  if (format === "json") save("results.json", JSON.stringify(record, null, 2), "application/json");
  else save("results.csv", csv([["name", "value"], ...flattened(record)]), "text/csv");
}

function forget() {
  cancel("");
  checking.stop();
  latest = undefined;
  if (!shown) return enter(part("opening"), "idle");
  shown = undefined;
  showCheck("", []);
  form.clear();
  saving.show();
  part("answers").replaceChildren();
  enter(part("opening"), "error", python.FILE_LOST);
}

function drag(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  // Left to the browser, a dropped file would take the page's place.
  event.preventDefault();
  section.toggleAttribute("data-dragging", event.type === "dragover");
  if (event.type !== "drop") return;
  const [file, another] = event.dataTransfer.files;
  if (another) enter(part("opening"), "error", "Drop one file at a time.");
  else if (file) openFile(file);
}

form.start(choicesChanged);
saving.start(() => {
  const choices = form.choices();
  return typeof choices === "string" ? choices : { sheet: shown.number, choices };
}, attempt);
for (const type of ["dragover", "dragleave", "drop"]) section.addEventListener(type, drag);
part("file").addEventListener("change", ({ target }) => {
  const [file] = target.files;
  // Browsers save a control's file with the tab's history, and ignore the same file chosen twice.
  target.value = "";
  if (file) openFile(file);
});
part("example").addEventListener("click", () => open({ preset: EXAMPLE.preset }));
part("sheet").addEventListener("change", ({ target }) => {
  open({ file: shown.file, options: { sheet: shown.sheet.sheets[target.value], no_header: shown.options.no_header } });
});
part("no-header").addEventListener("change", ({ target }) => {
  if (latest?.file) reopen(latest, { no_header: target.checked, header_row: undefined });
});
for (const name of BLANKS) {
  const listed = () => part(name).value.split(";").map((text) => text.trim()).filter(Boolean);
  part(name).addEventListener("change", () => reopen(shown, { [name]: listed() }));
}
part("learn").addEventListener("click", learn);
for (const button of all(".stop", section)) button.addEventListener("click", () => cancel("Cancelled."));
for (const button of all(".downloads button", section)) button.addEventListener("click", download);
python.events.addEventListener("restart", forget);
part("file").disabled = part("example").disabled = false;

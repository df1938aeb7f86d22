// Python's life on the page: starting it, trying again, and keeping the chosen table open in it.

import { all, embedded, manifest, notify, root, unzipped } from "./dom.js";
import { createEngine } from "./engine.js";
import * as filter from "./filter.js";
import * as settings from "./settings.js";

/** The settings that choose a study: a table, its dictionaries, and which of the reader's files "own" means. */
export const STUDY = ["table", "rounds", "file"];
/** "study" after a switch to another; "restart" when its memory is lost. */
export const events = new EventTarget();
export let engine;

const loaded = new Set();
let opening;
let shown;
let built;
/** The words and numbers that prose takes from each table. */
const facts = embedded("facts");
const ownOption = new Option("Your file", "own");

export const chosen = () => JSON.stringify(STUDY.map(settings.get));
/** The settings that choose a study, which is by default the one on show. */
export const settingsOf = (key = shown) => Object.fromEntries(JSON.parse(key).map((value, index) => [STUDY[index], value]));
export const refusal = (message) => Object.assign(new Error(message), { plain: true });
const NO_PYTHON = "Python could not be loaded. Check your connection, then press Retry.";
export const FILE_LOST = "Python had to restart, and your file was only in its memory. Open the file again.";

export const isReady = () => root.dataset.engine === "ready" && !root.hasAttribute("data-opening");
export const builtStudy = () => built;
export const tableName = (table) => (document.querySelector(`#table [value="${table}"]`) ?? ownOption).text;
export const hasOwn = () => ownOption.isConnected;

/** The prose follows the choice at once. The figures need Python, and until then say whose they are. */
function followChoice() {
  const [table, onShow] = [settings.get("table"), settingsOf().table];
  root.style.setProperty("--behind", JSON.stringify(table === onShow ? "" : `: still ${tableName(onShow)}`));
  if (!facts[table]) return;
  root.dataset.table = table;
  for (const place of all("[data-fact]")) place.textContent = facts[table][place.dataset.fact];
}

function showStudy(key, { facts: known, filter: view }) {
  if (key === shown) return;
  shown = key;
  facts[settings.get("table")] = known;
  filter.replace(view);
  followChoice();
  events.dispatchEvent(new Event("study"));
}

async function openStudy(key, signal) {
  const params = settings.snapshot();
  const address = !loaded.has(params.table) && manifest.tables[params.table]?.table;
  const [bytes] = await Promise.all([address ? unzipped(address) : undefined, engine.ready]);
  if (params.table === "own") await engine.run("own.adopt", params, { signal });
  const onUpdate = ({ progress }) => progress && root.style.setProperty("--opened", progress);
  const { values } = await engine.run("study.load", { ...params, drawn: key === shown }, { bytes, signal, onUpdate });
  signal.throwIfAborted();
  loaded.add(params.table);
  showStudy(key, values);
  // With the sums that the buttons share made too, a press is answered without waiting.
  await engine.run("study.prepare", params, { signal });
  root.dataset.engine = "ready";
  // Ahead of need. If it fails, the job that needs it tries again.
  setTimeout(() => engine.install(manifest.later).catch(() => {}), 300);
}

/** Open the study that the settings name. If it cannot be had, go back to the one on show. */
export function open() {
  opening?.controller.abort();
  const controller = new AbortController();
  root.style.removeProperty("--opened");
  root.toggleAttribute("data-opening", true);
  const done = openStudy(chosen(), controller.signal)
    .catch((error) => {
      if (controller.signal.aborted) return;
      if (engine.stopped() || chosen() === shown) return fail();
      notify(error.plain ? error.message : "That table could not be downloaded. Check your connection.");
      for (const [name, value] of Object.entries(settingsOf())) settings.set(name, value);
    })
    .finally(() => opening.done === done && root.removeAttribute("data-opening"));
  opening = { controller, done };
}

function fail() {
  engine.close();
  root.dataset.engine = "failed";
}

/** Settles once the chosen study is open, however often the choice changes meanwhile. */
export async function whenReady() {
  for (let waited; waited !== opening; await waited.done) waited = opening;
  if (root.dataset.engine === "failed") throw refusal(NO_PYTHON);
}

async function inPython(call) {
  await whenReady();
  try {
    return await call();
  } catch (error) {
    if (!engine.stopped()) throw error;
    fail();
    throw refusal("Python has stopped, perhaps for lack of memory. Press Retry to start it again.");
  }
}

/** Run a job on the chosen study. `params` adds to the settings; `options` are the engine's. */
export function run(job, params = {}, options = {}) {
  return inPython(() => engine.run(job, { ...settings.snapshot(), ...params }, options));
}

/** Add an archive of Python modules, once. */
export function install(address) {
  const message = "The part that reads files could not be downloaded. Check your connection, and try again.";
  return inPython(() => engine.install(address).catch(() => Promise.reject(refusal(message))));
}

/** Switch every demo to the table that the job "own.learn" made under this number. Says whether it opened. */
export async function useOwn(number) {
  document.getElementById("table").append(ownOption);
  settings.set("file", String(number));
  settings.set("table", "own");
  // Only now, since picking a table brings back its last strictness, which was an earlier file's.
  for (const name of ["strictness", "rounds"]) settings.set(name, settings.defaults.get(name));
  await whenReady().catch(() => {});
  return isReady() && shown === chosen() && settings.get("table") === "own" && settings.get("file") === String(number);
}

function forgetOwn() {
  if (settings.get("table") === "own") settings.set("table", settings.defaults.get("table"));
  if (!hasOwn()) return;
  ownOption.remove();
  notify(FILE_LOST);
}

/** Start Python, or start it again. */
export function launch() {
  forgetOwn();
  root.dataset.engine = "loading";
  loaded.clear();
  engine = createEngine(manifest);
  open();
  events.dispatchEvent(new Event("restart"));
}

export function start() {
  // A file's number means nothing elsewhere. It is always at its default, so no link holds it.
  settings.subscribe((name) => name === "file" && settings.defaults.set(name, settings.get(name)));
  settings.set("file", "0");
  shown = built = JSON.stringify(STUDY.map((name) => settings.defaults.get(name)));
  settings.subscribe((name) => {
    if (!STUDY.includes(name)) return;
    followChoice();
    if (root.dataset.engine !== "failed") open();
  });
  followChoice();
  launch();
}

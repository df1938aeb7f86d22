// The lab: holds the tries so far on each table, and has the curves traced whenever no try is running.

import { demos } from "../demo.js";
import { all, root } from "../dom.js";
import { showFigures } from "../figure.js";
import * as python from "../python.js";
import { onClear } from "../runs.js";
import * as settings from "../settings.js";
import { Task } from "../task.js";

// Milliseconds for which a slider must rest before its curves are traced.
const REST = 200;
const demo = demos.get("lab.run");
const { card } = demo;
const squares = all("[data-corner]", card);
const controls = [...demo.depends].filter((name) => !python.STUDY.includes(name));
const tracing = new Task();
const isRunning = () => card.dataset.state === "running";

/** The values of the latest try, by the table and blocks that it was made on. */
const latest = new Map();
const keyOf = ({ table, rounds, file }) => [table, rounds, table === "own" && file].join();
const held = () => latest.get(keyOf(settings.snapshot()));

let corner;
let timer;
let inView = false;

function showSquares() {
  for (const square of squares) {
    const text = held()?.corners[square.dataset.corner]?.text;
    square.lastElementChild.textContent = square.dataset.corner === corner ? "Working…" : (text ?? "Try it");
    square.toggleAttribute("data-filled", Boolean(text));
  }
}

function hold(result) {
  if (result) latest.set(keyOf(result.settings), result.values);
  showSquares();
}

/** Draw the figures as they now stand, and again as each missing curve is finished. */
async function trace() {
  const { problem, stopped } = await tracing.run(async (signal) => {
    const show = ({ figures }) => signal.aborted || showFigures(figures);
    show(await python.run("lab_curves.run", demo.params(), { signal, onUpdate: show }));
  });
  if (!stopped) card.dataset.curves = problem ? "error" : "done";
  if (problem) demo.say(problem);
}

function retrace(delay = 0) {
  tracing.stop();
  clearTimeout(timer);
  card.dataset.curves = "waiting";
  if (inView && !isRunning() && root.dataset.engine === "ready") timer = setTimeout(trace, delay);
}

function refresh() {
  showSquares();
  retrace();
}

// A mark carries its own settings, so no control puts it out of date.
for (const name of controls) demo.depends.delete(name);
demo.params = () => ({ "lab-records": held()?.records ?? "[]", "lab-corner": corner });

settings.subscribe((name) => {
  if (python.STUDY.includes(name)) refresh();
  if (["strictness", "seed"].includes(name)) retrace(REST);
  if (name === "lab-curve") retrace();
  if (controls.includes(name) && card.dataset.state === "error") demo.cancel("");
});
python.events.addEventListener("study", refresh);
onClear(() => {
  latest.clear();
  refresh();
});
card.addEventListener("result", ({ detail }) => hold(detail));
// The button works before this module has loaded.
hold(demo.result);

for (const square of squares) {
  square.addEventListener("click", () => {
    if (!isRunning()) corner = square.dataset.corner;
    demo.run();
  });
}
card.querySelector(".clear").addEventListener("click", () => {
  latest.delete(keyOf(settings.snapshot()));
  refresh();
  demo.result = undefined;
  demo.cancel("The tries are cleared.");
});

const states = new MutationObserver(() => {
  if (!isRunning()) corner = undefined;
  showSquares();
  retrace();
});
states.observe(card, { attributeFilter: ["data-state"] });
states.observe(root, { attributeFilter: ["data-engine"] });

// The curves take a second or two of the worker's time, which a reader elsewhere on the page should not lose.
new IntersectionObserver((entries) => {
  inView = entries.at(-1).isIntersecting;
  if (card.dataset.curves !== "done") retrace();
}).observe(card);

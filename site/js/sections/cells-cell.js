// One cell: its editor, its buttons and its output. Its code is kept with the answers, and its output never is.

import { all, element } from "../dom.js";
import * as python from "../python.js";
import { say, Task } from "../task.js";
import * as theirPython from "./cells-python.js";
import * as saved from "./class-answers.js";

const NO_MEMORY = "That needed more memory than a cell can have. Your Python starts again, without its variables.";
/** They share one worker, so one runs at a time. */
const task = new Task();
export const cells = new Map();

function showRunning() {
  for (const stop of all(".cell .stop")) stop.ariaDisabled = !task.running;
}

/** End the worker, whatever it is doing. */
export function stopAll(text) {
  task.stop();
  theirPython.end();
  for (const cell of cells.values()) if (cell.box.dataset.state === "running") cell.enter("idle", text);
}

export class Cell {
  /** `box` is its markup, whose dataset holds its name, its first code, and the task or step that it is for. */
  constructor(box, createEditor) {
    this.box = box;
    this.name = this.#part(".editor").dataset.answers = `code.${box.dataset.name}`;
    const [label, onChange, onRun] = [box.ariaLabel, () => this.#changed(), () => this.run()];
    this.editor = createEditor(this.#part(".editor"), { code: this.#kept(), label, onChange, onRun });
    this.#part(".editor").addEventListener("focusin", theirPython.warm);
    const actions = {
      run: onRun,
      check: () => this.run(true),
      reset: () => this.editor.replace(box.dataset.code),
      stop() {
        stopAll("Stopped. Your Python starts again, without its variables.");
        theirPython.warm();
      },
    };
    box.addEventListener("click", ({ target }) => target.ariaDisabled !== "true" && actions[target.name]?.());
    cells.set(this.name, this);
    this.#showEdited();
    showRunning();
  }

  #part = (selector) => this.box.querySelector(selector);
  #kept = () => saved.answers.get(this.name) ?? this.box.dataset.code;

  #showEdited() {
    this.#part("[name=reset]").hidden = !this.box.dataset.code;
    this.#part("[name=reset]").ariaDisabled = !saved.answers.has(this.name);
    this.#showVerdict("");
  }

  #changed() {
    const code = this.editor.code();
    saved.keep(this.name, code === this.box.dataset.code ? "" : code);
    this.#showEdited();
  }

  /** Show the kept code, with nothing left of what was here. */
  restart() {
    this.editor.restart(this.#kept());
    this.#clearOutput();
    this.#showEdited();
    if (this.box.dataset.state !== "running") this.enter("idle");
  }

  #showVerdict(text, passed) {
    this.#part(".verdict").textContent = text;
    this.box.dataset.mark = text && (passed ? "right" : "wrong");
  }

  #clearOutput() {
    for (const part of all(".output, .trouble, .plots", this.box)) part.replaceChildren();
    this.#showVerdict("");
  }

  /** A step's section has a state of its own, which is its demo's. */
  enter(state, text = "") {
    this.box.dataset.state = state;
    this.box.closest("#code")?.setAttribute("data-state", state);
    say(this.box, text);
    showRunning();
  }

  async run(check = false) {
    if (task.running) return say(this.box, "A cell is still running. Wait for it, or press Stop.");
    const { task: name, step, code: first } = this.box.dataset;
    const request = { code: this.editor.code(), task: name, check, original: step && first };
    this.#clearOutput();
    const outcome = task.run((signal) => this.#compute(request, signal));
    this.enter("running", "Starting your Python…");
    const { problem, stopped, error, table, verdict, passed } = await outcome;
    if (stopped) return;
    if (verdict && request.code === this.editor.code()) this.#showVerdict(verdict, passed);
    this.enter(problem || error ? "error" : "done", problem ?? (error ? "It ended in an error." : `Ran on ${table}.`));
  }

  async #compute(request, signal) {
    const output = this.#part(".output");
    const onStart = () => say(this.box, "Running…");
    const result = await theirPython.run(request, { signal, onStart, onPrint: (text) => output.append(text) });
    if (result.outOfMemory) {
      // A worker never gives memory back.
      theirPython.end();
      throw python.refusal(NO_MEMORY);
    }
    if (result.value) output.append(/[^\n]$/.test(output.textContent) ? "\n" : "", result.value);
    this.#part(".trouble").textContent = result.error;
    // The demos' Python draws these, from their numbers. No markup is ever taken from the reader's.
    for (const sketch of result.plots) {
      const { values } = await python.run("cells.plot", { sketch }, { signal });
      const plot = element("div", { className: "plot", innerHTML: values.drawn, role: "img", ariaLabel: "Your plot" });
      const title = (axis) => element("p", { className: `axis-${axis}` }, String(sketch[`${axis}_title`]).slice(0, 200));
      this.#part(".plots").append(title("y"), plot, title("x"));
    }
    return result;
  }
}

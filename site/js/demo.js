// One demo card: its button, progress and Cancel, and whether its result still matches the settings.

import { isShown, manifest, unzipped } from "./dom.js";
import { showFigures } from "./figure.js";
import * as python from "./python.js";
import { onClear, remember } from "./runs.js";
import { outOfTheWay } from "./sequel.js";
import * as settings from "./settings.js";
import { enter, say, starting, Task } from "./task.js";

/** By the name of their job. */
export const demos = new Map();

export class Demo {
  /** The latest finished run: { values, settings }. The card announces each with a "result" event. */
  result;
  /** A section's script may replace this, to send more than the settings. */
  params = () => ({});
  #task = new Task();
  #turn = 0;
  #outdated = false;
  /** The study whose figures from before a run are on show, if they are. */
  #idleFor = python.builtStudy();
  #files = new Map();

  constructor(card) {
    this.card = card;
    this.job = card.dataset.job;
    const controls = [...card.querySelectorAll("[data-setting]")];
    this.depends = new Set([...python.STUDY, ...controls.map((control) => control.dataset.setting)]);
    this.#part(".run").addEventListener("click", () => this.run());
    this.#part(".cancel").addEventListener("click", () => this.cancel("Cancelled."));
    card.closest("details")?.addEventListener("toggle", () => this.catchUp());
    settings.subscribe((name) => this.depends.has(name) && this.#settingChanged());
    python.events.addEventListener("study", () => this.#task.running || this.reset());
    // After Retry, draw what Python could not.
    python.events.addEventListener("restart", () => {
      if (!this.result && !this.#task.running && this.#idleFor !== python.chosen()) this.reset();
    });
    onClear(() => {
      for (const guess of card.querySelectorAll(".guess input")) guess.checked = false;
      this.#task.stop();
      this.reset();
    });
    demos.set(this.job, this);
    this.#markStale();
  }

  #part = (selector) => this.card.querySelector(selector);

  get stale() {
    return Boolean(this.result) && [...this.depends].some((name) => this.result.settings[name] !== settings.get(name));
  }

  say = (text) => say(this.card, text);

  /** With no result, the figures may still be another table's, or what is left of a run. */
  #markStale() {
    const used = this.result?.settings ?? python.settingsOf(this.#idleFor);
    this.card.drawnWith = Object.fromEntries(Object.entries(used).filter(([name]) => this.depends.has(name)));
    this.card.toggleAttribute("data-stale", this.result ? this.stale : this.#idleFor !== python.chosen());
  }

  #enter(state, text = "") {
    enter(this.card, state, text);
    this.#markStale();
  }

  #settingChanged() {
    const again = "Press the button again.";
    if (this.#task.running) return this.cancel(`A setting changed, so the run was stopped. ${again}`);
    if (this.stale) this.#enter("idle", `This result is for other settings. ${again}`);
    else this.#enter(this.result ? "done" : "idle");
  }

  /** Clear the result, and draw what is known before any run. A folded section waits until it is opened. */
  async reset() {
    const turn = ++this.#turn;
    this.result = undefined;
    this.#enter("idle");
    this.#showAnswer();
    this.#outdated = !isShown(this.card);
    if (!this.#outdated) await this.#showIdle(turn);
  }

  /** Draw what was put off while the card was hidden. */
  catchUp() {
    if (this.#outdated && !this.#task.running && isShown(this.card)) this.reset();
  }

  async #showIdle(turn) {
    try {
      await python.whenReady();
      const study = python.chosen();
      const { figures } = await python.run(this.card.dataset.idle, this.params());
      if (turn !== this.#turn) return;
      showFigures(figures);
      this.#idleFor = study;
      this.#markStale();
    } catch (error) {
      if (error.plain && turn === this.#turn && this.card.dataset.state === "idle") this.say(error.message);
    }
  }

  cancel(text) {
    this.#task.stop();
    this.#withoutNewResult("idle", text);
  }

  /** A run may have drawn part of a result. Clear it, unless it is an earlier run's whole one. */
  #withoutNewResult(state, text) {
    const otherStudy = python.STUDY.some((name) => this.result?.settings[name] !== settings.get(name));
    if (otherStudy) {
      this.result = undefined;
      this.#showAnswer();
      this.#showIdle(++this.#turn);
    }
    this.#enter(state, text);
  }

  async run() {
    if (this.#task.running) return this.say(python.isReady() ? "Already running." : "Already waiting for Python.");
    this.#part("progress").removeAttribute("value");
    this.#enter("running", starting("Working…"));
    const used = settings.snapshot();
    const { values, problem, stopped } = await this.#task.run((signal) => this.#compute(used, signal));
    if (stopped) return;
    if (problem) return this.#withoutNewResult("error", problem);
    this.result = { values, settings: used };
    remember(this.job, this.result);
    this.#showAnswer(values.answer);
    this.#enter("done");
    this.card.dispatchEvent(new CustomEvent("result", { bubbles: true, detail: this.result }));
  }

  /** A run's figures are about to replace whatever is on show. */
  #clearForRun() {
    this.result = this.#idleFor = undefined;
    this.#outdated = false;
    this.#turn++;
  }

  async #compute(used, signal) {
    await python.whenReady();
    const bytes = await this.#file();
    await outOfTheWay();
    signal.throwIfAborted();
    this.say("Working…");
    const onUpdate = ({ progress, figures }) => {
      if (progress === null) return;
      this.#part("progress").value = progress;
      if (!Object.keys(figures).length) return;
      this.#clearForRun();
      this.card.removeAttribute("data-stale");
      this.card.drawnWith = used;
      showFigures(figures);
    };
    const start = performance.now();
    const last = await python.run(this.job, { ...used, ...this.params() }, { bytes, signal, onUpdate });
    performance.measure(`dicpf:${this.card.dataset.measure}`, { start });
    this.#clearForRun();
    if (!signal.aborted) showFigures(last.figures);
    return last;
  }

  /** The table's file that the card asks for with data-file, where the table has one. */
  async #file() {
    const address = manifest.tables[settings.get("table")]?.[this.card.dataset.file];
    if (address && !this.#files.has(address)) {
      const bytes = await unzipped(address).catch(() => {
        throw python.refusal("A file that this needs could not be downloaded. Check your connection, and try again.");
      });
      this.#files.set(address, bytes);
    }
    return this.#files.get(address);
  }

  #showAnswer(answer) {
    for (const option of this.card.querySelectorAll(".guess input")) {
      option.parentElement.toggleAttribute("data-answer", option.value === answer);
    }
  }
}

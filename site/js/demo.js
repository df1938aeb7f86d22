// One demo card: its button, progress and Cancel, and whether its result still matches the settings.

import { manifest, unzipped, worded } from "./dom.js";
import { showFigures } from "./figure.js";
import { loadPlotly } from "./plot.js";
import * as python from "./python.js";
import * as settings from "./settings.js";

/** By the name of their job. */
export const demos = new Map();

export class Demo {
  /** The latest finished run: { values, settings }. The card announces each with a "result" event. */
  result;
  /** A section's script may replace this, to send more than the settings. */
  params = () => ({});
  #running;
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
    card.addEventListener("refused", ({ target }) => this.say(target.dataset.refusal));
    card.closest("details")?.addEventListener("toggle", () => this.catchUp());
    settings.subscribe((name) => this.depends.has(name) && this.#settingChanged());
    python.events.addEventListener("study", () => this.#running || this.reset());
    // After Retry, draw what Python could not.
    python.events.addEventListener("restart", () => {
      if (!this.result && !this.#running && this.#idleFor !== python.chosen()) this.reset();
    });
    demos.set(this.job, this);
    this.#markStale();
  }

  #part = (selector) => this.card.querySelector(selector);

  /** Whether the figures are still those that the build drew. */
  get untouched() {
    return this.#turn === 0;
  }

  get stale() {
    return Boolean(this.result) && [...this.depends].some((name) => this.result.settings[name] !== settings.get(name));
  }

  say(text) {
    this.#part(".status").replaceChildren(...worded(text));
  }

  /** With no result, the figures may still be another table's, or what is left of a run. */
  #markStale() {
    this.card.toggleAttribute("data-stale", this.result ? this.stale : this.#idleFor !== python.chosen());
  }

  #enter(state, text = "") {
    if (state !== "running" && document.activeElement === this.#part(".cancel")) this.#part(".run").focus();
    this.card.dataset.state = this.card.closest("section").dataset.state = state;
    this.#markStale();
    this.say(text);
  }

  #settingChanged() {
    const again = "Press the button again.";
    if (this.#running) return this.cancel(`A setting changed, so the run was stopped. ${again}`);
    if (this.stale) this.#enter("idle", `This result is for other settings. ${again}`);
    else this.#enter(this.result ? "done" : "idle");
  }

  /** Clear the result, and draw what is known before any run. A folded section waits until it is opened. */
  async reset() {
    const turn = ++this.#turn;
    this.result = undefined;
    this.#enter("idle");
    this.#showAnswer();
    this.#outdated = !this.card.checkVisibility();
    if (!this.#outdated) await this.#showIdle(turn);
  }

  /** Draw what was put off while the card was hidden. */
  catchUp() {
    if (this.#outdated && !this.#running && this.card.checkVisibility()) this.reset();
  }

  async #showIdle(turn) {
    try {
      await python.whenReady();
      const study = python.chosen();
      const { figures } = await python.run(this.card.dataset.idle, this.params());
      await showFigures(figures, () => turn === this.#turn);
      if (turn !== this.#turn) return;
      this.#idleFor = study;
      this.#markStale();
    } catch (error) {
      if (error.plain && turn === this.#turn && this.card.dataset.state === "idle") this.say(error.message);
    }
  }

  cancel(text) {
    this.#running?.abort();
    this.#running = undefined;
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
    if (this.#running) return this.say(python.isReady() ? "Already running." : "Already waiting for Python.");
    const { signal } = (this.#running = new AbortController());
    this.#part("progress").removeAttribute("value");
    this.#enter("running", python.isReady() ? "Working…" : "Waiting for Python and the data to load. This runs next.");
    try {
      const used = settings.snapshot();
      const { figures, values } = await this.#compute(used, signal);
      this.#clearForRun();
      await showFigures(figures, () => !signal.aborted);
      signal.throwIfAborted();
      this.result = { values, settings: used };
      this.#running = undefined;
      this.#showAnswer(values.answer);
      this.#enter("done");
      this.card.dispatchEvent(new CustomEvent("result", { bubbles: true, detail: this.result }));
    } catch (error) {
      if (signal.aborted) return;
      this.#running = undefined;
      this.#withoutNewResult("error", error.plain ? error.message : "That did not work. Please try again.");
    }
  }

  /** A run's figures are about to replace whatever is on show. */
  #clearForRun() {
    this.result = this.#idleFor = undefined;
    this.#outdated = false;
    return ++this.#turn;
  }

  async #compute(used, signal) {
    await python.whenReady();
    const [bytes] = await Promise.all([this.#file(), loadPlotly()]);
    signal.throwIfAborted();
    this.say("Working…");
    const onUpdate = ({ progress, figures }) => {
      if (progress === null) return;
      this.#part("progress").value = progress;
      if (!Object.keys(figures).length) return;
      const turn = this.#clearForRun();
      this.card.removeAttribute("data-stale");
      showFigures(figures, () => turn === this.#turn);
    };
    const start = performance.now();
    const last = await python.run(this.job, { ...used, ...this.params() }, { bytes, signal, onUpdate });
    performance.measure(`dicpf:${this.card.dataset.measure}`, { start });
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

// A card's second job, named by data-then. It runs once the button's own result is drawn, and gives way to any press.

import { restore } from "./deferred.js";
import { all, manifest, unzipped } from "./dom.js";
import { showFigures } from "./figure.js";
import * as python from "./python.js";
import { Task } from "./task.js";

const sequels = [];
let drained;

/** Settles once Python has left any sequel that was stopped, so that a press has it to itself. */
export const outOfTheWay = () => drained;

class Sequel {
  #task = new Task();
  /** The result that has had its sequel. */
  #finished;
  #drawn = false;

  constructor(demo) {
    this.demo = demo;
    this.parts = all(".sequel", demo.card);
  }

  follow(mayRun) {
    const { result, stale } = this.demo;
    const due = Boolean(result) && !stale && result !== this.#finished;
    for (const part of this.parts) part.setAttribute("aria-busy", due);
    if (due && mayRun) return this.#task.running || this.#run(result);
    if (this.#task.running) {
      this.#task.stop();
      drained = python.run("study.pause").catch(() => {});
    }
    if (result || !this.#drawn) return;
    this.#drawn = false;
    // The card's idle job clears the rest, but knows only the chosen table.
    all("[data-about] figure[id]", this.demo.card).forEach(restore);
  }

  async #run(result) {
    const { then: job, thenTable: table } = this.demo.card.dataset;
    const { problem, stopped } = await this.#task.run(async (signal) => {
      const bytes = table && (await unzipped(manifest.tables[table].table));
      const onUpdate = ({ figures }) => {
        this.#drawn = true;
        showFigures(figures);
      };
      await python.run(job, { ...result.settings, before: result.values }, { bytes, signal, onUpdate });
    });
    if (stopped) return;
    if (problem) this.demo.say(problem);
    this.#finished = result;
    this.follow(true);
  }
}

export function start(demos) {
  for (const demo of demos) if (demo.card.dataset.then) sequels.push(new Sequel(demo));
  const states = new MutationObserver(() => {
    const mayRun = demos.every(({ card }) => card.dataset.state !== "running");
    for (const sequel of sequels) sequel.follow(mayRun);
  });
  for (const { card } of demos) states.observe(card, { attributeFilter: ["data-state"] });
}

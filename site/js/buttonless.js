// A section, or a part of a card with the class "buttonless", whose figures need no press.
// The build drew the opening table's; Python draws any other's.

import { all, fetched, manifest } from "./dom.js";
import { showFigures } from "./figure.js";
import * as python from "./python.js";
import * as settings from "./settings.js";

export class Buttonless {
  #shown = python.builtStudy();
  #details;

  /** `id` names the section, and the module whose `idle` job it shows. `show(values, figures)` is called after. */
  constructor(id, show) {
    Object.assign(this, { id, show });
    settings.subscribe((name) => python.STUDY.includes(name) && this.#markStale());
    // If Python fails, the figures stay marked as out of date, and python.js says why.
    for (const name of ["study", "restart"]) python.events.addEventListener(name, () => this.#follow().catch(() => {}));
    this.#markStale();
  }

  /** What only pointing needs, which is too much for the first paint. Undefined if it cannot be had. */
  details() {
    this.#details ??= fetched(manifest.details[this.id]).then((response) => response.json());
    return Promise.resolve(this.#details).catch(() => (this.#details = undefined));
  }

  #markStale() {
    for (const card of all(`#${this.id} .demo, #${this.id}.buttonless`)) {
      card.drawnWith = python.settingsOf(this.#shown);
      card.toggleAttribute("data-stale", this.#shown !== python.chosen());
    }
  }

  async #follow() {
    const study = python.chosen();
    if (study === this.#shown) return;
    const { figures, values } = await python.run(`${this.id}.idle`);
    if (study !== python.chosen()) return;
    [this.#shown, this.#details] = [study, values.details];
    showFigures(figures);
    this.show(values, figures);
    this.#markStale();
  }
}

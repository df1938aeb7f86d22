// A card that follows its settings without a press. It has one job under way, and draws only its newest picture.

import { fetched, isShown, manifest } from "../dom.js";
import { showFigures } from "../figure.js";
import * as lesson from "../lesson.js";
import * as python from "../python.js";
import * as settings from "../settings.js";
import { say, Task } from "../task.js";

export class LiveCard {
  #task = new Task();
  #outdated = false;
  #answered = false;

  /** `refresh()` is called whenever the picture may no longer match the study or the settings in `depends`. */
  constructor(id, { idle, depends, refresh }) {
    this.card = document.getElementById(id);
    const follow = () => {
      if (!python.isReady()) this.card.toggleAttribute("data-stale", true);
      this.#outdated = !isShown(this.card) && !this.#task.running;
      if (!this.#outdated) refresh();
    };
    settings.subscribe((name) => [...python.STUDY, ...depends].includes(name) && follow());
    python.events.addEventListener("study", follow);
    const catchUp = () => this.#outdated && follow();
    this.card.closest("details").addEventListener("toggle", catchUp);
    lesson.events.addEventListener("change", catchUp);
    // After Retry, Python has forgotten what the card shows.
    python.events.addEventListener("restart", follow);
    this.#showBuilt(idle, depends).catch(() => {});
  }

  /** The build's picture stands in until Python answers. */
  async #showBuilt(job, depends) {
    if (python.isReady()) return;
    const figures = (await (await fetched(manifest.idle)).json())[job];
    if (this.#answered) return;
    const changed = [...python.STUDY, ...depends].some((name) => settings.get(name) !== settings.defaults.get(name));
    this.card.toggleAttribute("data-stale", changed);
    this.card.drawnWith = Object.fromEntries(settings.defaults);
    showFigures(figures);
  }

  say = (text) => say(this.card, text);

  /** `actions` is by the buttons' names. */
  listen(actions) {
    this.card.addEventListener("click", ({ target }) => {
      if (target.matches("button[name]") && target.ariaDisabled !== "true") actions[target.name]();
    });
  }

  /** Unlike `disabled`, this lets a button keep the keyboard's focus. */
  allow(allowed) {
    for (const [name, on] of Object.entries(allowed)) this.card.querySelector(`[name=${name}]`).ariaDisabled = !on;
  }

  /** Run a job as a Task. `onValues` hears of each picture as it arrives. */
  run(job, params, onValues) {
    const onUpdate = ({ figures, values }) => {
      if (!Object.keys(figures).length) return;
      onValues?.(values);
      this.#answered = true;
      this.card.drawnWith = settings.snapshot();
      this.card.removeAttribute("data-stale");
      showFigures(figures);
    };
    return this.#task.run((signal) => python.run(job, params, { signal, onUpdate }));
  }
}

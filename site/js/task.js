// Running, stopping and failing, for every part of the page that gives Python work.

import { all, worded } from "./dom.js";
import { isReady } from "./python.js";

/** What to say as work begins: `text`, unless it has to wait its turn. */
export const starting = (text) => (isReady() ? text : "Waiting for Python and the data to load. This runs next.");

/** A number that was refused is spoken of until another is given, so that no press uses the old one in silence. */
export function say(card, text = card.said ?? "") {
  const refusals = all("[data-refused]", card).map(({ dataset, value }) => `${dataset.refusal} It is still ${value}. `);
  card.querySelector(".status")?.replaceChildren(...worded(refusals.join("") + (card.said = text)));
}
document.addEventListener("judged", ({ target }) => say(target.closest(".demo")));

/** Put a card and its section in a state. Cancel is about to vanish, so it hands the focus back. */
export function enter(card, state, text = "") {
  if (state !== "running" && card.querySelector(".busy :focus")) card.querySelector("button.primary, [type=file]").focus();
  card.dataset.state = card.closest("section").dataset.state = state;
  say(card, text);
}

/** One piece of work at a time. */
export class Task {
  running;

  stop() {
    this.running?.abort();
    this.running = undefined;
  }

  /** Do `work(signal)` in place of any other. Gives its result, or { problem }, a sentence, or { stopped }. */
  async run(work) {
    this.stop();
    const { signal } = (this.running = new AbortController());
    const failed = (error) => ({ problem: error.plain ? error.message : "That did not work. Please try again." });
    const outcome = await work(signal).catch(failed);
    if (signal.aborted) return { stopped: true };
    this.running = undefined;
    return outcome ?? {};
  }
}

// "Which kind of fair?" Python counts at every move of a cut-off; a button asks it for the cut-offs too.

import { showFigures } from "../figure.js";
import * as python from "../python.js";
import { remember } from "../runs.js";
import * as settings from "../settings.js";
import { enter, starting, Task } from "../task.js";

const JOB = "meanings.idle";
const DEPENDS = [...python.STUDY, "cut-group", "cut-others"];
const card = document.querySelector("#meanings .demo");
const task = new Task();
card.drawnWith = Object.fromEntries(settings.defaults);

const differs = (names) => names.some((name) => card.drawnWith[name] !== settings.get(name));

async function show(aim) {
  const used = settings.snapshot();
  card.toggleAttribute("data-stale", differs(python.isReady() ? python.STUDY : DEPENDS));
  enter(card, "running", starting(""));
  const { figures, values, problem, stopped } = await task.run((signal) => python.run(JOB, { ...used, aim }, { signal }));
  if (stopped) return;
  if (problem) {
    card.toggleAttribute("data-stale", differs(DEPENDS));
    return enter(card, "error", problem);
  }
  showFigures(figures);
  card.drawnWith = { ...used, ...values.cuts };
  card.removeAttribute("data-stale");
  for (const button of card.querySelectorAll("[data-aim]")) button.ariaPressed = button.dataset.aim === aim;
  if (aim) {
    remember(JOB, { values, settings: used });
    for (const [name, value] of Object.entries(values.cuts)) settings.set(name, value);
  }
  enter(card, "done");
  catchUp();
}

/** A drag waits for the count under way, and is then counted wherever it has got to. */
function catchUp() {
  if (!task.running && differs(DEPENDS)) show();
}

settings.subscribe((name) => {
  if (python.STUDY.includes(name)) task.stop();
  // Settings often change together, so wait for the last.
  if (DEPENDS.includes(name)) queueMicrotask(catchUp);
});
python.events.addEventListener("restart", catchUp);
card.addEventListener("click", ({ target }) => {
  const aim = target.closest("[data-aim]")?.dataset.aim;
  if (aim) show(aim);
});
enter(card, "done");
catchUp();

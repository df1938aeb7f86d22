// A model of the reader's file, and its rows with flags, as files to keep. Python writes both.

import { all, worded } from "../dom.js";
import { save } from "../download.js";
import * as python from "../python.js";
import { enter } from "../task.js";

const card = document.getElementById("own-saving");
const FILES = { model: ["model.json", "application/json"], rows: ["flags.csv", "text/csv"] };
const tell = (text) => card.querySelector(".finding").replaceChildren(...worded(text));

/** The card is for the file and the choices on the form, and is hidden without a `name`. */
export function show(name) {
  card.hidden = !name;
  card.querySelector("h3 span").textContent = name ?? "";
  if (card.dataset.state === "error") enter(card, "idle");
  tell("");
}

/** `asked()` gives the sheet and the choices, or a sentence. `attempt` runs work with progress and Cancel. */
export function start(asked, attempt) {
  for (const button of all("button[value]", card)) {
    button.addEventListener("click", async () => {
      const own = asked();
      if (typeof own === "string") return enter(card, "error", own);
      const made = await attempt(card, "Flipping and training…", (watch) => python.run(`own_model.${button.value}`, { own }, watch));
      if (!made) return;
      const [ending, type] = FILES[button.value];
      save(`${card.querySelector("h3 span").textContent.replace(/\.\w+$/, "")}-${ending}`, made.text, type);
      tell(made.summary);
    });
  }
}

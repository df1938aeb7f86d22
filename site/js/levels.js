// The reading level, and the deeper sections that General keeps folded.

import { all, isShown, root } from "./dom.js";
import * as settings from "./settings.js";

function apply() {
  const level = settings.get("level");
  // The text above changes length, so hold in place whatever the reader is looking at.
  const marks = all("h1, h2, .demo").filter((mark) => isShown(mark));
  const anchor = marks.find((mark) => mark.getBoundingClientRect().bottom > 80);
  const top = anchor?.getBoundingClientRect().top;
  root.dataset.level = level;
  for (const fold of all("details.deeper")) {
    if (!("chosen" in fold.dataset)) fold.open = level !== "general";
  }
  if (anchor && scrollY) scrollBy({ top: anchor.getBoundingClientRect().top - top, behavior: "instant" });
  for (const slider of all("[type=range][data-setting]")) settings.show(slider.dataset.setting);
}

/** Unfold whatever holds or heads the element, and keep it so when the level changes. */
export function reveal(target) {
  const fold = target?.closest("details.deeper") ?? target?.querySelector(":scope > details.deeper");
  if (!fold) return;
  fold.open = true;
  fold.dataset.chosen = "";
}

export function start() {
  settings.subscribe((name) => name === "level" && apply());
  document.addEventListener("click", ({ target }) => {
    const fold = target.closest("summary")?.parentElement;
    if (fold?.matches(".deeper")) fold.dataset.chosen = "";
    reveal(document.getElementById(target.closest("a[href^='#']")?.hash.slice(1)));
  });
  addEventListener("hashchange", followHash);
}

export function followHash() {
  const target = document.getElementById(location.hash.slice(1));
  reveal(target);
  target?.scrollIntoView({ behavior: "instant" });
}

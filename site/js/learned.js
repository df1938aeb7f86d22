// The message that stays up while the demos use learned blocks. It loads with the page, folded or not.

import { root } from "./dom.js";
import * as settings from "./settings.js";

const toast = document.getElementById("learned");
const [text, progress, button] = toast.querySelectorAll("span, progress, button");

function show() {
  const rounds = Number(settings.get("rounds"));
  toast.hidden = !rounds;
  // A page's first toLocaleString is slow, and would hold up Python's start.
  if (!rounds) return;
  const amount = `${rounds.toLocaleString("en")} round${rounds === 1 ? "" : "s"}`;
  const learning = root.hasAttribute("data-opening");
  const words = learning ? `Every office is learning for ${amount}…` : `The demos use blocks learned in ${amount}.`;
  if (text.textContent !== words) text.textContent = words;
  progress.hidden = !learning;
  progress.value = Number(root.style.getPropertyValue("--opened"));
}

export function start() {
  document.querySelector(".toasts").append(toast);
  button.addEventListener("click", () => settings.set("rounds", settings.defaults.get("rounds")));
  settings.subscribe((name) => name === "rounds" && show());
  new MutationObserver(show).observe(root, { attributeFilter: ["data-opening", "style"] });
  show();
}

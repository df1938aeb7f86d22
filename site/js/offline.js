// Asks the service worker to save the site, once that can no longer slow Python's start or a run.

import { root } from "./dom.js";
import { isReady } from "./python.js";

const PAUSE = 1000;
const RETRY = 60_000;

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function idle() {
  do await pause(PAUSE);
  while (!isReady() || document.querySelector(".demo[data-state=running]"));
}

async function save() {
  await idle();
  // This fails offline, and where storage is blocked. The page needs neither.
  const registration = await navigator.serviceWorker.register("service-worker.js").catch(() => {});
  registration?.update().catch(() => {});
  registration?.active?.postMessage(root.dataset.release);
}

export async function start() {
  // Browsers offer service workers only over HTTPS and on this machine.
  if (!navigator.serviceWorker) return;
  navigator.serviceWorker.onmessage = ({ data }) => (root.dataset.saved = data);
  navigator.serviceWorker.addEventListener("controllerchange", save);
  addEventListener("online", save);
  // On a poor connection it may take several tries, and each keeps what the last one got.
  for (let wait = RETRY; root.dataset.saved !== "whole"; wait *= 2) {
    await save();
    await pause(wait);
  }
}

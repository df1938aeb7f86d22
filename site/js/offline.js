// Asks the service worker to save the site, once that can no longer slow Python's start or a run.

import { root } from "./dom.js";
import { isReady } from "./python.js";

const PAUSE = 1000;
const RETRY = 60_000;

let hasOpenedCell = false;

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
  registration?.active?.postMessage({ release: root.dataset.release, hasOpenedCell });
}

async function saveWhole() {
  // On a poor connection it may take several tries, and each keeps what the last one got.
  for (let wait = RETRY; root.dataset.saved !== "whole"; wait *= 2) {
    await save();
    await pause(wait);
  }
}

/** From now on, the files of the reader's own Python are part of the site that is saved. */
export function saveCells() {
  if (hasOpenedCell || !navigator.serviceWorker) return;
  hasOpenedCell = true;
  delete root.dataset.saved;
  saveWhole();
}

export function start() {
  // Browsers offer service workers only over HTTPS and on this machine.
  if (!navigator.serviceWorker) return;
  navigator.serviceWorker.onmessage = ({ data }) => {
    // An answer about the site without the cells may arrive after one has been opened.
    if (data.hasOpenedCell === hasOpenedCell) root.dataset.saved = data.saved;
  };
  navigator.serviceWorker.addEventListener("controllerchange", save);
  addEventListener("online", save);
  saveWhole();
}

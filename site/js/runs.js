// The reader's runs, which the exercises are checked against, and the signal to forget all that they did.

/** By job, oldest first. Each is { values, settings }. */
export const runs = new Map();
const listeners = [() => runs.clear()];
let tabs;

export const remember = (job, run) => runs.set(job, [...(runs.get(job) ?? []), run]);
/** Whatever holds a reader's work has `listener` drop it. */
export const onClear = (listener) => listeners.push(listener);
export const clearHere = () => listeners.forEach((listener) => listener());

/** Browsers also throw away a page that they had kept for Back, if it is sent this message. */
export function clearEverywhere() {
  clearHere();
  tabs?.postMessage("clear");
}

try {
  tabs = Object.assign(new BroadcastChannel(`dicpf:${new URL(".", location.href).pathname}`), { onmessage: clearHere });
} catch {
  // Where storage is blocked, tabs share nothing.
}

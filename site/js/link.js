// The address holds the settings, so that a link gives the same result elsewhere. See docs/links.md.

import { notify } from "./dom.js";
import * as settings from "./settings.js";

const VERSION = "1";
// These are always written; any other setting, only when it is not at its default.
const ALWAYS = ["level", "table", "strictness", "mode", "seed"];

/** Apply the address to the settings, and say what could not be used. */
export function read() {
  const ignored = [];
  const query = new URLSearchParams(location.search);
  const version = query.get("v") ?? VERSION;
  for (const [name, value] of query) {
    if (name === "v") continue;
    if (version === VERSION && settings.accepts(name, value)) settings.set(name, value);
    else ignored.push(`${name}=${value}`.slice(0, 40));
  }
  if (version !== VERSION) {
    notify("This link is in a format that the page does not know, so its settings were ignored.");
  } else if (query.get("table") === "own") {
    notify("This link was made on someone’s own file, which a link cannot carry. Ignored: table=own.");
  } else if (ignored.length) {
    const more = ignored.length > 5 ? `, and ${ignored.length - 5} more` : "";
    notify(`Part of this link made no sense, and was ignored: ${ignored.slice(0, 5).join(", ")}${more}.`);
  }
}

export function address() {
  const query = new URLSearchParams({ v: VERSION });
  for (const [name, value] of Object.entries(settings.snapshot())) {
    if (ALWAYS.includes(name) || value !== settings.defaults.get(name)) query.set(name, value);
  }
  return new URL(`?${query}${location.hash}`, location.href).href;
}

/** Browsers limit how often the address may change, so a drag writes it once it rests. */
export function keepWritten() {
  let timer;
  settings.subscribe(() => {
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", address()), 150);
  });
}

export async function copy() {
  history.replaceState(null, "", address());
  const own = settings.get("table") === "own" ? " It holds your settings, and nothing from your file." : "";
  try {
    await navigator.clipboard.writeText(address());
    notify(`The link is copied.${own}`);
  } catch {
    notify(`The link is in the address bar: copy it from there.${own}`);
  }
}

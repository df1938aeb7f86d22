// The address holds the settings, so that a link gives the same result elsewhere. See docs/links.md.

import { all, copied, isShown, notify } from "./dom.js";
import * as settings from "./settings.js";

const VERSION = "1";
// These are always written; any other setting, only when it is not at its default.
const ALWAYS = ["level", "table", "strictness", "mode", "seed"];
// What mail, classroom and social sites add to a link that they pass on.
const TRACKING = /^(utm_\w+|\w+clid|mc_[ce]id|igshid|authuser)$/;

/** Apply the address to the settings, and say what could not be used. */
export function read() {
  const ignored = [];
  const query = new URLSearchParams(location.search);
  const version = query.get("v") ?? VERSION;
  for (const [name, text] of query) {
    if (name === "v" || TRACKING.test(name)) continue;
    const value = text.replace(/^0+(?=\d+$)/, "");
    if (version === VERSION && settings.accepts(name, value)) settings.set(name, value);
    else ignored.push(`${name}=${text}`.slice(0, 40));
  }
  if (version !== VERSION) {
    notify("This link is in a format that the page does not know, so its settings were ignored.");
  } else if (query.get("table") === "own") {
    const returned = ["reload", "back_forward"].includes(performance.getEntriesByType("navigation")[0]?.type);
    if (returned) notify("Your file was forgotten when the page closed. Open it again to use it.");
    else notify("This link was made on someone’s own file, which a link cannot carry. Ignored: table=own.");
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
  const write = () => {
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", address()), 150);
  };
  settings.subscribe(write);
  // Back and Forward move between places on the page, whose addresses hold the settings as they were then.
  addEventListener("popstate", () => timer && write());
}

export const sectionInView = () =>
  all("main > section[id]").findLast((one) => isShown(one) && one.getBoundingClientRect().top < innerHeight / 3);

/** The link leads to the section that the reader has in front of them. */
export async function copy() {
  history.replaceState(null, "", Object.assign(new URL(address()), { hash: sectionInView()?.id ?? "" }));
  const own = settings.get("table") === "own" ? " It holds your settings, and nothing from your file." : "";
  const done = await copied(address());
  notify(`The link is ${done ? "copied" : "in the address bar: copy it from there"}.${own}`);
}

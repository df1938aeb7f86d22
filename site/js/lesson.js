// A lesson link shows only the sections that its setting "lesson" names. See docs/classroom.md.

import { demos } from "./demo.js";
import { all, element } from "./dom.js";
import * as levels from "./levels.js";
import * as settings from "./settings.js";

/** Announces "change" when sections have been hidden or shown. */
export const events = new EventTarget();

// The credits stay, as the data's licences ask.
const sections = all("main > section:not(#credits)");
const whole = element("button", {}, "Show the whole page");
const note = element("p", { className: "lesson", hidden: true }, "This is a lesson: it shows some parts of the page. ", whole);

function show(isShown) {
  for (const section of sections) section.hidden = !isShown(section);
  for (const demo of demos.values()) demo.catchUp();
  events.dispatchEvent(new Event("change"));
}

function apply() {
  const names = settings.get("lesson").split(".");
  const picked = sections.filter(({ id }) => names.includes(id));
  note.hidden = !picked.length;
  show((section) => note.hidden || picked.includes(section));
  picked.forEach(levels.reveal);
}

/** Bring back the hidden section that a link leads to, if there is one. */
function admit(hash) {
  const wanted = document.getElementById(hash?.slice(1))?.closest("section[hidden]");
  if (wanted) show((section) => section === wanted || !section.hidden);
  return Boolean(wanted);
}

export function start() {
  document.querySelector(".opening").after(note);
  whole.addEventListener("click", () => {
    settings.set("lesson", "");
    Object.assign(sections[0], { tabIndex: -1 }).focus({ preventScroll: true });
  });
  settings.subscribe((name) => name === "lesson" && apply());
  document.addEventListener("click", ({ target }) => admit(target.closest("a[href^='#']")?.hash));
  addEventListener("hashchange", () => admit(location.hash) && levels.followHash());
  apply();
  admit(location.hash);
}

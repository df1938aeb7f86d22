// The contents list in the bar. It is made from the headings whenever it opens, so it follows a lesson link.

import { all, element } from "./dom.js";
import { sectionInView } from "./link.js";

const menu = document.getElementById("contents");

function entry(section, here) {
  const words = section.querySelector("h2").cloneNode(true).childNodes;
  const link = element("a", { href: `#${section.id}` }, ...words);
  if (section === here) link.setAttribute("aria-current", "location");
  return element("li", {}, link);
}

function fill() {
  const [sections, here] = [all("main > section[id]:not([hidden]):has(h2)"), sectionInView()];
  for (const list of all("ul, ol", menu)) {
    const listed = sections.filter((section) => section.matches(".folded, #credits") === list.matches("ul"));
    list.replaceChildren(...listed.map((section) => entry(section, here)));
    list.parentElement.hidden = !listed.length;
  }
}

export function start() {
  menu.querySelector("summary").addEventListener("click", fill);
  document.addEventListener("click", ({ target }) => {
    if (!menu.contains(target) || target.closest("a")) menu.open = false;
  });
  menu.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget && !menu.contains(relatedTarget)) menu.open = false;
  });
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });
}

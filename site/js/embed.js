// ?embed=ID shows one card alone, as large as the window holds it whole. See docs/links.md.

import { all, copied, element, root } from "./dom.js";
import * as levels from "./levels.js";
import * as link from "./link.js";
import { tableName } from "./python.js";
import * as settings from "./settings.js";

const SLIDE = { width: 960, height: 540 };
const LARGEST = 1.3; // times the page's own type, on a slide of that size
const SMALLEST = 0.7;
const NARROW = 640; // a window narrower than this scrolls, as the page does on a phone
const dialog = document.getElementById("embedding");

/** By name: a section's id for its main card, and for any other the id of its first figure. */
const cards = new Map();
for (const section of all("main > section:not(#own, #class, #code)")) {
  const found = all(".demo:not(.unscripted):has(figure[id])", section);
  const main = found.find((card) => !card.matches(".extra"));
  for (const card of found) cards.set(card === main ? section.id : card.querySelector("figure[id]").id, card);
}

const titleOf = (card) => card.closest("section").querySelector("h2");

/** The page's address with some settings changed, or left out where they are null. */
function addressWith(changes, hash = "") {
  const address = Object.assign(new URL(link.address()), { hash });
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) address.searchParams.delete(name);
    else address.searchParams.set(name, value);
  }
  return address.href;
}

function offer(name, card) {
  const isOwn = settings.get("table") === "own";
  const src = addressWith({ embed: name, lesson: null, ...(isOwn && { table: null, strictness: null, rounds: null }) });
  const frame = element("iframe", { ...SLIDE, title: `Fair Without Asking: ${titleOf(card).innerText}` });
  const code = dialog.querySelector("textarea");
  code.value = frame.outerHTML.replace("<iframe", `<iframe src="${src.replaceAll("&", "&amp;")}" style="border:0;max-width:100%"`);
  dialog.querySelector("a").href = src;
  dialog.querySelector(".if-own").hidden = !isOwn;
  dialog.querySelector("[role=status]").textContent = "";
  dialog.showModal();
  code.select();
}

async function copyCode() {
  const done = await copied(dialog.querySelector("textarea").value);
  dialog.querySelector("[role=status]").textContent = done ? "Copied." : "Select the code, and copy it.";
}

/** Scale the card to fit. It never grows during a drag, so that the slider stays under the finger. */
function keepFitted(card) {
  let scale;
  const shrink = () => {
    const slide = Math.min(innerWidth / SLIDE.width, innerHeight / SLIDE.height);
    root.toggleAttribute("data-slide", innerWidth >= NARROW);
    if (innerWidth < NARROW) return;
    for (scale ??= LARGEST * slide; ; scale *= 0.98) {
      root.style.setProperty("--scale", scale);
      if (card.offsetHeight * scale <= innerHeight || scale < SMALLEST * slide) return;
    }
  };
  const afresh = () => ((scale = undefined), shrink());
  new ResizeObserver(() => requestAnimationFrame(shrink)).observe(card);
  addEventListener("resize", afresh);
  card.addEventListener("result", afresh);
  new MutationObserver(afresh).observe(root, { attributeFilter: ["data-typeface"] });
  afresh();
}

function showAlone(card) {
  const home = element("a", { target: "_blank" }, "Fair Without Asking");
  const data = element("span");
  const follow = () => {
    home.href = addressWith({ embed: null }, card.closest("section").id);
    data.textContent = `${card.dataset.about ?? tableName(settings.get("table"))} data · `;
  };
  settings.subscribe(follow);
  follow();
  card.prepend(element("header", {}, element("h1", {}, ...titleOf(card).cloneNode(true).childNodes), element("p", {}, data, home)));
  card.classList.add("embedded");
  for (let node = card; node !== document.body; node = node.parentElement) node.parentElement.classList.add("around");
  levels.reveal(card);
  if (card.matches("details")) card.open = true;
  keepFitted(card);
}

/** Before the address is read. */
export function declare() {
  document.querySelector("[data-setting=embed]").dataset.accepts = [...cards.keys()].join(" ");
}

/** Says whether a card is being shown alone. */
export function start() {
  const alone = cards.get(settings.get("embed"));
  root.toggleAttribute("data-embed", Boolean(alone));
  if (alone) showAlone(alone);
  else {
    dialog.querySelector(".primary").addEventListener("click", copyCode);
    for (const [name, card] of cards) {
      card.append(element("button", { className: "quiet embed", onclick: () => offer(name, card) }, "Embed"));
    }
  }
  return Boolean(alone);
}

// The block that the reader has picked among the filter's bars: its weights, and where it puts the dots.

import { Buttonless } from "./buttonless.js";
import { all, element, worded } from "./dom.js";
import * as filter from "./filter.js";
import { drawStrips, moveDots, placesOf, showCounts } from "./strips.js";

const card = document.getElementById("block");
const chart = card.querySelector(".strips");
let step;

async function show() {
  const { picked } = filter;
  const [contents, details] = await Promise.all([filter.blockContents(), step.details()]);
  const [block, dots] = [contents, details].map((offices) => offices?.[picked.office]?.[picked.index]);
  if (picked !== filter.picked || !block || !dots) return;
  card.querySelector(".name").replaceChildren(...worded(block.title));
  const items = block.weights.map(([weight, name]) => element("li", {}, element("b", {}, weight), name));
  card.querySelector("ul").replaceChildren(...items);
  all(".pull", card).forEach((pull, way) => {
    const [text, share] = dots.pulls[way];
    pull.querySelector("b").textContent = text;
    pull.style.setProperty("--push", share);
  });
  showCounts(chart, { lines: dots.lines, tallies: ["", ""], readouts: [] });
  moveDots(chart, dots.places);
}

/** As an example first comes into view, its dots travel to it from where the ordinary model had them. */
function arrive(entries, observer) {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    observer.unobserve(target);
    moveDots(target, placesOf(target), placesOf(document.getElementById("problem-strips")));
  }
}

export function start() {
  const arrivals = new IntersectionObserver(arrive, { threshold: 0.3 });
  for (const example of all("#filter .extra .strips")) arrivals.observe(example);
  step = new Buttonless("filter", (_, figures) => {
    drawStrips(chart, figures["filter-held"].strips);
    show();
  });
  document.getElementById("filter-panels").addEventListener("pick", show);
}

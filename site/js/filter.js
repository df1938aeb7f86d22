// The filter's panels. Python has worked out every stop, so dragging only switches classes.

import { all, embedded, fetched, manifest, worded } from "./dom.js";
import { showTable } from "./figure.js";
import * as settings from "./settings.js";

const figure = document.getElementById("filter-panels");
const panels = figure.querySelector(".panels");
const card = document.getElementById("block");
let contents;
/** { bar, chart, office, index }. The figure announces each change with a "pick" event. */
export let picked;

function showStop() {
  const { counts, depth, finding } = settings.stopOf("strictness");
  all(".panel", panels).forEach((panel, office) => {
    all("rect", panel).forEach((bar, index) => bar.classList.toggle("passes", index < counts[office]));
    panel.querySelector(".count").textContent = counts[office];
    panel.querySelector(".limit").setAttribute("y", `${depth}%`);
  });
  figure.querySelector(".finding").replaceChildren(...worded(finding));
  if (picked) showVerdict();
}

const showVerdict = () => (card.dataset.block = picked.bar.classList.contains("passes") ? "passes" : "held");

/** Each block's name and weights, by office and bar. Undefined if they cannot be had. */
export function blockContents() {
  contents ??= fetched(manifest.contents).then((response) => response.json());
  return Promise.resolve(contents).catch(() => (contents = undefined));
}

function pick(chart, position) {
  const bars = all("rect", chart);
  const index = Math.max(0, Math.min(bars.length - 1, position));
  const bar = bars[index];
  if (picked?.bar === bar) return;
  picked?.bar.classList.remove("picked");
  bar.classList.add("picked");
  picked = { bar, chart, index, office: all(".panel > svg", panels).indexOf(chart) };
  showVerdict();
  figure.dispatchEvent(new Event("pick"));
}

function point({ target, clientX }) {
  const chart = target.closest(".panel > svg");
  if (!chart) return;
  const { left, width } = chart.getBoundingClientRect();
  pick(chart, Math.floor(((clientX - left) / width) * all("rect", chart).length));
}

function step(event) {
  const move = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (!move) return;
  event.preventDefault();
  pick(event.target, (picked?.chart === event.target ? picked.index : -1) + move);
}

/** A copy of an element, with these attributes. */
function placed(original, attributes) {
  const copy = original.cloneNode(true);
  for (const [name, value] of Object.entries(attributes)) copy.setAttribute(name, value);
  return copy;
}

function panelOf({ grid, paper }, depths, office) {
  const panel = panels.firstElementChild.cloneNode(true);
  const part = (selector) => panel.querySelector(selector);
  const [bar, line] = [part("rect"), part(".grid svg")];
  bar.removeAttribute("class");
  part(".number").textContent = office + 1;
  part(".total").textContent = depths.length;
  part("svg").setAttribute("aria-label", `Blocks of office ${office + 1}. Arrow keys pick one.`);
  part(".bars").setAttribute("viewBox", `0 0 ${depths.length} 100`);
  part(".bars").replaceChildren(...depths.map((y, x) => placed(bar, { x, y })));
  part(".grid").replaceChildren(...grid.map(([y]) => placed(line, { y: `${y}%` })));
  all(".grid text", panel).forEach((label, i) => (label.textContent = grid[i][1]));
  part(".papers").setAttribute("y", `${paper ?? 0}%`);
  part(".papers").setAttribute("visibility", paper ? "visible" : "hidden");
  return panel;
}

/** The panels of another table, or of other dictionaries. */
export function replace(view) {
  panels.replaceChildren(...view.bars.map((depths, office) => panelOf(view, depths, office)));
  contents = view.contents;
  picked = undefined;
  showTable(figure.querySelector("table"), view.table);
  settings.setStops("strictness", view.stops);
  // This study may have no stop as strict as the setting. Python must be sent what the slider shows.
  settings.set("strictness", settings.stopOf("strictness").value);
  showStop();
  pickExample();
}

/** The first office's last block to pass. */
export function pickExample() {
  pick(panels.querySelector("svg"), settings.stopOf("strictness").counts[0] - 1);
}

export function start() {
  settings.setStops("strictness", embedded("stops"));
  settings.subscribe((name) => name === "strictness" && showStop());
  panels.addEventListener("pointermove", point);
  panels.addEventListener("pointerdown", point);
  panels.addEventListener("keydown", step);
}

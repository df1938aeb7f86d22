// The first step. Python has counted every stop of the cut-off, so dragging only looks them up.

import { Buttonless } from "./buttonless.js";
import { all, element, embedded, worded } from "./dom.js";
import { showTable } from "./figure.js";
import * as settings from "./settings.js";
import { dotsOf, moveDots, pickDot, showCounts } from "./strips.js";

const figure = document.getElementById("problem-strips");
const chart = figure.querySelector(".strips");
const strips = all(".strip", chart);
const panel = document.getElementById("followed");
let models = embedded("cut-offs");
let step;
let picked;

const model = () => models[settings.get("see-private")];
const stop = () => model().stops[Number(document.getElementById("cut-off").value)];

function showStop() {
  const { line, tallies, readouts, finding, table } = stop();
  showCounts(chart, { lines: [line, line], tallies, readouts });
  figure.querySelector(".finding").replaceChildren(...worded(finding));
  showTable(figure.querySelector("table"), table);
  showVerdict();
}

function showVerdict() {
  if (!picked) return;
  const [side, index] = picked;
  panel.dataset.flagged = model().places[side][index] >= stop().line;
  panel.dataset.outcome = dotsOf(strips[side])[index].classList.contains("yes");
}

async function follow(side, index) {
  const dot = dotsOf(strips[side])[index];
  if (!dot) return;
  const mine = (picked = [side, index]);
  pickDot(chart, dot);
  const rows = await step.details();
  if (!rows || picked !== mine) return;
  const { score, reasons } = rows[settings.get("see-private")][side][index];
  const items = reasons.map(([name, value, push]) => {
    const arrow = element("span", { className: "push", style: `--push:${Math.abs(push)}` }, push < 0 ? "← lowers" : "raises →");
    return element("li", {}, element("span", {}, `${name}: `, element("b", {}, value)), arrow);
  });
  panel.querySelector("ul").replaceChildren(...items);
  panel.querySelector(".score").textContent = score;
  panel.dataset.side = side;
  showVerdict();
}

/** A dot of the group with a high score, but not the highest. */
function followExample() {
  const side = dotsOf(strips[0]).length ? 0 : 1;
  follow(side, Math.floor(0.8 * dotsOf(strips[side]).length));
}

function point({ target, clientX, clientY }) {
  const side = strips.indexOf(target.closest(".strip"));
  if (side < 0) return;
  const distances = dotsOf(strips[side]).map((dot) => {
    const { x, y, width } = dot.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, y + width / 2 - clientY);
  });
  const index = distances.indexOf(Math.min(...distances));
  if (distances[index] < 24 && `${picked}` !== `${[side, index]}`) follow(side, index);
}

/** Through both strips, in large steps, so that a few presses meet every kind of row. */
function followNext() {
  const dots = strips.flatMap((strip, side) => dotsOf(strip).map((_, index) => [side, index]));
  const now = dots.findIndex((dot) => `${dot}` === `${picked}`);
  follow(...dots[(now + (dots.length % 37 ? 37 : 1)) % dots.length]);
}

function showModel() {
  moveDots(chart, model().places);
  showStop();
  if (picked) follow(...picked);
  else followExample();
}

export function start() {
  step = new Buttonless("problem", (values) => {
    models = values.models;
    picked = undefined;
    showModel();
  });
  settings.subscribe((name) => {
    if (name === "cut-off") showStop();
    if (name === "see-private") showModel();
  });
  chart.addEventListener("pointermove", point);
  chart.addEventListener("pointerdown", point);
  panel.querySelector("button").addEventListener("click", followNext);
  showModel();
}

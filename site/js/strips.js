// Moves the dots of a strips figure to where Python has placed them. See templates/strips.html.

import { all, element, isShown, worded } from "./dom.js";

const TRAVEL = 1000; // milliseconds
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const frames = new WeakMap();

const placeOf = (node, side = "cx") => parseFloat(node.getAttribute(side));
export const dotsOf = (strip) => all("circle", strip);

export const placesOf = (chart) => all(".strip", chart).map((strip) => dotsOf(strip).map((dot) => placeOf(dot)));

/** Add or remove dots until the strip has this many. Their heights are those that the template gives. */
function muster(strip, count) {
  const dots = dotsOf(strip);
  for (const dot of dots.splice(count)) dot.remove();
  while (dots.length < count) {
    const dot = document.createElementNS("http://www.w3.org/2000/svg", "circle");
    dot.setAttribute("r", 4);
    dot.setAttribute("cy", `${Math.round(24 + 68 * ((dots.length * 0.618034) % 1))}%`);
    dots.push(strip.querySelector("g").appendChild(dot));
  }
  return dots;
}

/** Dots that fall short of a cut are paler, and a picked one keeps its ring. */
function shade(chart) {
  const picked = chart.querySelector(".picked");
  for (const side of picked ? ["cx", "cy"] : []) chart.querySelector(".ring").setAttribute(side, picked.getAttribute(side));
  const shaded = chart.classList.contains("shaded");
  for (const strip of all(".strip", chart)) {
    const line = placeOf(strip.querySelector(".beyond"), "x");
    for (const dot of dotsOf(strip)) dot.classList.toggle("short", shaded && placeOf(dot) < line);
  }
}

/** Circle one dot. The ring is drawn last, so that a crowd cannot hide it. */
export function pickDot(chart, dot) {
  const ring = chart.querySelector(".ring") ?? document.createElementNS(dot.namespaceURI, "ellipse");
  for (const [name, value] of [["class", "ring"], ["rx", 8], ["ry", 8]]) ring.setAttribute(name, value);
  chart.querySelector(".picked")?.classList.remove("picked");
  dot.classList.add("picked");
  dot.ownerSVGElement.append(ring);
  shade(chart);
}

/** `places` has a list for each strip, in percent. The dots set out from `starts`, or from where they are. */
export function moveDots(chart, places, starts) {
  const trips = all(".strip", chart).flatMap((strip, side) =>
    muster(strip, places[side].length).map((dot, index) => {
      const to = places[side][index];
      return { dot, to, from: starts?.[side][index] ?? (placeOf(dot) || to) };
    }),
  );
  const began = performance.now();
  const still = calm.matches || trips.every(({ from, to }) => from === to) || !isShown(chart);
  const step = (now) => {
    const left = still ? 0 : Math.min(1, Math.max(0, 1 - (now - began) / TRAVEL));
    const eased = left * left * (3 - 2 * left);
    for (const { dot, from, to } of trips) dot.setAttribute("cx", `${to + (from - to) * eased}%`);
    shade(chart);
    if (left) frames.set(chart, requestAnimationFrame(step));
  };
  cancelAnimationFrame(frames.get(chart));
  step(began);
}

/** The lines, the counts and what is built from them. `lines` and `tallies` have one for each strip. */
export function showCounts(chart, { lines, tallies, readouts }) {
  all(".strip", chart).forEach((strip, side) => {
    const beyond = strip.querySelector(".beyond");
    beyond.setAttribute("x", `${lines[side] ?? 0}%`);
    beyond.setAttribute("display", lines[side] === null ? "none" : "inline");
    strip.querySelector(".tally").replaceChildren(...worded(tallies[side]));
  });
  const parts = readouts.flatMap(({ name, colour, value, working }) => {
    const result = element("b", {}, ...worded(`${name} ${value}`));
    return [element("span", { className: colour }, result, " ", element("span", {}, ...worded(working))), " "];
  });
  chart.querySelector(".readouts").replaceChildren(...parts);
  shade(chart);
}

export function drawStrips(chart, { strips, ticks, title, outcome, line_name: lineName, shaded, readouts }) {
  chart.classList.toggle("shaded", shaded);
  all(".strip", chart).forEach((strip, side) => {
    const { name, outcomes } = strips[side];
    strip.querySelector("b").textContent = name;
    strip.querySelector("text").textContent = lineName;
    muster(strip, outcomes.length).forEach((dot, index) => dot.setAttribute("class", outcomes[index] === "1" ? "yes" : "no"));
  });
  const marks = ticks.map(([x, text]) => element("span", { style: `left:${x}%` }, ...worded(text)));
  chart.querySelector(".marks").replaceChildren(...marks);
  chart.querySelector(".outcome").textContent = outcome;
  chart.querySelector(".axis-x").replaceChildren(...worded(title));
  showCounts(chart, { lines: strips.map(({ line }) => line), tallies: strips.map(({ tally }) => tally), readouts });
  moveDots(chart, strips.map(({ places }) => places));
}

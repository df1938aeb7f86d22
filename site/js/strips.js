// Moves the dots of a strips figure to where Python has placed them. See templates/strips.html.

import { all, element, isShown, worded } from "./dom.js";

const TRAVEL = 900; // milliseconds
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const frames = new WeakMap();

const placeOf = (node, side = "cx") => parseFloat(node.getAttribute(side));
export const dotsOf = (strip) => all("circle:not(.spare)", strip);

/** Dots that fall short of a cut are paler. */
function shade(chart) {
  const shaded = chart.classList.contains("shaded");
  for (const strip of all(".strip", chart)) {
    const line = placeOf(strip.querySelector(".beyond"), "x");
    for (const dot of dotsOf(strip)) dot.classList.toggle("short", shaded && placeOf(dot) < line);
  }
}

/** `places` has a list for each strip, in percent. The dots set out from `starts`, or from where they are. */
export function moveDots(chart, places, starts) {
  const trips = all(".strip", chart).flatMap((strip, side) =>
    dotsOf(strip).map((dot, index) => {
      const to = places[side][index];
      return { dot, to, from: starts?.[side][index] ?? (placeOf(dot) || to) };
    }),
  );
  const began = performance.now();
  const still = calm.matches || !isShown(chart) || trips.every(({ from, to }) => from === to);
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

export function drawStrips(chart, { strips, ticks, title, line_name: lineName, shaded, readouts }) {
  chart.classList.toggle("shaded", shaded);
  all(".strip", chart).forEach((strip, side) => {
    const { name, outcomes } = strips[side];
    strip.querySelector("b").textContent = name;
    strip.querySelector("text").textContent = lineName;
    all("circle", strip).forEach((dot, index) => {
      dot.setAttribute("class", { 0: "no", 1: "yes" }[outcomes[index]] ?? "spare");
    });
  });
  const marks = ticks.map(([x, text]) => element("span", { style: `left:${x}%` }, ...worded(text)));
  chart.querySelector(".marks").replaceChildren(...marks);
  chart.querySelector(".axis-x").replaceChildren(...worded(title));
  showCounts(chart, { lines: strips.map(({ line }) => line), tallies: strips.map(({ tally }) => tally), readouts });
  moveDots(chart, strips.map(({ places }) => places));
}

// Puts a figure from Python into its place: the chart, the axis titles, the finding and the table.

import { element, worded } from "./dom.js";
import { draw } from "./plot.js";

export function showTable(table, [header = [], ...rows]) {
  const cell = (tag, text, properties) => element(tag, properties, ...worded(text));
  const head = element("tr", {}, ...header.map((text) => cell("th", text, { scope: "col" })));
  const body = rows.map(([first, ...rest]) =>
    element("tr", {}, cell("th", first, { scope: "row" }), ...rest.map((text) => cell("td", text))),
  );
  table.replaceChildren(element("thead", {}, head), element("tbody", {}, ...body));
}

async function showFigure(figure, { plot, x, y, finding, table }) {
  if (plot) await draw(figure.querySelector(".plot"), plot);
  for (const [part, text] of [[".axis-x", x], [".axis-y", y], [".finding", finding]]) {
    const place = figure.querySelector(part);
    const words = element("span", {}, ...worded(text ?? ""));
    // Findings are read aloud when they change, so leave one that is the same alone.
    if (place && place.textContent !== words.textContent) place.replaceChildren(words);
  }
  showTable(figure.querySelector("table"), table);
}

function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve));
}

/** `figures` is by id. Each chart gets a task of its own; it stops early once `wanted()` is false. */
export async function showFigures(figures, wanted = () => true) {
  for (const [id, figure] of Object.entries(figures)) {
    if (!wanted()) return;
    await showFigure(document.getElementById(id), figure);
    if (figure.plot) await nextTask();
  }
}

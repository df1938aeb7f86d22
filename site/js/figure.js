// Puts a figure from Python into its place: the chart, the axis titles, the finding and the table.

import { element, worded } from "./dom.js";
import { drawStrips } from "./strips.js";

export function showTable(table, [header = [], ...rows]) {
  const cell = (tag, text, properties) => element(tag, properties, ...worded(text));
  const head = element("tr", {}, ...header.map((text) => cell("th", text, { scope: "col" })));
  const body = rows.map(([first, ...rest]) =>
    element("tr", {}, cell("th", first, { scope: "row" }), ...rest.map((text) => cell("td", text))),
  );
  table.replaceChildren(element("thead", {}, head), element("tbody", {}, ...body));
}

function showFigure(figure, { plot, strips, x, y, finding, table }) {
  figure.removeAttribute("data-blank");
  // Python has escaped all the text in a drawing.
  if (plot) figure.querySelector(".plot").innerHTML = plot;
  if (strips) drawStrips(figure.querySelector(".strips"), strips);
  for (const [part, text] of [[".axis-x", x], [".axis-y", y], [".finding", finding]]) {
    const place = figure.querySelector(part);
    const words = element("span", {}, ...worded(text ?? ""));
    // Findings are read aloud when they change, so leave one that is the same alone.
    if (place && place.textContent !== words.textContent) place.replaceChildren(words);
  }
  showTable(figure.querySelector("table"), table);
}

/** `figures` is by id. */
export function showFigures(figures) {
  for (const [id, figure] of Object.entries(figures)) showFigure(document.getElementById(id), figure);
}

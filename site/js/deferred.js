// Draws the figures that the page comes without, to keep its first paint light. See builder/deferred.py.

import { embedded, fetched } from "./dom.js";
import { showFigures } from "./figure.js";

let figures = {};

/** Back to how the build drew it. */
export const restore = ({ id }) => figures[id] && showFigures({ [id]: figures[id] });

/** A figure a task, unless Python has drawn it meanwhile. If this fails they stay blank until a press. */
export async function start() {
  figures = await fetched(embedded("deferred")).then((response) => response.json()).catch(() => ({}));
  for (const id of Object.keys(figures)) {
    const figure = document.getElementById(id);
    setTimeout(() => figure.hasAttribute("data-blank") && restore(figure));
  }
}

// Draws Python's charts with Plotly, in the page's colours, wording and width.

import { atLevel, element, isShown, manifest, root } from "./dom.js";

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false };
const charts = new Map();
let loading;

export function loadPlotly() {
  return (loading ??= new Promise((resolve, reject) => {
    const script = element("script", { src: `${manifest.runtime}plotly.js` });
    script.onload = script.onerror = () => {
      if (window.Plotly) return resolve();
      loading = undefined;
      reject(new Error("The chart library could not be downloaded."));
    };
    document.head.append(script);
  }));
}

/** The chart with colours in place of their names, and one wording in place of two. */
function dressed(value, style) {
  if (typeof value === "string") {
    const colour = /^var\((--\w+)\)$/.exec(value);
    return (colour && style.getPropertyValue(colour[1]).trim()) || atLevel(value);
  }
  if (Array.isArray(value)) return value.map((item) => dressed(item, style));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, dressed(item, style)]));
}

async function paint(holder) {
  const chart = charts.get(holder);
  const { clientWidth: width, clientHeight: height } = holder;
  // A hidden chart has no width; the observer paints it once it is revealed.
  chart.width = isShown(holder) ? width : 0;
  if (!chart.width) return;
  const style = getComputedStyle(root);
  const font = { family: style.getPropertyValue("--sans"), size: 12, color: "var(--muted)" };
  const look = {
    ...{ width, height, font, showlegend: false, dragmode: false, barmode: "overlay", hovermode: "closest" },
    ...{ paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)" },
    hoverlabel: { bgcolor: "var(--ink)", bordercolor: "var(--ink)", font: { ...font, color: "var(--card)" } },
  };
  const { data, layout } = dressed({ data: chart.plot.data, layout: { ...look, ...chart.plot.layout } }, style);
  holder.querySelector(".still")?.remove();
  await Plotly.react(holder, data, layout, CONFIG);
}

const sizes = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.clientWidth !== charts.get(target).width) paint(target);
  }
});

export async function draw(holder, plot) {
  await loadPlotly();
  charts.set(holder, { plot });
  sizes.observe(holder);
  await paint(holder);
}

/** One chart a task, so that the page stays responsive. */
export function redrawAll() {
  for (const holder of charts.keys()) setTimeout(paint, 0, holder);
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redrawAll);
document.addEventListener(
  "toggle",
  ({ target }) => {
    for (const [holder, { width }] of charts) if (!width && target.contains(holder)) paint(holder);
  },
  true,
);

// Saving a figure as an image or as CSV. The files are made here; nothing is sent anywhere.

import { all, element, isShown, isTechnical, manifest, root } from "./dom.js";
import * as python from "./python.js";

const PAINTED = [
  ...["display", "fill", "fill-opacity", "opacity", "paint-order", "stroke", "stroke-dasharray"],
  ...["stroke-linejoin", "stroke-opacity", "stroke-width", "font-family", "font-size", "font-weight"],
  ...["text-anchor", "overflow", "vector-effect"],
];
const PAD = 24;
// Labels hang outside their drawing; this much of that is kept.
const SPILL = 80;

export function save(name, content, type) {
  const link = element("a", { href: URL.createObjectURL(new Blob([content], { type })), download: name });
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
}

/** The text that the current level shows, even inside a folded table. */
function shownText(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  return getComputedStyle(node).display === "none" ? "" : [...node.childNodes].map(shownText).join("");
}

/** Text that a spreadsheet would run as a formula gets an apostrophe. */
export function csv(rows) {
  const field = (text) => {
    const safe = /^\s*[=+\-@]/.test(text) && !/^[+-]?[\d.]+%?$/.test(text) ? `'${text}` : text;
    return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  };
  return `\ufeff${rows.map((row) => row.map(field).join(",")).join("\r\n")}\r\n`;
}

export function saveTable(figure) {
  const rows = all("tr", figure).map((row) => [...row.cells].map((cell) => shownText(cell).trim()));
  save(`${figure.id}.csv`, csv(rows), "text/csv");
}

/** The chart alone, for a paper or a slide. Python makes the file, as it does for the command line. */
export async function saveDrawing(figure) {
  const holder = figure.querySelector(".plot");
  const plot = {
    drawn: holder.innerHTML,
    titles: [".axis-x", ".axis-y"].map((part) => shownText(figure.querySelector(part))),
    height: parseInt(holder.style.getPropertyValue("--height")),
    colours: manifest.colours,
    technical: isTechnical(),
  };
  const name = `${figure.id}.svg`;
  save(name, (await python.run("plots.save", { plot })).values.file, "image/svg+xml");
}

/** An SVG element as an image, with the styles that the page gives it written in. */
async function picture(svg) {
  const copy = svg.cloneNode(true);
  const copies = [copy, ...all("*", copy)];
  [svg, ...all("*", svg)].forEach((node, index) => {
    const style = getComputedStyle(node);
    for (const name of PAINTED) copies[index].style?.setProperty(name, style.getPropertyValue(name));
  });
  const { width, height } = svg.getBoundingClientRect();
  for (const [name, value] of Object.entries({ x: SPILL, y: SPILL, width, height })) copy.setAttribute(name, value);
  const size = `width="${width + 2 * SPILL}" height="${height + 2 * SPILL}"`;
  const markup = `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${new XMLSerializer().serializeToString(copy)}</svg>`;
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(markup)}` });
  await image.decode();
  return image;
}

/** Write each word of the element where the page has it. */
function write(context, holder) {
  const texts = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    if (text.parentElement.closest("svg") || !isShown(text.parentElement)) continue;
    const { color, fontWeight, fontSize, fontFamily } = getComputedStyle(text.parentElement);
    Object.assign(context, { fillStyle: color, font: `${fontWeight} ${fontSize} ${fontFamily}` });
    for (const { 0: word, index } of text.data.matchAll(/[^\s-]*-|[^\s-]+/g)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      const { left, top } = range.getBoundingClientRect();
      context.fillText(word, left, top + context.measureText(word).fontBoundingBoxAscent);
    }
  }
}

export async function saveImage(figure) {
  const parts = all("figcaption, .chart, .finding", figure);
  const drawings = all(".chart svg:not(svg svg)", figure);
  const images = await Promise.all(drawings.map(picture));
  const { left, top, width } = figure.getBoundingClientRect();
  const height = parts.at(-1).getBoundingClientRect().bottom - top;
  const canvas = element("canvas", { width: 2 * (width + 2 * PAD), height: 2 * (height + 2 * PAD) });
  const context = canvas.getContext("2d");
  context.fillStyle = getComputedStyle(root).getPropertyValue("--card");
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(2, 2);
  context.translate(PAD - left, PAD - top);
  drawings.forEach((svg, index) => {
    const box = svg.getBoundingClientRect();
    context.drawImage(images[index], box.left - SPILL, box.top - SPILL);
  });
  for (const part of parts) write(context, part);
  canvas.toBlob((blob) => save(`${figure.id}.png`, blob, "image/png"));
}

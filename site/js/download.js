// Saving a figure as an image, as SVG or as CSV. The files are made here; nothing is sent anywhere.

import { all, element, isShown, isTechnical, manifest, root } from "./dom.js";
import * as python from "./python.js";
import * as settings from "./settings.js";

const PAINTED = [
  ...["display", "fill", "fill-opacity", "opacity", "paint-order", "stroke", "stroke-dasharray"],
  ...["stroke-linejoin", "stroke-opacity", "stroke-width", "font-family", "font-size", "font-weight"],
  ...["text-anchor", "overflow", "vector-effect", "r"],
];
const PAD = 24;
// Labels hang outside their drawing; this much of that is kept.
const SPILL = 80;

export function save(name, content, type) {
  const link = element("a", { href: URL.createObjectURL(new Blob([content], { type })), download: name });
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
}

/** Text as part of a file's name. */
export const slug = (text) => text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+(\.\d+)?/gu).join("-");

/**
 * The table and the settings that a figure was drawn with, and a file name that holds both. They are those of
 * its card's controls, as of the card's `drawnWith`. A figure on a table of its own names it in `data-about`.
 */
function origin(figure) {
  const card = figure.closest(".demo") ?? figure;
  const part = figure.closest(".buttonless") ?? card;
  const used = { ...settings.snapshot(), ...python.settingsOf(), ...part.drawnWith };
  const about = figure.closest("[data-about]")?.dataset.about;
  const names = new Set(all("[data-setting]", card).map((control) => control.dataset.setting));
  if (Number(used.rounds) && !about) names.add("rounds");
  const chosen = [...names].map((name) => `${name} ${used[name]}`);
  if (part.matches("[data-stale], [data-stale] :not(.buttonless)")) chosen.push("out of date");
  const table = about ?? python.tableName(used.table);
  return { table, chosen: chosen.join(", "), name: slug([figure.id, table, ...chosen].join(" ")) };
}

/** The text that the current level shows, even inside a folded table. */
function shownText(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  return getComputedStyle(node).display === "none" ? "" : [...node.childNodes].map(shownText).join("");
}

/** Text that a spreadsheet would run as a formula gets an apostrophe, in a way that can be undone. */
export function csv(rows) {
  const field = (text) => {
    const safe = /^'*\s*[=+\-@]/.test(text) && !/^[+-]?[\d.]+%?$/.test(text) ? `'${text}` : text;
    return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  };
  return `\ufeff${rows.map((row) => row.map(field).join(",")).join("\r\n")}\r\n`;
}

export function saveTable(figure) {
  const rows = all("tr", figure).map((row) => [...row.cells].map((cell) => shownText(cell).trim()));
  const { table, chosen, name } = origin(figure);
  save(`${name}.csv`, csv(rows.map((row, index) => [...row, ...(index ? [table, chosen] : ["Data", "Settings"])])), "text/csv");
}

/** The chart alone, for a paper or a slide. */
export async function saveDrawing(figure) {
  const { table, chosen, name } = origin(figure);
  const described = element("desc", {}, `Data: ${table}. Settings: ${chosen || "none"}.`).outerHTML;
  const file = figure.querySelector(".plot") ? await fromPython(figure) : traced(figure.querySelector(".chart"));
  save(`${name}.svg`, file.replace(/<svg[^>]*>/, (opening) => opening + described), "image/svg+xml");
}

/** Python makes a plot's file, as it does for the command line. */
async function fromPython(figure) {
  const holder = figure.querySelector(".plot");
  const plot = {
    drawn: holder.innerHTML,
    titles: [".axis-x", ".axis-y"].map((part) => shownText(figure.querySelector(part))),
    height: parseInt(holder.style.getPropertyValue("--height")),
    colours: manifest.colours,
    technical: isTechnical(),
  };
  return (await python.run("plots.save", { plot })).values.file;
}

/** Dots and panels are laid out by the page, so their file is a copy of what it shows. */
function traced(chart) {
  const { left, top, width, height } = chart.getBoundingClientRect();
  const paper = { x: left - PAD, y: top - PAD, width: width + 2 * PAD, height: height + 2 * PAD };
  const drawings = all("svg:not(svg svg)", chart).filter(isShown).map((svg) => styled(svg, svg.getBoundingClientRect()));
  const texts = [...words(chart)].map(({ word, box, style }) => {
    const font = { "font-family": style.fontFamily, "font-size": style.fontSize, "font-weight": style.fontWeight };
    // Its length is fixed, since whoever opens the file may lack our typeface.
    const place = { x: box.left, y: box.top + 0.75 * box.height, textLength: box.width, lengthAdjust: "spacingAndGlyphs" };
    return shape("text", { ...place, fill: style.color, ...font }, word);
  });
  const ground = shape("rect", { ...paper, fill: getComputedStyle(root).getPropertyValue("--card") });
  const frame = { width: paper.width, height: paper.height, viewBox: Object.values(paper).join(" ") };
  return new XMLSerializer().serializeToString(shape("svg", frame, ground, ...drawings, ...texts));
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** A copy of an SVG element at this place, with the styles that the page gives it written in. */
function styled(svg, { x, y }) {
  const copy = svg.cloneNode(true);
  const copies = [copy, ...all("*", copy)];
  [svg, ...all("*", svg)].forEach((node, index) => {
    const style = getComputedStyle(node);
    for (const name of PAINTED) copies[index].style?.setProperty(name, style.getPropertyValue(name));
  });
  const { width, height } = svg.getBoundingClientRect();
  for (const [name, value] of Object.entries({ x, y, width, height })) copy.setAttribute(name, value);
  return copy;
}

async function picture(svg) {
  const { width, height } = svg.getBoundingClientRect();
  const whole = shape("svg", { width: width + 2 * SPILL, height: height + 2 * SPILL }, styled(svg, { x: SPILL, y: SPILL }));
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(whole))}` });
  await image.decode();
  return image;
}

/** Each word that the element shows outside its drawings, with its place and its style. */
function* words(holder) {
  const texts = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    if (text.parentElement.closest("svg") || !isShown(text.parentElement)) continue;
    const style = getComputedStyle(text.parentElement);
    if (style.visibility === "hidden") continue;
    for (const { 0: word, index } of text.data.matchAll(/[^\s-]*-|[^\s-]+/g)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      yield { word, style, box: range.getBoundingClientRect() };
    }
  }
}

function write(context, holder) {
  for (const { word, box, style } of words(holder)) {
    Object.assign(context, { fillStyle: style.color, font: `${style.fontWeight} ${style.fontSize} ${style.fontFamily}` });
    context.fillText(word, box.left, box.top + context.measureText(word).fontBoundingBoxAscent);
  }
}

/** What an image has under its finding: the key, if that stands outside the figure, and the figure's origin. */
function footer(figure, source) {
  const keys = figure.querySelector(".key") ? [] : all(".key:not(figure .key)", figure.closest(".demo") ?? figure);
  return element("div", { className: "footer" }, ...keys.map((key) => key.cloneNode(true)), element("p", {}, source));
}

export async function saveImage(figure) {
  const { table, chosen, name } = origin(figure);
  const drawings = all(".chart svg:not(svg svg)", figure).filter(isShown);
  const images = await Promise.all(drawings.map(picture));
  const parts = all("figcaption, .chart, .key:not(.chart .key), .finding", figure);
  const { left, top, width } = figure.getBoundingClientRect();
  // It is laid out only for as long as the drawing takes, so the reader never sees it.
  const foot = footer(figure, [`Data: ${table}`, chosen, document.title].filter(Boolean).join(" · "));
  parts.at(-1).after(foot);
  const height = foot.getBoundingClientRect().bottom - top;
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
  for (const part of [...parts, foot]) write(context, part);
  foot.remove();
  canvas.toBlob((blob) => save(`${name}.png`, blob, "image/png"));
}

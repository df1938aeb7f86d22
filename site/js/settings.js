// The page's one state. Every control with data-setting="name" shows and changes the setting of that name,
// and the controls' own markup gives the defaults and the values that are allowed. Values are text.

import { all, atLevel, worded } from "./dom.js";

const values = new Map();
const stops = new Map();
const listeners = [];
export const defaults = new Map();

const controlsOf = (name) => all(`[data-setting="${name}"]`);
const size = (value) => (value === "none" ? Infinity : Number(value));

export const get = (name) => values.get(name);
export const snapshot = () => Object.fromEntries(values);
/** `listener(name)` is called after each change. */
export const subscribe = (listener) => listeners.push(listener);

export function set(name, value) {
  if (values.get(name) === value) return;
  values.set(name, value);
  if (name === "level") for (const control of all("[data-changed]")) control.removeAttribute("data-changed");
  (name === "level" ? [...values.keys()] : [name]).forEach(show);
  for (const listener of listeners) listener(name);
}

export function accepts(name, value) {
  return values.has(name) && controlsOf(name).some((control) => allows(control, name, value));
}

function allows(control, name, value) {
  const { accepts: listed } = control.dataset;
  if (listed) return listed.split(" ").includes(value);
  if (control.type === "range") return stops.get(name).some((stop) => stop.value === value);
  if (control.type === "radio") return control.value === value;
  if (control.type === "checkbox") return ["on", "off"].includes(value);
  if (control.options) return [...control.options].some((option) => option.value === value);
  if (control.type === "number" && !/^\d+$/.test(value)) return false;
  return Object.assign(control.cloneNode(), { value, required: true, disabled: false }).validity.valid;
}

/** A slider moves between stops, rising, each a { value, label }. */
export function setStops(name, list) {
  stops.set(name, list);
  for (const control of controlsOf(name)) control.max = list.length - 1;
  if (values.has(name)) show(name);
}

/** The slider's stop: the first that is not below its value. */
export function stopOf(name) {
  const list = stops.get(name);
  return list.find((stop) => size(stop.value) >= size(values.get(name))) ?? list.at(-1);
}

export function show(name) {
  const value = values.get(name);
  for (const control of controlsOf(name)) {
    if (control.type === "radio") control.checked = control.value === value;
    else if (control.type === "checkbox") control.checked = value === "on";
    else if (control.type === "range") showStop(control, name);
    else control.value = value;
    control.removeAttribute("data-refused");
    // A setting that is not at its default comes into view at any reading level, and stays until that changes.
    if (value !== defaults.get(name)) control.closest(".control")?.toggleAttribute("data-changed", true);
  }
}

function showStop(control, name) {
  const stop = stopOf(name);
  control.value = stops.get(name).indexOf(stop);
  control.style.setProperty("--filled", control.value / control.max);
  control.setAttribute("aria-valuetext", atLevel(stop.label));
  control.closest(".control").querySelector(".reading").replaceChildren(...worded(stop.label));
}

function defaultOf(control) {
  if (control.type === "range") return control.dataset.default;
  if (control.type === "radio") return control.defaultChecked ? control.value : undefined;
  if (control.type === "checkbox") return control.defaultChecked ? "on" : "off";
  if (control.options) return ([...control.options].find((o) => o.defaultSelected) ?? control.options[0]).value;
  return control.defaultValue;
}

function read({ target: control, type }) {
  const name = control.dataset?.setting;
  if (!name || (type === "input") !== (control.type === "range")) return;
  if (control.type === "range") set(name, stops.get(name)[control.value].value);
  else if (control.type === "checkbox") set(name, control.checked ? "on" : "off");
  else if (control.type !== "number") set(name, control.value);
  else {
    const isGood = accepts(name, control.value);
    if (isGood) set(name, String(Number(control.value)));
    show(name);
    control.toggleAttribute("data-refused", !isGood);
    control.dispatchEvent(new Event("judged", { bubbles: true }));
  }
}

export function start() {
  for (const control of all("[data-setting]")) {
    const { setting: name, stops: own } = control.dataset;
    if (own) setStops(name, JSON.parse(own));
    const value = defaultOf(control);
    if (value !== undefined && !defaults.has(name)) defaults.set(name, value);
  }
  for (const [name, value] of defaults) {
    values.set(name, value);
    show(name);
  }
  document.addEventListener("input", read);
  document.addEventListener("change", read);
}

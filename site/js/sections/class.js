// The exercises: loading them, setting one up, and sending its answers and the reader's runs to be checked.

import { demos } from "../demo.js";
import { all, atLevel, element, fetched, isShown, worded } from "../dom.js";
import * as lesson from "../lesson.js";
import * as levels from "../levels.js";
import * as python from "../python.js";
import * as settings from "../settings.js";
import { starting, Task } from "../task.js";
import * as answers from "./class-answers.js";
import * as builder from "./class-link.js";

// Runs of each demo that are remembered, so that an exercise can be checked after the next is begun.
const KEPT = 20;
const holder = document.getElementById("exercises");
const runs = new Map();
const checks = new Map();
const slip = element("div", { className: "slip", tabIndex: -1 });
const back = element("button", { className: "back" });

function remember(job, result) {
  if (result) runs.set(job, [...(runs.get(job) ?? []), result].slice(-KEPT));
}

function goTo(target, focused = target) {
  levels.reveal(target);
  target.scrollIntoView({ behavior: "instant" });
  focused.focus({ preventScroll: true });
}

/** Go to the demo, taking along the task and a way back. */
function setUp(form) {
  const { setup, section: id, runs: job } = form.dataset;
  for (const [name, value] of JSON.parse(setup)) settings.set(name, value);
  const section = document.getElementById(id);
  const card = section.querySelector(`[data-job="${job}"]`) ?? section.querySelector(".demo");
  const copied = (node) => node.cloneNode(true).childNodes;
  const name = `exercise ${form.querySelector(".number").textContent}`;
  const questions = all(".question label", form).map((label) => element("li", {}, ...copied(label)));
  const task = element("p", {}, element("b", {}, `For ${name}. `), ...copied(form.querySelector(".task")));
  slip.replaceChildren(task, element("ul", {}, ...questions));
  back.textContent = `Back to ${name}`;
  back.onclick = () => {
    slip.remove();
    back.remove();
    // A lower reading level may have hidden the exercise meanwhile.
    if (isShown(form) || !isShown(holder)) goTo(form, form.querySelector("[name]"));
    else goTo(holder, document.querySelector("#class summary"));
  };
  card.prepend(slip);
  card.append(back);
  goTo(card, slip);
}

function showCheck(form, { summary = "", verdicts = {} }) {
  form.querySelector(".summary").replaceChildren(...worded(summary));
  for (const question of all(".question", form)) {
    const { mark = "", text = "" } = verdicts[question.querySelector("[name]").name] ?? {};
    question.dataset.mark = mark;
    question.querySelector(".verdict").textContent = text;
  }
}

async function check(form) {
  showCheck(form, { summary: starting("Checking…") });
  const params = {
    exercise: form.dataset.exercise,
    answers: Object.fromEntries(new FormData(form)),
    runs: runs.get(form.dataset.runs) ?? [],
  };
  const { values, problem, stopped } = await checks.get(form).run((signal) => python.run("check.run", params, { signal }));
  if (!stopped) showCheck(form, values ?? { summary: problem });
}

/** A verdict is on the answer as it was. */
function dropVerdict({ target }) {
  const question = target.closest(".question");
  if (!question) return;
  checks.get(target.form).stop();
  question.dataset.mark = "";
  for (const line of [question.querySelector(".verdict"), target.form.querySelector(".summary")]) line.textContent = "";
}

function showOffered() {
  const forms = all(".exercise", holder);
  for (const form of forms) form.hidden = document.getElementById(form.dataset.section).hidden;
  for (const option of all("[data-words]", holder)) option.text = atLevel(JSON.parse(option.dataset.words));
  const level = all("[data-setting=level]").findIndex((radio) => radio.checked) + 1;
  document.getElementById("class-none").hidden = forms.some((form) => !form.hidden && form.dataset.at.includes(level));
}

async function load() {
  holder.replaceChildren(element("p", { className: "aside" }, "Loading the exercises…"));
  try {
    // The build made this markup, and it holds no text of a user's.
    holder.innerHTML = await (await fetched(holder.dataset.address)).text();
  } catch {
    const retry = element("button", { onclick: load }, "Try again");
    holder.replaceChildren(element("p", { className: "aside" }, "The exercises could not be downloaded. ", retry));
    return;
  }
  for (const form of all(".exercise", holder)) {
    checks.set(form, new Task());
    form.querySelector(".set-up").addEventListener("click", () => setUp(form));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      check(form);
    });
  }
  for (const type of ["input", "filled"]) holder.addEventListener(type, dropVerdict);
  lesson.events.addEventListener("change", showOffered);
  settings.subscribe((name) => name === "level" && showOffered());
  showOffered();
  answers.start(holder);
  builder.start();
}

for (const [job, demo] of demos) remember(job, demo.result);
document.addEventListener("result", ({ target, detail }) => remember(target.dataset.job, detail));
load();

// The exercises: loading them, setting one up, and sending its answers and the reader's runs to be checked.

import { all, atLevel, element, fetched, fillBy, isShown, worded } from "../dom.js";
import * as lesson from "../lesson.js";
import * as levels from "../levels.js";
import * as python from "../python.js";
import { onClear, runs } from "../runs.js";
import * as settings from "../settings.js";
import { starting, Task } from "../task.js";
import * as saved from "./class-answers.js";
import * as file from "./class-file.js";
import * as builder from "./class-link.js";

const holder = document.getElementById("exercises");
const part = (name) => document.getElementById(`class-${name}`);
const checks = new Map();
const slip = element("div", { className: "slip", tabIndex: -1 });
const back = element("button", { className: "back" });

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

function showCheck(form, { summary = "", verdicts = {}, seed = "" }) {
  form.querySelector(".summary").replaceChildren(...worded(summary));
  for (const question of all(".question", form)) {
    const { mark = "", text = "" } = verdicts[question.querySelector("[name]").name] ?? {};
    Object.assign(question.dataset, { mark, seed });
    question.querySelector(".verdict").textContent = text;
  }
}

async function check(form) {
  showCheck(form, { summary: starting("Checking…") });
  const params = {
    exercise: form.dataset.exercise,
    answers: Object.fromEntries(new FormData(form)),
    runs: runs.get(form.dataset.runs) ?? JSON.parse(form.dataset.given ?? "[]"),
  };
  const { values, problem, stopped } = await checks.get(form).run((signal) => python.run("check.run", params, { signal }));
  if (!stopped) showCheck(form, values ?? { summary: problem });
}

/** A verdict is on the answer as it was. */
function dropVerdict(target) {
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
  part("none").hidden = forms.some((form) => !form.hidden && form.dataset.at.includes(level));
}

function fill(box) {
  box.value = saved.answers.get(box.dataset.answers) ?? "";
  dropVerdict(box);
}

function askFirst(asking) {
  part("sure").hidden = !asking;
  part("clear").ariaExpanded = asking;
  part(asking ? "keep" : "clear").focus();
}

/** Undo can bring text back to a box that was only emptied, so each is replaced by a new one. */
function startAfresh() {
  for (const box of all("[data-answers]", holder)) {
    const fresh = box.cloneNode(true);
    box.replaceWith(fresh);
    fill(fresh);
  }
  for (const fold of all(".exercise details", holder)) fold.open = false;
  for (const one of [slip, back]) one.remove();
  file.loading.stop();
  Object.assign(part("replace"), { hidden: true, onclick: null });
  part("done").textContent = "";
}

function keepAnswers() {
  all("[data-answers]", holder).forEach(fill);
  saved.showSaving();
  saved.follow((name) => all("[data-answers]", holder).forEach((box) => box.dataset.answers === name && fill(box)));
  onClear(startAfresh);
  holder.addEventListener("input", ({ target }) => {
    if (!target.dataset.answers) return;
    saved.keep(target.dataset.answers, target.value);
    dropVerdict(target);
    part("done").textContent = "";
  });
  part("download").addEventListener("click", file.download);
  part("load").addEventListener("click", () => part("file").click());
  part("file").addEventListener("change", ({ target }) => {
    if (target.files.length) file.load(target.files[0]);
    target.value = "";
  });
  part("clear").addEventListener("click", () => askFirst(true));
  part("keep").addEventListener("click", () => askFirst(false));
  part("wipe").addEventListener("click", () => {
    saved.clear();
    saved.showSaving();
    askFirst(false);
    const own = python.hasOwn() ? " The table that you opened stays until the page is reloaded." : "";
    part("done").textContent = `Your answers are cleared.${own}`;
  });
}

async function load() {
  // The build made this markup, and it holds no text of a user's.
  holder.innerHTML = await (await fetched(holder.dataset.address)).text();
  for (const form of all(".exercise", holder)) {
    checks.set(form, new Task());
    form.querySelector(".set-up").addEventListener("click", () => setUp(form));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      check(form);
    });
  }
  lesson.events.addEventListener("change", showOffered);
  settings.subscribe((name) => name === "level" && showOffered());
  showOffered();
  keepAnswers();
  builder.start();
}

builder.carryToHandouts();
fillBy(holder, load, "Loading the exercises…", "The exercises");

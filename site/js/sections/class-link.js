// The teacher's builder of lesson links, and the links to the handouts.

import { all, copied } from "../dom.js";
import * as link from "../link.js";
import * as settings from "../settings.js";

const part = (name) => document.getElementById(`class-${name}`);
const CARRIED = ["v", "level", "table"];

/** The address of a page of the site, with those of the settings that a link would hold, and any `others`. */
function leadingTo(page, names, others = []) {
  const held = [...new URL(link.address()).searchParams].filter(([name, value]) => names.includes(name) && value !== "own");
  return new URL(`${page}?${new URLSearchParams([...held, ...others])}`, location.href).href;
}

export function carryToHandouts() {
  const carry = () => {
    for (const one of all("[data-handout]")) one.href = leadingTo(one.dataset.handout, ["v", "level", "lesson", "seed"]);
  };
  settings.subscribe(carry);
  carry();
}

function show() {
  const picked = all(":checked", part("builder")).map((box) => box.value);
  const hasExercises = all("form.exercise").some((one) => picked.includes(one.dataset.section));
  const lesson = [["lesson", [...picked, ...(hasExercises || picked.includes("code") ? ["class"] : [])].join(".")]];
  part("try").href = leadingTo("./", CARRIED, lesson);
  part("link").value = picked.length ? part("try").href : "";
  part("sheet").href = leadingTo("worksheet.html", CARRIED, lesson);
  part("sheet").hidden = !hasExercises;
  part("try").hidden = part("copy").disabled = !picked.length;
  part("copied").textContent = picked.length ? "" : "Tick at least one part.";
}

async function copy() {
  part("link").select();
  const done = await copied(part("link").value);
  part("copied").textContent = done ? "The lesson link is copied." : "The link is selected: copy it from the box.";
}

export function start() {
  for (const box of all("[type=checkbox]", part("builder"))) {
    box.nextElementSibling.append(...document.querySelector(`#${box.value} h2`).cloneNode(true).childNodes);
  }
  part("builder").addEventListener("change", show);
  part("copy").addEventListener("click", copy);
  settings.subscribe((name) => CARRIED.includes(name) && show());
  show();
}

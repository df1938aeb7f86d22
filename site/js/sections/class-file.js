// The answers as a file: to hand in, and to load again. See docs/classroom.md.

import { all, isShown, manifest } from "../dom.js";
import { csv, save, slug } from "../download.js";
import * as python from "../python.js";
import * as settings from "../settings.js";
import { starting, Task } from "../task.js";
import { adopt, answers } from "./class-answers.js";

const HEADER = ["Exercise", "Question", "Answer", "Check", "Name", "Seed", "Id"];
const NAME = "you.name";
const LARGEST = 5_000_000;

const part = (name) => document.getElementById(`class-${name}`);
const counted = (count) => `${count} answer${count === 1 ? "" : "s"}`;
export const loading = new Task();

/** A node's text in the current level's wording, even where the exercise is hidden. */
function words(node) {
  const pieces = [...node.childNodes].filter((piece) => !piece.dataset || getComputedStyle(piece).display !== "none");
  return pieces.map((piece) => piece.textContent).join("");
}

/** `box` is where the answer is typed. There is none for a cell not yet opened, or an exercise since removed. */
function row(name, box) {
  const text = answers.get(name) ?? "";
  const exercise = box?.closest(".exercise");
  const question = box?.closest(".question, .cell");
  const title = exercise ? all("h3 > span", exercise).map(words).join(". ") : "";
  const asked = box?.labels?.length ? words(box.labels[0]) : name;
  const answer = (text && box?.selectedOptions?.[0]?.text) || text;
  // A verdict belongs to the seed of the run that it was checked against.
  const verdict = question?.querySelector(".verdict")?.textContent ?? "";
  const seed = (verdict && question.dataset.seed) || settings.get("seed");
  return [title, asked, answer, verdict, answers.get(NAME) ?? "", seed, `1:${name}`];
}

export function download() {
  const boxes = new Map(all("[data-answers]").map((box) => [box.dataset.answers, box]));
  const onShow = (name) => boxes.get(name)?.matches(".exercise [name]") && isShown(boxes.get(name));
  const names = [...new Set([...boxes.keys(), ...answers.keys()])];
  const rows = names.filter((name) => name !== NAME && (answers.has(name) || onShow(name)));
  // Swedish dates are written year first, in local time.
  const file = slug(`answers ${answers.get(NAME) ?? ""} ${new Date().toLocaleString("sv").replaceAll(":", "")}`);
  save(`${file}.csv`, csv([HEADER, ...rows.map((name) => row(name, boxes.get(name)))]), "text/csv");
}

/** Empty boxes are filled at once. What has been typed here is replaced only if the reader says so. */
export async function load(file) {
  part("replace").hidden = true;
  part("done").textContent = starting("Reading…");
  const { values, problem } = await loading.run(async (signal) => {
    if (file.size > LARGEST) throw python.refusal("That file is too large to be a file of answers.");
    const [buffer] = await Promise.all([file.arrayBuffer(), python.install(manifest.own.reader)]);
    return python.run("class_file.read", {}, { bytes: new Uint8Array(buffer), signal });
  });
  if (problem) part("done").textContent = problem;
  if (!values) return;
  const found = Object.entries(values.answers);
  const differing = found.filter(([name, text]) => (answers.get(name)?.trim() ?? text) !== text);
  for (const [name, text] of found) if (!answers.has(name)) adopt(name, text);
  const kept = differing.length ? ` You had other text for ${differing.length}, and that was kept.` : "";
  part("done").textContent = `The file holds ${counted(found.length)}.${kept || " They are in their boxes."}`;
  part("replace").hidden = !kept;
  part("replace").onclick = () => {
    for (const [name, text] of differing) adopt(name, text);
    part("done").textContent = `The file’s text has replaced ${counted(differing.length)}.`;
    part("replace").hidden = true;
    part("download").focus();
  };
}

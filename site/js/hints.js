// Shows the hint of the mark that the pointer, or a finger, is nearest to in a chart.

import { all, element, isTechnical } from "./dom.js";

// Pixels from a mark within which its hint shows.
const REACH = 20;
const note = element("div", { id: "hint", hidden: true, ariaHidden: "true" });

function nearest(plot, x, y) {
  let found;
  let least = REACH;
  for (const mark of all("[data-hint]", plot)) {
    const box = mark.getBoundingClientRect();
    const distance = Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));
    if (distance <= least) [found, least] = [mark, distance];
  }
  return found;
}

function follow({ target, clientX, clientY }) {
  const plot = target.closest?.(".plot");
  const mark = plot && nearest(plot, clientX, clientY);
  if (note.hidden !== !mark) note.hidden = !mark;
  if (!mark) return;
  note.textContent = (isTechnical() && mark.dataset.technical) || mark.dataset.hint;
  const { left, right, top } = mark.getBoundingClientRect();
  const furthest = document.documentElement.clientWidth - note.offsetWidth - 4;
  const x = Math.max(4, Math.min((left + right - note.offsetWidth) / 2, furthest));
  note.style.translate = `${x}px ${Math.max(4, top - note.offsetHeight - 6)}px`;
}

export function start() {
  document.body.append(note);
  for (const type of ["pointermove", "pointerdown"]) document.addEventListener(type, follow);
  for (const type of ["scroll", "keydown", "result"]) addEventListener(type, () => (note.hidden = true));
}

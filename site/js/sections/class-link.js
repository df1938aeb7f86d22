// The teacher's builder of lesson links.

import { all } from "../dom.js";
import * as link from "../link.js";
import * as settings from "../settings.js";

const part = (name) => document.getElementById(`class-${name}`);
const CARRIED = ["v", "level", "table"];

function show() {
  const picked = all(":checked", part("builder")).map((box) => box.value);
  const address = new URL(link.address());
  const carried = [...address.searchParams].filter(([name, value]) => CARRIED.includes(name) && value !== "own");
  address.search = new URLSearchParams([...carried, ["lesson", picked.join(".")]]);
  address.hash = "";
  part("link").value = picked.length ? address.href : "";
  part("try").href = address.href;
  part("try").hidden = part("copy").disabled = !picked.length;
  part("copied").textContent = picked.length ? "" : "Tick at least one part.";
}

async function copy() {
  part("link").select();
  try {
    await navigator.clipboard.writeText(part("link").value);
    part("copied").textContent = "The lesson link is copied.";
  } catch {
    part("copied").textContent = "The link is selected: copy it from the box.";
  }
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

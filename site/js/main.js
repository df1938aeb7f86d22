// Starts the page's parts, in order.

import * as block from "./block.js";
import * as contents from "./contents.js";
import * as deferred from "./deferred.js";
import { Demo } from "./demo.js";
import { all, notify, root } from "./dom.js";
import * as embed from "./embed.js";
import * as filter from "./filter.js";
import * as flips from "./flips.js";
import * as hints from "./hints.js";
import * as learned from "./learned.js";
import * as lesson from "./lesson.js";
import * as levels from "./levels.js";
import * as link from "./link.js";
import * as offline from "./offline.js";
import * as problem from "./problem.js";
import * as python from "./python.js";
import * as sequel from "./sequel.js";
import * as settings from "./settings.js";

const downloads = () => import("./download.js");
const ACTIONS = {
  retry: () => python.launch(),
  dismiss: () => notify(""),
  share: () => link.copy(),
  image: async (button) => (await downloads()).saveImage(button.closest("figure")),
  svg: async (button) => (await downloads()).saveDrawing(button.closest("figure")),
  csv: async (button) => (await downloads()).saveTable(button.closest("figure")),
};

/** Each table keeps its own strictness, and opens with its built-in dictionaries. */
function followTable() {
  const strictness = new Map();
  let table = settings.get("table");
  settings.subscribe((name) => {
    if (name !== "table") return;
    strictness.set(table, settings.get("strictness"));
    table = settings.get("table");
    settings.set("strictness", strictness.get(table) ?? settings.defaults.get("strictness"));
    settings.set("rounds", settings.defaults.get("rounds"));
    showMethods();
  });
}

function showMethods() {
  document.querySelector(`[name=methods][value="${settings.get("table")}"]`)?.click();
}

/** A part with data-script has its module loaded when it is first unfolded. */
function loadScript(section) {
  const fold = section.querySelector("details");
  const load = () => {
    if (!fold.open) return;
    import(`./sections/${section.dataset.script}.js`).catch(() => {
      notify("Part of the page could not be downloaded. Check your connection, and reload.");
    });
  };
  fold.addEventListener("toggle", load);
  load();
}

filter.start();
settings.start();
levels.start();
embed.declare();
link.read();
python.start();
link.keepWritten();
followTable();
showMethods();
problem.start();
block.start();
flips.start();
deferred.start();
filter.pickExample();
sequel.start(all(".demo[data-job]").map((card) => new Demo(card)));
hints.start();
learned.start();
lesson.start();
contents.start();
const isAlone = embed.start();
levels.followHash();
all("[data-script]").forEach(loadScript);
document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-action]");
  try {
    await ACTIONS[button?.dataset.action]?.(button);
  } catch {
    notify("That did not work. Check your connection, and try again.");
  }
});
// After the settings' own listener, so that the run has the new value.
document.addEventListener("change", ({ target }) => {
  target.closest(".runs-on-change")?.closest(".demo").querySelector(".run").click();
});
if (!isAlone) offline.start();
// Only once all the faces are here, so that the page is laid out again once and not for each.
Promise.allSettled([...document.fonts].map((face) => face.load())).then(() => (root.dataset.typeface = ""));
// early.js now repeats what the reader did while these modules were on their way.
dispatchEvent(new Event("started"));

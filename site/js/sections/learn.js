// Watch an office learn, and rebuild one row. Python keeps the lesson, so pausing only stops the job.

import * as python from "../python.js";
import { onClear, remember } from "../runs.js";
import * as settings from "../settings.js";
import * as task from "../task.js";
import { LiveCard } from "./learn-card.js";

function startLesson() {
  const most = Number(document.getElementById("learn-until").max);
  let attempt = 0;
  let round = 0;
  /** The round to stop at, while learning goes on. */
  let until;
  const refresh = () => (until ? learn(until) : rest());
  const live = new LiveCard("learn-lesson", { idle: "learn.idle", depends: ["strictness"], refresh });

  function enter(state, text = "") {
    const running = state === "running";
    task.enter(live.card, state, text);
    live.allow({ start: !running, pause: running, step: !running && round < most, use: running || round > 0 });
  }

  function finish(outcome) {
    if (outcome.stopped) return false;
    until = undefined;
    if (outcome.problem) enter("error", outcome.problem);
    else if ((round = outcome.values.round)) enter("done", `Stopped at round ${round.toLocaleString("en")}.`);
    else enter("idle");
    if (outcome.values?.round) remember("learn.run", { values: outcome.values, settings: { ...settings.snapshot(), "learn-until": `${round}` } });
    return !outcome.problem;
  }

  /** Stop learning, and show where the lesson stands. */
  async function rest() {
    if (until && !python.isReady()) enter("idle");
    until = undefined;
    return finish(await live.run("learn.idle", { attempt }));
  }

  async function learn(last) {
    until = last;
    enter("running", task.starting("Learning…"));
    const start = python.whenReady().then(() => performance.now(), () => {});
    let latest;
    const outcome = await live.run("learn.run", { attempt, "learn-until": last }, (values) => {
      if (!latest) live.say("Learning…");
      latest = { end: performance.now(), detail: { rounds: values.rounds_run } };
    });
    if (latest) performance.measure("dicpf:learn", { start: await start, ...latest });
    finish(outcome);
  }

  function reset() {
    attempt++;
    round = 0;
    enter("idle");
    rest();
  }

  live.listen({
    start() {
      const last = Number(settings.get("learn-until"));
      if (round >= last) attempt++;
      learn(last);
    },
    pause: rest,
    step: () => learn(round + 1),
    reset,
    use: async () => (await rest()) && round && settings.set("rounds", String(round)),
  });
  settings.subscribe((name) => {
    if (name === "learn-until" && until) rest();
    if (name === "table" || name === "file") reset();
  });
  onClear(reset);
  reset();
}

function startRebuilding() {
  let blocks = 1;
  let rows;
  const live = new LiveCard("learn-rebuild", { idle: "rebuild.idle", depends: ["learn-row"], refresh: show });

  async function show() {
    const row = Number(settings.get("learn-row"));
    const { values, problem } = await live.run("rebuild.idle", { blocks, "learn-row": row });
    if (problem) live.say(problem);
    if (!values) return;
    ({ blocks, rows } = values);
    live.allow({ add: blocks < values.most_blocks, remove: blocks > 0 });
    const skipped = values.row > row ? `Row ${row} of your file is a heading or was left out, so row ${values.row} is shown.` : "";
    live.say(row > rows ? `This table ends at row ${rows.toLocaleString("en")}, so that one is shown.` : skipped);
  }

  function change(by) {
    blocks = Math.max(blocks + by, 0);
    live.say(task.starting(""));
    return show();
  }

  live.listen({
    add: () => change(1),
    remove: () => change(-1),
    async random() {
      if (!rows) await change(0);
      blocks = 1;
      if (rows) settings.set("learn-row", String(1 + Math.floor(Math.random() * rows)));
    },
  });
  show();
}

startLesson();
startRebuilding();

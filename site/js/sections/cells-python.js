// The reader's own worker, as the page sees it: starting it, giving it the chosen table, and ending it.

import { fetched, manifest, unzipped } from "../dom.js";
import * as python from "../python.js";
import * as settings from "../settings.js";

const NO_FILES = "The cells’ Python could not be downloaded. Check your connection, and try again.";
const CRASHED = "Your Python has stopped, perhaps for lack of memory. The next run starts a new one.";
const WASM = { type: "application/wasm" };
const absolute = (address) => new URL(address, location.href).href;

/** The worker in use. */
let current;
/** The page's settings as Python needs them: { key, values }. */
let known;

class ReadersPython {
  #worker;
  #port;
  #waiting;
  #ended;
  /** The study that it has been given. */
  study;

  constructor() {
    this.ready = this.#start().catch((error) => {
      this.end(error.plain ? error : python.refusal(NO_FILES));
      throw this.#ended;
    });
    this.ready.catch(() => {});
  }

  async #start() {
    const { runtime, cells } = manifest;
    // A worker made from a blob is bound by the page's security policy. One made from a file would have none.
    const script = URL.createObjectURL(new Blob([`import "${absolute(`${cells}worker.js`)}";`], { type: "text/javascript" }));
    this.#worker = new Worker(script, { type: "module", name: "cells" });
    this.#worker.onerror = () => this.end(python.refusal(this.study ? CRASHED : NO_FILES));
    const [wasm, ...archives] = await Promise.all([
      fetched(`${runtime}pyodide.asm.wasm`).then(async (response) => new Blob([await response.blob()], WASM)),
      ...[`${runtime}library.bin`, `${cells}library.bin`].map(unzipped),
    ]);
    // Pyodide would wait for ever on a host's error page.
    if ((await wasm.slice(0, 4).text()) !== "\0asm") throw python.refusal(NO_FILES);
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    port1.onmessage = ({ data: { printed, result, crashed } }) => {
      if (crashed) this.end(python.refusal(this.study ? CRASHED : NO_FILES));
      else if (result) this.#waiting.resolve(result);
      else this.#waiting.onPrint?.(printed);
    };
    const message = { launcher: absolute(`${runtime}launcher.mjs`), wasm, archives };
    this.#worker.postMessage(message, [port2, ...archives.map((tar) => tar.buffer)]);
    await this.#answer().finally(() => URL.revokeObjectURL(script));
  }

  #answer(onPrint) {
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject, onPrint };
      if (this.#ended) reject(this.#ended);
    });
  }

  ask(message, onPrint) {
    this.#port.postMessage(message, message.table ? [message.table.buffer] : []);
    return this.#answer(onPrint);
  }

  end(reason) {
    this.#ended ??= reason;
    this.#worker?.terminate();
    this.#port?.close();
    this.#waiting?.reject(this.#ended);
    if (current === this) current = undefined;
  }
}

/** Have a worker ready. That runs nothing of the reader's. */
export const warm = () => (current ??= new ReadersPython());
export const end = () => current?.end(python.refusal("Stopped."));

async function chosenTable(signal) {
  const pieces = [];
  const onUpdate = ({ values: { piece } }) => {
    const text = atob(piece ?? "");
    pieces.push(new Uint8Array(text.length).map((_, index) => text.charCodeAt(index)));
  };
  await python.run("cells.table", {}, { signal, onUpdate });
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}

/** Run a request of cells/interpreter.py on the chosen table. Gives its result, and the name of that table. */
export async function run(request, { signal, onStart, onPrint }) {
  const theirs = warm();
  await python.whenReady();
  const [study, table] = [python.chosen(), settings.get("table")];
  const key = [study, settings.get("strictness"), settings.get("seed")].join();
  const [packed, given] = await Promise.all([
    theirs.study === study ? undefined : chosenTable(signal),
    known?.key === key ? known : python.run("cells.settings", {}, { signal }),
    theirs.ready,
  ]);
  signal.throwIfAborted();
  if (study !== python.chosen()) return run(request, { signal, onStart, onPrint });
  known = { key, values: given.values };
  theirs.study = study;
  onStart();
  const result = await theirs.ask({ table: packed, request: { ...request, settings: given.values } }, onPrint);
  return { ...result, table: python.tableName(table) };
}

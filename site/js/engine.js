// Python in a PyScript worker: downloads it, starts it, and runs jobs in it.

// Start-up fails after this many milliseconds without a sign of life, however long it takes in all.
const PATIENCE = 45_000;
const NOT_DOWNLOADED = "The code for this could not be downloaded. Check your connection, and try again.";

let pyscript;
let attempts = 0;

/** PyScript, loaded once. Browsers remember a failed import, so each new attempt has its own address. */
async function loadPyScript(folder) {
  if (pyscript) return pyscript;
  const attempt = attempts++;
  const module = await import(new URL(`pyscript.js${attempt ? `#${attempt}` : ""}`, folder));
  await customElements.whenDefined("py-script");
  // Its one hook serves pyscript.fs, which we do not use, and would need 'unsafe-eval'.
  module.hooks.worker.onBeforeRunAsync.clear();
  return (pyscript ??= module);
}

/** A file as a stream that calls `alive` for each piece. It yields the line to the page's scripts, and is read `after`. */
async function download(url, { signal, alive, after }) {
  const response = await fetch(url, { signal, priority: "low" });
  if (!response.ok) throw new Error(`${url} could not be downloaded (status ${response.status}).`);
  await after;
  const transform = (piece, controller) => {
    alive();
    controller.enqueue(piece);
  };
  return response.body.pipeThrough(new TransformStream({ transform }));
}

/** An archive, uncompressed. Its checksum fails on an error page or a cut-off download. */
async function downloadArchive(url, watch) {
  const stream = (await download(url, watch)).pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** The interpreter, whatever type the host says it has. Pyodide would wait for ever on an error page. */
async function downloadWasm(url, watch) {
  const headers = { "Content-Type": "application/wasm" };
  const wasm = await new Response(await download(url, watch), { headers }).blob();
  if ((await wasm.slice(0, 4).text()) !== "\0asm") throw new Error(`${url} is not WebAssembly.`);
  return wasm;
}

/** `signal` aborts when `alive` has not been called for `patience` ms, or on `stop`. */
function watchdog(patience) {
  const controller = new AbortController();
  let timer;
  const stop = (reason) => {
    clearTimeout(timer);
    controller.abort(reason);
  };
  const alive = () => {
    clearTimeout(timer);
    if (!controller.signal.aborted) timer = setTimeout(stop, patience, new Error("Loading has stalled."));
  };
  alive();
  return { signal: controller.signal, alive, stop };
}

/** The result of `work(watch)`, or a rejection as soon as the watchdog gives up on it. */
function watched(watch, work) {
  return new Promise((resolve, reject) => {
    watch.signal.addEventListener("abort", () => reject(watch.signal.reason));
    work(watch).then(resolve, reject);
  }).finally(() => watch.stop());
}

const failure = (message, plain = false) => Object.assign(new Error(message), { plain });

/**
 * `runtime` is the URL of the runtime's folder, `worker` of worker.py and `archive` of our own package.
 * `later` is the URL of the rest of it, which a job waits for unless its module is named in `first`.
 * An error's `plain` is true when its message is a sentence for the reader. See docs/contributing/runtime.md.
 */
export function createEngine({ runtime, worker: script, archive, first, later, patience = PATIENCE }) {
  const folder = new URL(String(runtime).replace(/\/?$/, "/"), location.href);
  const startUp = watchdog(patience);
  const pending = new Map();
  const installed = new Map();
  let worker;
  let ended;
  let memory = 0;
  let count = 0;

  function end(error) {
    ended ??= error;
    startUp.stop(ended);
    worker?.terminate();
    for (const call of pending.values()) call.reject(ended);
    pending.clear();
  }

  function receive({ kind, id, text, memory: bytes }) {
    memory = bytes ?? memory;
    if (kind === "crashed" || kind === "failed") console.error(text);
    if (kind === "crashed") return end(failure("Python has stopped."));
    const call = pending.get(id);
    if (!call) return;
    if (kind === "update") return call.update(JSON.parse(text));
    pending.delete(id);
    if (kind === "done") call.resolve(call.last);
    else call.reject(kind === "refused" ? failure(text, true) : failure("Python met an error."));
  }

  async function openWorker({ PyWorker, hooks }, files) {
    const version = new URL("launcher.mjs", folder).href;
    // The hook gives the worker at once; PyWorker's promise, only when Python has run its script.
    const adopt = (_, made) => {
      if (worker || made.adopted) return;
      worker = Object.assign(made, { adopted: true });
      if (ended) worker.terminate();
      worker.addEventListener("error", () => end(failure("Python's worker has stopped.")));
      worker.addEventListener("message", ({ data }) => {
        if (data.kind === "waiting") files.then(handOver, () => {});
        else receive(data);
      });
    };
    hooks.main.onWorker.add(adopt);
    try {
      await PyWorker(String(script), { version, async: true, config: {} });
    } finally {
      hooks.main.onWorker.delete(adopt);
    }
    // An error in the script does not reject PyWorker's promise.
    if (!memory) throw new Error(`${script} did not run.`);
  }

  function handOver([wasm, ...archives]) {
    startUp.alive();
    worker.postMessage({ kind: "files", wasm, archives }, archives.map((tar) => tar.buffer));
  }

  const ready = watched(startUp, async () => {
    // Unpacking waits for PyScript, so that the worker can be starting meanwhile.
    const loading = loadPyScript(folder);
    const watch = { ...startUp, after: loading };
    const files = Promise.all([
      downloadWasm(new URL("pyodide.asm.wasm", folder), watch),
      downloadArchive(new URL("library.bin", folder), watch),
      downloadArchive(archive, watch),
    ]);
    // PyScript would wait for ever for a script that it cannot fetch.
    const scriptIsThere = download(script, watch).then((stream) => new Response(stream).text());
    await Promise.all([files, scriptIsThere, loading.then((loaded) => openWorker(loaded, files))]);
  }).catch((cause) => {
    end(Object.assign(failure(`Python could not be started: ${cause.message}`), { cause }));
    throw ended;
  });
  ready.catch(() => {});

  /** Send a message once Python is ready, and settle when it is answered or `signal` aborts. */
  function call(message, { onUpdate, signal } = {}) {
    const id = ++count;
    const drop = (error) => {
      pending.get(id)?.reject(error);
      if (pending.delete(id) && memory) worker.postMessage({ kind: "cancel", id });
    };
    const abort = () => drop(new DOMException("The job was cancelled.", "AbortError"));
    return new Promise((resolve, reject) => {
      if (ended) return reject(ended);
      function update(value) {
        this.last = value;
        try {
          onUpdate?.(value);
        } catch (error) {
          drop(error);
        }
      }
      pending.set(id, { resolve, reject, update });
      signal?.addEventListener("abort", abort);
      if (signal?.aborted) abort();
      ready.then(() => pending.has(id) && worker.postMessage({ ...message, id })).catch(drop);
    }).finally(() => signal?.removeEventListener("abort", abort));
  }

  async function fetchAndInstall(url) {
    try {
      const bytes = await watched(watchdog(patience), (watch) => downloadArchive(url, watch));
      await call({ kind: "install", bytes });
    } catch (cause) {
      installed.delete(url);
      throw Object.assign(failure(`${url} could not be installed: ${cause.message}`), { cause });
    }
  }

  function install(address) {
    const url = String(address);
    if (!installed.has(url)) installed.set(url, fetchAndInstall(url));
    return installed.get(url);
  }

  async function run(job, params = {}, { bytes, ...options } = {}) {
    if (later && !first.includes(job.split(".")[0])) {
      // Only after Python, from which it would take the connection.
      await ready;
      await install(later).catch(() => Promise.reject(ended ?? failure(NOT_DOWNLOADED, true)));
    }
    return call({ kind: "start", job, params: JSON.stringify(params), bytes: bytes ?? undefined }, options);
  }

  return {
    ready,
    run,
    install,
    memory: () => memory,
    stopped: () => Boolean(ended),
    close: () => end(new DOMException("The engine was closed.", "AbortError")),
  };
}

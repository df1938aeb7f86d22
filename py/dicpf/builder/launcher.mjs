// What PyScript loads in its worker in place of pyodide.mjs. It starts Pyodide on the files that the page
// has downloaded, and gives Python a module, `host`, through which to answer the page.

import createPyodideModule from "./pyodide.asm.mjs";
import { loadPyodide as loadStock } from "./pyodide.mjs";

export { version } from "./pyodide.mjs";

const LIBRARY = "/library";
const BLOCK = 512;
const READ_NUMPY = `
import compression.zstd, pathlib
compression.zstd.decompress(pathlib.Path("${LIBRARY}/numpy.tar.zst").read_bytes())
`;

/** Write a tar archive's files where Python finds modules. */
function unpack(FS, tar) {
  const decoder = new TextDecoder();
  const field = (start, size) => decoder.decode(tar.subarray(start, start + size)).split("\0", 1)[0];
  for (let at = 0; tar[at]; ) {
    const path = [LIBRARY, field(at + 345, 155), field(at, 100)].filter(Boolean).join("/");
    const size = parseInt(field(at + 124, 12), 8);
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, tar.subarray(at + BLOCK, at + BLOCK + size), { canOwn: true });
    at += BLOCK * (1 + Math.ceil(size / BLOCK));
  }
}

/** Pyodide from a compiled WebAssembly module and tar archives, with no request of its own. */
export async function startPython(wasm, archives, options = {}) {
  // Pyodide has no option for files that are already here, so it is answered where it asks for them.
  const { fetch } = globalThis;
  const { instantiateStreaming } = WebAssembly;
  globalThis.fetch = async () => new Response();
  WebAssembly.instantiateStreaming = async (_, imports) => ({
    module: wasm,
    instance: await WebAssembly.instantiate(wasm, imports),
  });
  try {
    const python = await loadStock({
      ...options,
      createPyodideModule,
      lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
      env: { ...options.env, PYTHONPATH: LIBRARY, PYTHONDONTWRITEBYTECODE: "1" },
      fsInit: (FS) => archives.forEach((tar) => unpack(FS, tar)),
    });
    const numpy = python.runPython(READ_NUMPY, { globals: python.toPy({}) });
    unpack(python.FS, numpy.toJs());
    numpy.destroy();
    return python;
  } finally {
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}

function filesFromPage() {
  return new Promise((resolve) => {
    addEventListener("message", ({ data }) => resolve(data), { once: true });
    postMessage({ kind: "waiting" });
  });
}

/** A function that has `callback` called after the waiting messages. setTimeout would add 4 ms. */
function turnTaker(callback) {
  const { port1, port2 } = new MessageChannel();
  const kept = callback.copy();
  port1.onmessage = () => kept();
  return () => port2.postMessage(null);
}

export async function loadPyodide(options) {
  const { wasm, archives } = await filesFromPage();
  const python = await startPython(wasm, archives, options);
  python._api.on_fatal = (error) => postMessage({ kind: "crashed", text: String(error) });
  python.registerJsModule("host", {
    post: (kind, id, text) => postMessage({ kind, id, text, memory: python._module.HEAPU8.length }),
    unpack: (tar) => unpack(python.FS, tar),
    turn_taker: turnTaker,
  });
  return python;
}

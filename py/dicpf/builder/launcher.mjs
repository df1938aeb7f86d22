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

/** Pyodide from a Blob of type application/wasm and tar archives. The build writes in its ABI's version. */
export async function startPython(wasm, archives, options = {}) {
  // Pyodide asks for its files by address. What it adds to indexURL falls into the fragment, which is ignored.
  const address = wasm && URL.createObjectURL(wasm);
  const python = await loadStock({
    ...options,
    ...(wasm && { indexURL: `${address}#`, stdLibURL: URL.createObjectURL(new Blob()) }),
    createPyodideModule,
    lockFileContents: { info: { abi_version: "{ABI}" }, packages: {} },
    env: { ...options.env, PYTHONPATH: LIBRARY, PYTHONDONTWRITEBYTECODE: "1" },
    fsInit: (FS) => archives.forEach((tar) => unpack(FS, tar)),
  });
  URL.revokeObjectURL(address);
  const numpy = python.runPython(READ_NUMPY, { globals: python.toPy({}) });
  unpack(python.FS, numpy.toJs());
  numpy.destroy();
  return python;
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

/** A fatal error reaches the page as the worker's own, but for PyScript's listener, which would only log it. */
function guarded(callback) {
  const kept = callback.copy();
  return (event) => {
    try {
      kept(event);
    } catch (error) {
      postMessage({ kind: "crashed", text: String(error) });
    }
  };
}

export async function loadPyodide(options) {
  const { wasm, archives } = await filesFromPage();
  const python = await startPython(wasm, archives, options);
  // A view of any Python buffer is a view of the whole heap.
  const probe = python.runPython("b'.'");
  function memory() {
    const view = probe.getBuffer();
    const { byteLength } = view.data.buffer;
    view.release();
    return byteLength;
  }
  python.registerJsModule("host", {
    post: (kind, id, text) => postMessage({ kind, id, text, memory: memory() }),
    unpack: (tar) => unpack(python.FS, tar),
    turn_taker: turnTaker,
    guarded,
  });
  return python;
}

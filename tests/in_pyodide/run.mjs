// node run.mjs SETTINGS: start the runtime as it ships, mount folders, and run a Python script there.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";

const { runtime, archives, mounts, env, script } = JSON.parse(process.argv[2]);
const { startPython } = await import(pathToFileURL(`${runtime}/launcher.mjs`));
// Under Node, Pyodide reads its WebAssembly from the folder itself.
const tars = archives.map((path) => gunzipSync(readFileSync(path)));
const python = await startPython(null, tars, { indexURL: runtime, env });
for (const [inside, outside] of Object.entries(mounts)) python.mountNodeFS(inside, outside);
try {
  process.exit(python.runPython(script) ?? 0);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}

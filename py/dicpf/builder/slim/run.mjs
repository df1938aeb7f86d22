// node run.mjs PYODIDE_FOLDER JOB_FOLDER STEP: run one function of steps.py in stock Pyodide.

import { fileURLToPath, pathToFileURL } from "node:url";

const [pyodide, job, step] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${pyodide}/pyodide.mjs`));
// The same bytes every time, and bytecode that knows its lines but not its columns.
const env = { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", PYTHONNODEBUGRANGES: "1" };
const python = await loadPyodide({ env, indexURL: pyodide });
python.mountNodeFS("/job", job);
python.mountNodeFS("/steps/slim", fileURLToPath(new URL(".", import.meta.url)));
try {
  python.runPython(`import sys; sys.path.append("/steps"); from slim import steps; steps.${step}()`);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}

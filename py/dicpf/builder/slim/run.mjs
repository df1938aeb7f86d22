// node run.mjs PYODIDE_FOLDER JOB_FOLDER STEP: run one function of steps.py in stock Pyodide.

import { fileURLToPath, pathToFileURL } from "node:url";

const [pyodide, job, step] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${pyodide}/pyodide.mjs`));
const python = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" } });
python.mountNodeFS("/job", job);
python.mountNodeFS("/steps/slim", fileURLToPath(new URL(".", import.meta.url)));
try {
  python.runPython(`import sys; sys.path.append("/steps"); from slim import steps; steps.${step}()`);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}

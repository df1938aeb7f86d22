"""Our edits to PyScript's and Pyodide's scripts. One that does not fit an upgrade stops the build."""

import re

from dicpf.builder import vendor

NOTICE = "/*! PyScript, Apache-2.0. Changed: one file; no plugins, package cache or DOM package. */\n"
PYODIDE_NOTICE = "/*! Pyodide, MPL-2.0. Changed: Apple's engine gets the fallbacks for wasm-gc. */\n"
# Every browser on an iPad or iPhone is Apple's engine, and an iPad calls itself a Mac.
NOT_ON_APPLE = (
    'if(/AppleWebKit(?!.*Chrome)/.test(navigator.userAgent))throw new WebAssembly.CompileError("");'
)


def pyscript() -> bytes:
    """One ES module that exports PyWorker and hooks, without the parts that our page never uses."""
    dist = vendor.npm_package("@pyscript/core") / "dist"
    entry = (dist / "core.js").read_text(encoding="utf-8")
    code = next(dist.glob("core-*.js")).read_text(encoding="utf-8")
    # The editor, the terminal and the rest would each be a request before the first worker could start.
    code = _replace(r'\{codemirror:\(\)=>.*?"\./py-terminal-[\w-]+\.js"\)\}', "{}", code, times=1)
    # We install no packages this way, and opening the cache fails where a browser blocks storage.
    code = _replace(r"new \w+\(`\$\{\w+\}@\$\{\w+\}`\)", "{sync(){},clear(){},close(){}}", code, times=2)
    # Nor do we mount folders, whose database is opened at once, with errors inside another site's frame.
    code = _replace(r'("@pyscript\.fs",\w+="[^"]*",\w+=)new \w+\(\w+\)', r"\1null", code, times=1)
    # The `pyscript` package is for reaching the DOM, and would be compiled from source at every start.
    code = _replace(r'"mpy"===\w+\?[\w$]+\.replace\([\w$]+,""\):[\w$]+', '""', code, times=1)
    exported = {public: short for short, public in re.findall(r"(\w+) as (\w+)", entry)}
    inner = {short: name for name, short in re.findall(r"([\w$]+) as (\w+)", code.rpartition("export{")[2])}
    exports = ",".join(f"{inner[exported[name]]} as {name}" for name in ("PyWorker", "hooks"))
    return f"{NOTICE}{code.rpartition('export{')[0]}export{{{exports}}};\n".encode()


def pyodide() -> dict[str, bytes]:
    """Some releases of WebKit crash on wasm-gc (pyodide#5428), so there Pyodide is told that it has none."""
    folder = vendor.npm_package("pyodide")
    files = {"pyodide.asm.wasm": (folder / "pyodide.asm.wasm").read_bytes()}
    for name, compiling in {
        "pyodide.mjs": r"(?=let \w+=await WebAssembly\.compile\()",
        "pyodide.asm.mjs": r"(?<=function getWasmTrampolineModule\(\)\{)",
    }.items():
        code = (folder / name).read_text(encoding="utf-8").partition("//# sourceMappingURL=")[0]
        files[name] = (PYODIDE_NOTICE + _replace(compiling, NOT_ON_APPLE, code, times=1)).encode()
    return files


def _replace(pattern: str, replacement: str, code: str, *, times: int) -> str:
    code, found = re.subn(pattern, replacement, code)
    if found != times:
        raise RuntimeError(f"The pinned script has {pattern} {found} times, not {times}.")
    return code

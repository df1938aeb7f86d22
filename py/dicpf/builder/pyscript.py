"""PyScript as one file, without the parts that a page with one worker never uses."""

import re

from dicpf.builder import vendor

NOTICE = "/*! PyScript, Apache-2.0. Changed: one file; no plugins, package cache or DOM package. */\n"


def single_file() -> bytes:
    """An ES module that exports PyWorker and hooks, and imports nothing."""
    dist = vendor.npm_package("@pyscript/core") / "dist"
    entry = (dist / "core.js").read_text(encoding="utf-8")
    code = next(dist.glob("core-*.js")).read_text(encoding="utf-8")
    # The editor, the terminal and the rest would each be a request before the first worker could start.
    code = _replace(r'\{codemirror:\(\)=>.*?"\./py-terminal-[\w-]+\.js"\)\}', "{}", code, times=1)
    # We install no packages this way, and opening the cache fails where a browser blocks storage.
    code = _replace(r"new \w+\(`\$\{\w+\}@\$\{\w+\}`\)", "{sync(){},clear(){},close(){}}", code, times=2)
    # The `pyscript` package is for reaching the DOM, and would be compiled from source at every start.
    code = _replace(r'"mpy"===\w+\?[\w$]+\.replace\([\w$]+,""\):[\w$]+', '""', code, times=1)
    exported = {public: short for short, public in re.findall(r"(\w+) as (\w+)", entry)}
    inner = {short: name for name, short in re.findall(r"([\w$]+) as (\w+)", code.rpartition("export{")[2])}
    exports = ",".join(f"{inner[exported[name]]} as {name}" for name in ("PyWorker", "hooks"))
    return f"{NOTICE}{code.rpartition('export{')[0]}export{{{exports}}};\n".encode()


def _replace(pattern: str, replacement: str, code: str, *, times: int) -> str:
    code, found = re.subn(pattern, replacement, code)
    if found != times:
        raise RuntimeError(f"This version of PyScript has {pattern} {found} times, not {times}.")
    return code

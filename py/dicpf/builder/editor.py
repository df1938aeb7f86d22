"""CodeMirror and site/cells/editor.js, bundled into one small module."""

import shutil
import tempfile
from pathlib import Path

from dicpf.builder import cache, vendor
from dicpf.builder.packing import node
from dicpf.paths import SITE

BUNDLER = "esbuild-wasm"
OPTIONS = ["--bundle", "--minify", "--format=esm", "--target=safari16.4", "--log-level=error"]


def bundle() -> bytes:
    entry = (SITE / "cells/editor.js").read_bytes()

    def make() -> bytes:
        with tempfile.TemporaryDirectory() as scratch:
            for name in vendor.EDITOR:
                shutil.copytree(vendor.npm_package(name), Path(scratch, "node_modules", name))
            source, made = Path(scratch, "editor.js"), Path(scratch, "bundle.js")
            source.write_bytes(entry)
            node(vendor.npm_package(BUNDLER) / "bin/esbuild", source, *OPTIONS, f"--outfile={made}")
            return made.read_bytes()

    return cache.kept(
        "editor", [entry, OPTIONS, [vendor.PINS[name] for name in (BUNDLER, *vendor.EDITOR)]], make
    )

"""The site's files, each under an address that changes when its content does."""

import gzip
import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dicpf.builder import cells, markup, page, runtime, story
from dicpf.builder.packing import archive, unarchive
from dicpf.datasets import dictionaries
from dicpf.evaluation.study import Study
from dicpf.figures import filter as filter_figure
from dicpf.figures import svg
from dicpf.files import limits
from dicpf.office.dictionary import OWN_ROUNDS
from dicpf.paths import DATA, SITE
from dicpf.worker.payloads import pack, pack_arrays


@dataclass
class Assets:
    files: dict[str, bytes] = field(default_factory=dict)

    def add_folder(self, name: str, files: dict[str, bytes]) -> str:
        """Files that name each other share one hash. Returns the folder's address."""
        digest = hashlib.sha256()
        for path, content in sorted(files.items()):
            digest.update(path.encode() + hashlib.sha256(content).digest())
        folder = f"assets/{name}-{digest.hexdigest()[:10]}/"
        self.files |= {folder + path: content for path, content in files.items()}
        return folder

    def add(self, name: str, content: bytes) -> str:
        stem, _, ending = name.partition(".")
        address = f"assets/{stem}-{hashlib.sha256(content).hexdigest()[:10]}.{ending}"
        self.files[address] = content
        return address

    def add_zipped(self, name: str, content: bytes) -> str:
        """Hosts compress only the types that they know, so binary data is gzipped here."""
        return self.add(f"{name}.bin", gzip.compress(content, 6, mtime=0))


def gather(assets: Assets, studies: dict[str, Study], opening: str, *, relearn: bool) -> dict[str, Any]:
    """Add all that the page loads, and return the manifest of addresses that its scripts read."""
    scripts = {
        path.relative_to(SITE / "js").as_posix(): markup.script(path).encode()
        for path in SITE.glob("js/**/*.js")
    }
    contents = json.dumps(filter_figure.contents(studies[opening]), ensure_ascii=False).encode()
    return {
        "scripts": assets.add_folder("js", scripts),
        "runtime": assets.add_folder("runtime", runtime.runtime_files()),
        "worker": assets.add("worker.py", (SITE / "worker.py").read_bytes()),
        **_code(assets),
        "contents": assets.add("blocks.json", contents),
        "details": {
            name: assets.add(f"{name}.json", text) for name, text in story.details(studies[opening]).items()
        },
        "idle": assets.add("idle.json", page.idle_charts(studies[opening])),
        "colours": svg.light_colours(),
        "tables": {name: _table(assets, name, study, relearn) for name, study in studies.items()},
        "own": _own_files(assets),
        "cells": assets.add_folder("cells", cells.files()),
    }


def _code(assets: Assets) -> dict[str, Any]:
    """A job whose module is not among the `first` waits for the `later` archive."""
    first, later = runtime.package_archives()
    return {
        "archive": assets.add("dicpf.bin", first),
        "first": sorted(Path(path).stem for path in unarchive(first) if path.startswith("dicpf/worker/")),
        "later": assets.add("dicpf-later.bin", later),
    }


def _own_files(assets: Assets) -> dict[str, Any]:
    """What opening a file needs. The workbook library is most of it, so text files do without."""
    files = unarchive(
        runtime.extras_archive(["charset-normalizer", "python-calamine"], ["files", "exchange"])
    )
    workbooks = {path: files.pop(path) for path in list(files) if path.startswith("python_calamine/")}
    megabytes = limits.PAGE.size // limits.MEGABYTE
    return {
        "reader": assets.add("reader.bin", archive(files)),
        "workbooks": assets.add("workbooks.bin", archive(workbooks)),
        "example": assets.add("example.csv", (DATA / "example.csv").read_bytes()),
        "largest": limits.PAGE.size,
        "too-large": limits.PAGE.too_large,
        "limits": f"{limits.PAGE.rows:,} rows, {limits.MAX_FEATURES} features, "
        f"{limits.PAGE.cells / 1e6:g} million cells and {megabytes} MB",
        "offices": list(limits.OFFICES),
        "rounds": OWN_ROUNDS,
    }


def _table(assets: Assets, name: str, study: Study, relearn: bool) -> dict[str, str]:
    stand_ins = dictionaries.stand_ins(study.table, relearn=relearn)
    return {
        "table": assets.add_zipped(name, pack(study.table, study.dictionaries)),
        "stand-ins": assets.add_zipped(f"{name}-stand-ins", pack_arrays(stand_ins)),
    }

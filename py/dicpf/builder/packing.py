"""Files in memory, and what the build does with them: compiling in Pyodide, and archiving."""

import gzip
import io
import json
import subprocess
import tarfile
import tempfile
from collections.abc import Iterable
from pathlib import Path

from dicpf.builder import vendor
from dicpf.errors import DicpfError

Files = dict[str, bytes]

RUN_STEP = Path(__file__).parent / "slim" / "run.mjs"

ZSTD = """
const { zstdCompressSync, constants } = require("node:zlib");
const params = { [constants.ZSTD_c_compressionLevel]: 19 };
process.stdout.write(zstdCompressSync(require("node:fs").readFileSync(process.argv[1]), { params }));
"""


def read_files(paths: Iterable[Path], root: Path) -> Files:
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in sorted(paths) if path.is_file()}


def write_files(files: Files, root: Path) -> None:
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)


def in_pyodide(step: str, files: Files, request: object = None) -> Files:
    """What one of the steps in slim/steps.py makes of the files."""
    with tempfile.TemporaryDirectory() as scratch:
        job = Path(scratch)
        (job / "request.json").write_text(json.dumps(request))
        write_files(files, job / "in")
        # A step is over before optimising the WebAssembly would pay.
        node("--liftoff-only", RUN_STEP, vendor.npm_package("pyodide"), job, step)
        return read_files((job / "out").rglob("*"), job / "out")


def archive(files: Files) -> bytes:
    """A tar file gzipped as a whole, which is smaller than a zip and which browsers inflate natively."""
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", mtime=0) as file:
        file.write(_tar(files))
    return packed.getvalue()


def unarchive(packed: bytes) -> Files:
    with tarfile.open(fileobj=io.BytesIO(gzip.decompress(packed))) as tar:
        return {member.name: file.read() for member in tar if (file := tar.extractfile(member))}


def zstd_archive(files: Files) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "files.tar"
        path.write_bytes(_tar(files))
        return node("--eval", ZSTD, path)


def _tar(files: Files) -> bytes:
    """No dates or owners, and files of one kind together, where they compress best."""
    plain = io.BytesIO()
    with tarfile.open(fileobj=plain, mode="w", format=tarfile.USTAR_FORMAT) as tar:
        for name in sorted(files, key=lambda name: (Path(name).suffix, name)):
            member = tarfile.TarInfo(name)
            member.size = len(files[name])
            tar.addfile(member, io.BytesIO(files[name]))
    return plain.getvalue()


def node(*arguments: str | Path) -> bytes:
    done = subprocess.run(vendor.node(*arguments), capture_output=True)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        raise DicpfError(f"The browser's Python could not be prepared. Node said:\n{said}")
    return done.stdout

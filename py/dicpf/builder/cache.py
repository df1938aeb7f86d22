"""What builds keep for later ones. An entry appears whole or not at all, and is verified before each use."""

import hashlib
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from dicpf.datasets.authors import cache_folder
from dicpf.errors import DicpfError

SEAL = "sha256"


def fingerprint(paths: Iterable[Path], root: Path) -> str:
    """A hash of the files' contents and of their names under `root`."""
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, paths)):
        with path.open("rb") as file:
            digest.update(path.relative_to(root).as_posix().encode())
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def folder(name: str, fill: Callable[[Path], object]) -> Path:
    """A folder in the cache, which `fill` writes if it is missing or damaged."""
    entry = cache_folder() / "build" / name
    try:
        if not _is_whole(entry):
            entry.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=entry.parent, prefix="unfinished-") as scratch:
                draft = Path(scratch, "draft")
                (draft / "content").mkdir(parents=True)
                fill(draft / "content")
                (draft / SEAL).write_bytes(_seal(draft))
                if entry.exists() and not _is_whole(entry):
                    entry.rename(Path(scratch, "damaged"))
                draft.rename(entry)
    except OSError as error:
        # Another build may have finished the same entry first, and then its copy serves.
        if not _is_whole(entry):
            advice = "Set DICPF_CACHE_DIR to a folder that can be written."
            raise DicpfError(f"{entry} could not be made: {error.strerror}. {advice}") from error
    return entry / "content"


def kept(name: str, inputs: object, make: Callable[[], bytes]) -> bytes:
    """`make()`, from the cache for as long as the repr of `inputs` stays the same."""
    key = hashlib.sha256(repr(inputs).encode()).hexdigest()[:24]
    return (folder(f"{name}-{key}", lambda new: (new / "bytes").write_bytes(make())) / "bytes").read_bytes()


def _seal(entry: Path) -> bytes:
    return fingerprint((entry / "content").rglob("*"), entry).encode()


def _is_whole(entry: Path) -> bool:
    return (entry / SEAL).is_file() and (entry / SEAL).read_bytes() == _seal(entry)

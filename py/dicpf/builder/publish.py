"""Write a finished site into a folder, touching no file that a build did not write."""

import json
import tempfile
from contextlib import suppress
from pathlib import Path

from dicpf.errors import DicpfError

LEDGER = ".dicpf-files.json"


def publish(files: dict[str, bytes], out: Path) -> None:
    """Everything is written aside first and pages move in last, so a failure leaves the old site whole."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        earlier = _ledger(out)
        changed = [name for name, content in files.items() if not _holds(out / name, content)]
        for name in changed:
            if (out / name).exists() and (name not in earlier or (out / name).is_dir()):
                raise DicpfError(
                    f"{out / name} is not from an earlier build. Move it, or choose another --out."
                )
        ours = earlier.intersection(files).union(changed)
        _move_in({LEDGER: _as_json(earlier | ours)} | {name: files[name] for name in changed}, out)
        for name in earlier.difference(files):
            _remove(out, name)
        _move_in({LEDGER: _as_json(ours)}, out)
    except OSError as error:
        raise DicpfError(f"The site could not be written to {out}: {error.strerror}.") from error


def _ledger(out: Path) -> set[str]:
    """The files that earlier builds wrote here."""
    path = out / LEDGER
    if not path.exists():
        return set()
    try:
        names = json.loads(path.read_bytes())["files"]
        return {name for name in names if (out / name).resolve().is_relative_to(out.resolve())}
    except (ValueError, KeyError, TypeError) as error:
        raise DicpfError(f"{path} is corrupt. Delete the built site, or choose another --out.") from error


def _as_json(names: set[str]) -> bytes:
    return json.dumps({"files": sorted(names)}, indent=0).encode()


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def _move_in(files: dict[str, bytes], out: Path) -> None:
    # The ledger first, then hashed assets, which no page names yet, then the pages at the top.
    names = sorted(files, key=lambda name: (name != LEDGER, "/" not in name))
    with tempfile.TemporaryDirectory(dir=out, prefix=".staging-") as staging:
        for number, name in enumerate(names):
            Path(staging, str(number)).write_bytes(files[name])
            (out / name).parent.mkdir(parents=True, exist_ok=True)
        for number, name in enumerate(names):
            Path(staging, str(number)).replace(out / name)


def _remove(out: Path, name: str) -> None:
    if (out / name).is_file():
        (out / name).unlink()
    with suppress(OSError):  # a folder that still holds something stays
        for folder in Path(name).parents[:-1]:
            (out / folder).rmdir()

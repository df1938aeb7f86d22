"""Writing a file so that a failure leaves the old one whole."""

import os
import shutil
from pathlib import Path

from dicpf.errors import DicpfError

PathLike = str | os.PathLike[str]


def check_writable(out: PathLike, *inputs: object) -> None:
    """Asked first, so that neither minutes of work nor an input is lost to a slip in the path."""
    path = Path(out)
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
        raise DicpfError(f"{path} is a folder. Give --out the name of a file.")
    nearest = next(each for each in (path, *path.absolute().parents) if os.path.lexists(each))
    if not os.access(nearest, os.W_OK) or not (nearest == path or nearest.is_dir()):
        raise DicpfError(f"{path} cannot be written. Choose another place with --out.")
    paths = [Path(each) for each in inputs if isinstance(each, str | os.PathLike)]
    if path.is_file() and any(each.is_file() and each.samefile(path) for each in paths):
        raise DicpfError(f"{path} is also an input, and would be lost. Choose another name with --out.")


def save(out: PathLike, text: str) -> None:
    path = Path(out)
    try:
        if path.exists() and not path.is_file():  # a pipe or a device has no old content
            path.write_bytes(text.encode())
        else:
            _replace(path.resolve(), text.encode())
    except OSError as error:
        raise DicpfError(f"{path} cannot be written: {error.strerror}.") from error


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    aside = path.with_name(f".dicpf-{os.urandom(6).hex()}")
    try:
        with aside.open("xb") as file:
            if path.exists():
                shutil.copymode(path, aside)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        aside.replace(path)
    finally:
        aside.unlink(missing_ok=True)

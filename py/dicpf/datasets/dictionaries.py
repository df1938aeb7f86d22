"""Dictionaries are slow to learn, so they are kept: with the project, or else in the user's cache."""

import hashlib
import io
import sys
import tempfile
from pathlib import Path

import numpy as np
from tqdm import tqdm

from dicpf.arrays import Floats, Ints
from dicpf.datasets import authors
from dicpf.errors import DicpfError
from dicpf.evaluation.learning import learning
from dicpf.office.dictionary import OWN_ROUNDS
from dicpf.paths import DATA
from dicpf.progress import finish
from dicpf.table import Table

STORED = DATA / "dictionaries"
SEAL_BYTES = hashlib.sha256().digest_size


def default_rounds(table: Table) -> int:
    if table.name == "own":
        return OWN_ROUNDS
    return 1000 if table.is_crime else 100


def for_table(table: Table, *, relearn: bool = False) -> Floats:
    """The offices' dictionaries: offices × features × atoms."""
    return _for_rows(table, table.learning_rows, relearn)


def stand_ins(table: Table, *, relearn: bool = False) -> Floats:
    """The dictionaries that an attacker learns for itself, not knowing which rows the offices hold."""
    return _for_rows(table, table.stand_in_rows(), relearn)


def other_offices(table: Table) -> list[tuple[Ints, Floats]]:
    """Five other choices of who holds which rows of a named table, each with its dictionaries."""
    return [(rows, _for_rows(table, rows, False)) for rows in map(table.stand_in_rows, range(5))]


def obtain(features: Floats, office_rows: Ints, rounds: int, *, relearn: bool = False) -> Floats:
    """What `learn_offices` gives, from a file if it has been learned before."""
    name = file_name(features, office_rows, rounds)
    cached = authors.cache_folder() / "dictionaries" / name
    for path in () if relearn else (STORED / name, cached):
        if path.is_file():
            return read(path)
    dictionaries = learn_with_bar(features, office_rows, rounds)
    try:
        write(cached, dictionaries)
    except OSError as error:
        print(f"The dictionaries could not be kept in {cached.parent}: {error.strerror}.", file=sys.stderr)
    return dictionaries


def file_name(features: Floats, office_rows: Ints, rounds: int) -> str:
    """A hash of all that decides the result, in bytes that are the same on every platform."""
    digest = hashlib.sha256(f"{features.shape} {office_rows.shape} {rounds}".encode())
    digest.update(features.astype("<f8").tobytes())
    digest.update(office_rows.astype("<i8").tobytes())
    return f"{digest.hexdigest()[:20]}.npy"


def learn_with_bar(features: Floats, office_rows: Ints, rounds: int, *, portable: bool = False) -> Floats:
    with tqdm(total=len(office_rows) * rounds, desc="Learning dictionaries", unit="round") as bar:
        return finish(learning(features, office_rows, rounds, portable=portable), lambda _: bar.update())


def read(path: Path) -> Floats:
    content = path.read_bytes()
    array, seal = content[:-SEAL_BYTES], content[-SEAL_BYTES:]
    if seal != _seal(path, array):
        raise DicpfError(f"{path} is corrupt. Restore it, or delete it to have it learned again.")
    return np.load(io.BytesIO(array))


def write(path: Path, dictionaries: Floats) -> None:
    """A .npy file followed by its checksum. It appears whole or not at all."""
    array = io.BytesIO()
    np.save(array, dictionaries.astype("<f8"))
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / path.name
        draft.write_bytes(array.getvalue() + _seal(path, array.getvalue()))
        draft.replace(path)


def _seal(path: Path, array: bytes) -> bytes:
    """The name is sealed too, so that one table's file cannot pass for another's."""
    return hashlib.sha256(path.name.encode() + array).digest()


def _for_rows(table: Table, office_rows: Ints, relearn: bool) -> Floats:
    """A user's table gets portable signs, to match the page, and leaves nothing in the cache."""
    if table.name == "own":
        return learn_with_bar(table.features, office_rows, default_rounds(table), portable=True)
    return obtain(table.features, office_rows, default_rounds(table), relearn=relearn)

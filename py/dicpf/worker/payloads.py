"""A table and its dictionaries as the bytes that the site serves and the worker opens."""

import io
import json
from dataclasses import asdict

import numpy as np

from dicpf.arrays import Floats, for_json
from dicpf.table import Table, Wording, seeded_shuffles


def pack_arrays(*arrays: np.ndarray) -> bytes:
    np.savez(stream := io.BytesIO(), *map(np.ascontiguousarray, arrays))
    return stream.getvalue()


def unpack_arrays(content: bytes) -> list[np.ndarray]:
    return list(np.load(io.BytesIO(content)).values())


def pack(table: Table, dictionaries: Floats) -> bytes:
    """Features travel as small codes for their distinct values; seeded shuffles are drawn again."""
    values, codes = np.unique(table.features, return_inverse=True)
    seeded = np.array_equal(table.shuffles, seeded_shuffles(len(table.labels)))
    indices = (
        codes.reshape(table.features.shape).T,
        table.shuffles[: 0 if seeded else None],
        table.office_rows,
    )
    about = [table.name, table.columns, table.train_rows, asdict(table.wording)]
    about += [table.ordinary_counts, table.column_ids]
    return pack_arrays(
        np.array(json.dumps(for_json(about)).encode()),
        *(values, table.labels, table.group, dictionaries),
        *(index.astype(np.min_scalar_type(index.max(initial=0))) for index in indices),
    )


def unpack(content: bytes) -> tuple[Table, Floats]:
    about, values, labels, group, dictionaries, codes, shuffles, office_rows = unpack_arrays(content)
    name, columns, train_rows, wording, ordinary, ids = json.loads(about.tobytes())
    table = Table(
        name=name,
        features=np.ascontiguousarray(values.take(codes.T.astype(np.intp))),
        labels=labels,
        group=group,
        columns=tuple(columns),
        shuffles=shuffles.astype(np.int32) if len(shuffles) else seeded_shuffles(len(labels)),
        train_rows=train_rows,
        office_rows=office_rows.astype(np.int32),
        wording=Wording(**wording),
        ordinary_counts=ordinary and np.array(ordinary),
        column_ids=tuple(ids),
    )
    return table, dictionaries

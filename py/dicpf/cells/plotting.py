"""The one-line plot."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from dicpf.arrays import Bools, Floats
from dicpf.figures.sketch import MOST_POINTS, Sketch

BINS = 30


def plot(
    x: ArrayLike,
    y: ArrayLike | None = None,
    *,
    by: ArrayLike | None = None,
    line: bool = False,
    x_title: str = "",
    y_title: str = "",
) -> Sketch:
    """plot(x) draws a histogram, and plot(x, y) dots, which line=True joins. by=s tells the groups apart.

    Points that are not finite are left out. Of very many dots, an evenly spaced sample is drawn.
    """
    given = [np.asarray(values, dtype=float) for values in (x, y, by) if values is not None]
    if any(values.ndim != 1 or len(values) != len(given[0]) for values in given):
        shapes = " and ".join(str(values.shape) for values in given)
        raise ValueError(f"plot takes flat lists of numbers, all of one length, and not shapes {shapes}.")
    columns = np.array(given)[:, np.isfinite(given).all(axis=0)]
    if not columns.size:
        raise ValueError("There is no finite number to plot.")
    group = columns[-1] != 0
    sides: dict[Literal["all", "group", "others"], Bools]
    sides = {"all": group | True} if by is None else {"others": ~group, "group": group}
    if y is None:
        edges = np.histogram_bin_edges(columns[0], BINS)
        points = {name: _steps(columns[0, rows], edges) for name, rows in sides.items() if rows.any()}
        y_title = y_title or ("Share of the rows" if by is None else "Share of each group")
    else:
        drawn = np.arange(len(group)) % -(-len(group) // MOST_POINTS) == 0
        points = {name: columns[:2, rows & drawn] for name, rows in sides.items()}
    series = {str(name): values.tolist() for name, values in points.items()}
    return Sketch(series, bool(line) or y is None, str(x_title), str(y_title))


def _steps(values: Floats, edges: Floats) -> Floats:
    """The outline of a histogram."""
    shares = np.histogram(values, edges)[0] / len(values)
    return np.array([edges.repeat(2), np.pad(shares.repeat(2), 1)])

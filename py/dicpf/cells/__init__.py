"""What a reader's own Python has around it, on the page and in the notebook. See docs/cells.md."""

from dicpf.cells.checks import check
from dicpf.cells.plotting import plot

__all__ = ["check", "plot"]

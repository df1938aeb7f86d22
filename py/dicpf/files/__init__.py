"""A user's own table: read it, describe it, and prepare it for the method."""

from dicpf.files.choices import Choices
from dicpf.files.description import describe
from dicpf.files.notices import AmbiguityError, Note
from dicpf.files.opening import from_columns, read, reading
from dicpf.files.preparation import Prepared, prepare, preparing
from dicpf.files.sheet import Sheet

__all__ = [
    "AmbiguityError",
    "Choices",
    "Note",
    "Prepared",
    "Sheet",
    "describe",
    "from_columns",
    "prepare",
    "preparing",
    "read",
    "reading",
]

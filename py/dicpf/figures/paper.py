"""What the paper prints about its own method, for the figures that set ours beside it."""

from dataclasses import dataclass

from dicpf.table import Table


@dataclass(frozen=True)
class Printed:
    """z-Sparse's row of Tables III to V, and the ρ that it was run at."""

    table: str
    rho: float
    gap: float
    gap_deviation: float
    error: float
    error_deviation: float


PRINTED = {
    "crime": Printed("III", 0.01, 0.0189, 0.0151, 0.1299, 0.0614),
    "credit": Printed("IV", 0.1, 0.0076, 0.0063, 0.2388, 0.0206),
    "compas": Printed("V", 0.25, 0.0067, 0.0049, 0.2337, 0.0271),
}
# Figure 2 puts the attack's accuracy under this on Crime and Credit.
PRIVACY_LOSS = 0.6


def family(table: Table) -> str:
    """The paper's name for the table. Both editions of Crime are "crime"."""
    return "crime" if table.is_crime else table.name


def printed(table: Table) -> Printed | None:
    return PRINTED.get(family(table))


def comparable(table: Table) -> Printed | None:
    """The paper's result, unless it was measured on different records: its COMPAS is not ProPublica's."""
    return None if table.name == "compas" else printed(table)

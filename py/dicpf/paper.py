"""What the paper prints: Hu, Borowczak and Chen, doi:10.1109/IJCNN52387.2021.9534017."""

from dataclasses import dataclass

from dicpf.table import Table

# Each method's gap, its deviation, its error and its deviation, on Crime, Credit and COMPAS.
_ROWS = """\
FRR      non-private    .3062 .0452 .1102 .0128   .0994 .0016 .2340 .0058   .0515 .0042 .2276 .0040
FKR      non-private    .0968 .0722 .1208 .0054   .0079 .0011 .2001 .0054   .0041 .0013 .2190 .0089
FGR      non-private    .0898 .0971 .1166 .0189   .0779 .0571 .2412 .0469   .0408 .0162 .2428 .0917
FPCA1    non-private    .0859 .0479 .1731 .0089   .1716 .0149 .4025 .0382   .2806 .0182 .3204 .1032
FPCA2    non-private    .0755 .0293 .1476 .0122   .0981 .0164 .3224 .0045   .1719 .0317 .2390 .0278
LFR      non-private    .0738 .0377 .1264 .0068   .0288 .0132 .2835 .0051   .0182 .0211 .2496 .0044
DFRR     semi-private   .0466 .0117 .1064 .0092   .0118 .0006 .2283 .0062   .0078 .0041 .2302 .0045
DFKRR    semi-private   .0695 .0181 .1216 .0143   .0085 .0015 .1823 .0092   .0034 .0015 .2152 .0093
DFGR     semi-private   .0650 .0198 .1202 .0690   .0494 .0601 .2244 .0382   .0374 .0645 .2617 .0509
DFPCA    semi-private   .0289 .0502 .1351 .0111   .0344 .0061 .2304 .0041   .0081 .0046 .2279 .0046
z-Sparse private        .0189 .0151 .1299 .0614   .0076 .0063 .2388 .0206   .0067 .0049 .2337 .0271"""


@dataclass(frozen=True)
class Printed:
    """One method's row of Tables III to V."""

    table: str
    rho: float  # what z-Sparse was run at, in that table
    name: str
    access: str
    gap: float
    gap_deviation: float
    error: float
    error_deviation: float


def _table(numeral: str, rho: float, first: int) -> dict[str, Printed]:
    return {
        name: Printed(numeral, rho, name, access, *map(float, figures[first : first + 4]))
        for name, access, *figures in map(str.split, _ROWS.splitlines())
    }


TABLES = {"crime": _table("III", 0.01, 0), "credit": _table("IV", 0.1, 4), "compas": _table("V", 0.25, 8)}
PRINTED = {name: rows["z-Sparse"] for name, rows in TABLES.items()}


def family(table: Table) -> str:
    """The paper's name for the table. Both editions of Crime are "crime"."""
    return "crime" if table.is_crime else table.name


def printed(table: Table) -> Printed | None:
    return PRINTED.get(family(table))


def privacy_loss(table: Table) -> float | None:
    """What Figure 2 puts the attack's accuracy under, on the two tables that it shows."""
    return 0.6 if family(table) in ("crime", "credit") else None


def comparable(table: Table) -> Printed | None:
    """The paper's result, unless it was measured on different records: its COMPAS is not ProPublica's."""
    return None if table.name == "compas" else printed(table)


def comparable_rows(table: Table) -> dict[str, Printed]:
    """The same for all eleven methods, by name."""
    return TABLES[family(table)] if comparable(table) else {}

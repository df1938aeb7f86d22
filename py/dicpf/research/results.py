"""What every result says of how it was made, and how results become JSON."""

from dataclasses import asdict, dataclass
from typing import Any

from dicpf.arrays import for_json
from dicpf.modeler.learner import Mode
from dicpf.research.settings import Settings
from dicpf.research.sources import Data


@dataclass(frozen=True)
class Result:
    data: str  # "authors", "crime", "credit", "compas" or "own"
    rows: int
    features: int
    offices: int
    rounds: int
    rho: float  # infinite for no test
    penalty: float
    steps: int
    mode: Mode
    seed: int
    blocks_passed: tuple[int, ...]  # by office
    notes: tuple[str, ...]  # on how the table was read
    remarks: tuple[str, ...]  # on what the numbers do not say for themselves

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return for_json(asdict(self))


def provenance(data: Data, settings: Settings, remarks: tuple[str, ...]) -> dict[str, Any]:
    """The fields of `Result`."""
    rows, features = data.table.features.shape
    return asdict(settings) | {
        "data": data.table.name,
        "rows": rows,
        "features": features,
        "offices": len(data.table.office_rows),
        "rounds": data.rounds,
        "blocks_passed": tuple(data.study.blocks.counts(settings.rho)),
        "notes": data.notes,
        "remarks": settings.remarks + remarks,
    }

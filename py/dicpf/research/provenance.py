"""What every result says of how it was made."""

from dataclasses import asdict, dataclass
from typing import Any

from dicpf.arrays import for_json


@dataclass(frozen=True, kw_only=True)
class Result:
    """On a user's table, a setting that was not given is the first draw's. Coin flips leave None."""

    data: str  # a table's name, or "own"
    rows: int
    features: int
    offices: int | None = None
    rounds: int | None = None
    rho: float | None = None  # infinite for no test
    penalty: float | None = None
    steps: int | None = None  # None when the lasso is solved exactly
    mode: str | None = None
    intercept: bool
    seed: int
    blocks_passed: tuple[int, ...] = ()  # by office
    blocks_tested: int = 0
    notes: tuple[str, ...]  # on how the table was read
    remarks: tuple[str, ...]  # on what the numbers do not say for themselves

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return for_json(asdict(self))

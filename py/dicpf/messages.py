"""What an office sends. Nothing else crosses the wall between the offices and the modeler."""

from dataclasses import dataclass

from dicpf.arrays import Floats


@dataclass(frozen=True, eq=False)
class BlocksMessage:
    atoms: Floats  # those that passed the test: atoms × features

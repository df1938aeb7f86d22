"""Figures that we quote and cannot compute, because they are about files that the build does not have."""

import json
from typing import Any

from dicpf.paths import DATA


def cited() -> dict[str, Any]:
    return json.loads((DATA / "cited.json").read_text(encoding="utf-8"))

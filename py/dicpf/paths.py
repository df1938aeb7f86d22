"""Where the templates, the site's sources and the bundled data are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_CHECKOUT = _PACKAGE.parents[1]
# A wheel carries the three folders beside the package; a checkout has them at its root.
ROOT = _CHECKOUT if _PACKAGE.parent.name == "py" else _PACKAGE.parent / "dicpf_files"

DATA = ROOT / "data"
SITE = ROOT / "site"
TEMPLATES = ROOT / "templates"

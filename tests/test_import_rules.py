"""The rules in pyproject.toml on who may import whom."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
LINT = "import sys; from importlinter.cli import lint_imports; sys.exit(lint_imports(no_cache=True))"


def lint(packages):
    variables = os.environ | {"PYTHONPATH": str(packages), "PYTHONUTF8": "1"}
    return subprocess.run(
        [sys.executable, "-c", LINT], cwd=ROOT, env=variables, capture_output=True, text=True
    )


def test_the_rules_hold():
    result = lint(ROOT / "py")
    assert result.returncode == 0, result.stdout


def test_a_modeler_that_reaches_into_an_office_breaks_them(tmp_path):
    package = shutil.copytree(ROOT / "py/dicpf", tmp_path / "dicpf")
    (package / "modeler/peek.py").write_text("from dicpf.office.blocks import Blocks")
    result = lint(tmp_path)
    assert result.returncode == 1 and "dicpf.modeler.peek -> dicpf.office.blocks" in result.stdout

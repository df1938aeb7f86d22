"""The checkout's own virtual environment, made and filled on first use. Standard library only."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
VARIABLES = os.environ | {"PYTHONPATH": str(ROOT / "py")}


def prepare(*, tests: bool = False) -> None:
    """Install whatever pyproject.toml asks for that has not been installed yet."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("This needs Python 3.11 or later.")
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = project["dependencies"] + (project["optional-dependencies"]["test"] if tests else [])
    record = FOLDER / "installed.txt"
    ready = PYTHON.exists() and record.exists()
    if ready and set(wanted) <= set(record.read_text(encoding="utf-8").splitlines()):
        return
    print(f"Installing what is needed into {FOLDER}", flush=True)
    try:
        if not ready:
            venv.create(FOLDER, with_pip=True, symlinks=os.name != "nt")
        subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", *wanted], check=True)
    except subprocess.CalledProcessError:
        sys.exit("The installation failed; the reason is above. Check the connection and try again.")
    record.write_text("\n".join(wanted), encoding="utf-8")


def run(*arguments: str, cwd: Path | None = None) -> int:
    """Run the environment's Python with the checkout's package on its path, and return its exit code."""
    try:
        return subprocess.call([PYTHON, *arguments], env=VARIABLES, cwd=cwd)
    except KeyboardInterrupt:
        return 130


def hand_over(*arguments: str) -> None:
    """Like `run`, but in place of this process where the system allows, so that stopping one stops both."""
    if os.name == "nt":
        sys.exit(run(*arguments))
    os.execve(PYTHON, [str(PYTHON), *arguments], VARIABLES)

"""Run every check: python check.py [pytest arguments]. It installs what it needs, browsers included."""

import sys

from scripts import browsers, environment

if __name__ == "__main__":
    environment.prepare(tests=True)
    browsers.prepare()
    checks = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["pytest", *sys.argv[1:]]]
    codes = [environment.run("-m", *check, cwd=environment.ROOT) for check in checks]
    sys.exit(1 if any(codes) else 0)

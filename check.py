"""Run every check: python check.py [--quick] [pytest arguments]. It installs what it needs, browsers too.

--quick leaves out the tests that build the site, start a browser or are marked slow.
"""

import sys

from scripts import browsers, environment

if __name__ == "__main__":
    environment.prepare(tests=True)
    arguments = [argument for argument in sys.argv[1:] if argument != "--quick"]
    if "--quick" in sys.argv:
        arguments += ["-m", "not slow"]
    else:
        browsers.prepare()
    checks = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["pytest", *arguments]]
    codes = [environment.run("-m", *check, cwd=environment.ROOT) for check in checks]
    sys.exit(1 if any(codes) else 0)

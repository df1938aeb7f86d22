"""Find the browsers that the tests and the benchmark drive, and install them where they are missing."""

import os
import shutil
import subprocess
import sys

from scripts import environment

PROGRAMS = {"chromium": ("chromium", "chromium-browser", "google-chrome")}
DEBIAN_PACKAGES = {"chromium": "chromium"}
# Without these Chromium calls its maker's servers on its own account.
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def installed(browser: str) -> str | None:
    """The system's copy. With None, Playwright uses the one that it downloaded."""
    return next(filter(None, map(shutil.which, PROGRAMS[browser])), None)


def prepare() -> None:
    """Root on Debian gets the system's packages; anyone else gets Playwright's own builds."""
    missing = [browser for browser in PROGRAMS if not installed(browser)]
    if missing and shutil.which("apt-get") and os.geteuid() == 0:
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.call(["apt-get", "update", "-qq"], env=quiet)
        subprocess.call(
            ["apt-get", "install", "-y", "-qq", *(DEBIAN_PACKAGES[name] for name in missing)], env=quiet
        )
        missing = [browser for browser in missing if not installed(browser)]
    if missing and environment.run("-m", "playwright", "install", *missing):
        sys.exit(f"Could not install {' and '.join(missing)}. Install it by hand, and run this again.")

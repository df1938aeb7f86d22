"""Find the programs that the tests and the benchmark drive, and install them where they are missing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from scripts import environment

# The first name of each is also its Debian package's.
PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
# These come only from Debian's packages. Their tests skip where they are missing.
DEBIAN_ONLY = {"WebKitWebDriver": "webkit2gtk-driver", "Xvfb": "xvfb", "soffice": "libreoffice-calc-nogui"}
# Without these Chromium calls its maker's servers on its own account.
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def installed(browser: str) -> str | None:
    """The system's copy. With None, Playwright uses the one that it downloaded."""
    found = filter(None, map(shutil.which, PROGRAMS[browser]))
    return next((program for program in found if not _is_snap(Path(program))), None)


def _is_snap(program: Path) -> bool:
    """Ubuntu's browsers are snaps, which cannot reach Playwright's folders, or scripts that ask for one."""
    with program.open("rb") as file:
        start = file.read(4096)
    return program.resolve().name == "snap" or (start.startswith(b"#!") and b"/snap/bin/" in start)


def prepare() -> None:
    """Root on Debian gets the system's packages; anyone else gets Playwright's own builds."""
    missing = [browser for browser in PROGRAMS if not installed(browser)]
    packages = [PROGRAMS[browser][0] for browser in missing]
    packages += [package for program, package in DEBIAN_ONLY.items() if not shutil.which(program)]
    may_use_apt = shutil.which("apt-get") and os.geteuid() == 0
    if packages and may_use_apt:
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.call(["apt-get", "update", "-qq"], env=quiet)
        for package in packages:
            subprocess.call(["apt-get", "install", "-y", "-qq", package], env=quiet)
        missing = [browser for browser in missing if not installed(browser)]
    libraries = ["--with-deps"] if may_use_apt else []
    if missing and environment.run("-m", "playwright", "install", *libraries, *missing):
        sys.exit(f"Could not install {' and '.join(missing)}. Install it by hand, and run this again.")

"""Build the site: python build.py [--serve] [--out DIR] [--data NAME] [--relearn]"""

import sys

from scripts import environment

if __name__ == "__main__":
    environment.prepare()
    environment.hand_over("-m", "dicpf.cli", "build", *sys.argv[1:])

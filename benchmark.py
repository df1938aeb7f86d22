"""Print the speed table: python benchmark.py [PART ...] [--repeats N]. Run nothing else meanwhile."""

import os
import sys

from scripts import browsers, environment

if __name__ == "__main__":
    environment.prepare(tests=True)
    browsers.prepare()
    os.chdir(environment.ROOT)
    environment.hand_over("-m", "bench.main", *sys.argv[1:])

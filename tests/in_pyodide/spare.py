"""Inside Pyodide: lends pytest and the tests the modules that the slim library leaves out.

Code that ships may not borrow them, by itself or through a library: there it would fail in a browser.
"""

import builtins
import re
import sys
from importlib.machinery import PathFinder
from importlib.util import resolve_name

FOLDERS = ["/spare/pyodide/python_stdlib.zip", "/spare/numpy", "/spare/host"]
SHIPPED = re.compile(r".*/dicpf/(?!(builder|cli|datasets|files|research)/).+\.py")
real_import = builtins.__import__


class SpareFinder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return PathFinder.find_spec(name, ["/".join([folder, *name.split(".")[:-1]]) for folder in FOLDERS])


def guarded_import(name, globals=None, locals=None, fromlist=(), level=0):
    module = real_import(name, globals, locals, fromlist, level)
    name = resolve_name("." * level + name, globals["__package__"]) if level else name
    for wanted in (name, *(f"{name}.{part}" for part in fromlist or ())):
        if str(getattr(sys.modules.get(wanted), "__file__", "")).startswith("/spare/") and asked_by_shipped():
            raise ImportError(f"{wanted} is not in the slim library")
    return module


def asked_by_shipped():
    """Whether the nearest caller outside the slim library, whose files have relative names, ships."""
    frame = sys._getframe(2)
    while frame and not frame.f_code.co_filename.startswith("/"):
        frame = frame.f_back
    return bool(frame and SHIPPED.fullmatch(frame.f_code.co_filename))


def lend():
    sys.meta_path.append(SpareFinder)
    builtins.__import__ = guarded_import

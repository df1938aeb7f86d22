"""Installed outside the checkout, from a wheel and from git, `dicpf serve` works."""

import re
import subprocess
import sys
import urllib.request
import venv

import pytest

from dicpf.paths import ROOT


def call(*command, **options):
    return subprocess.run([str(part) for part in command], check=True, **options)


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("elsewhere")
    venv.create(folder, with_pip=True)
    return folder / ("Scripts" if sys.platform == "win32" else "bin")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_the_site(scripts, source, edition, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        call(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT)
        (target,) = tmp_path.glob("*.whl")
    call(scripts / "pip", "uninstall", "-qy", "dicpf")
    call(scripts / "pip", "install", "-q", target)
    assert "nodejs" not in call(scripts / "pip", "list", capture_output=True, text=True).stdout
    command = [scripts / "dicpf", "serve", "--data", edition, "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
            page = urllib.request.urlopen(address).read().decode()
            script = re.search(r'data-folder="([^"]+)"', page)[1] + "main.js"
            assert "Train the modeler" in page
            assert urllib.request.urlopen(address + script).headers["Content-Type"] == "text/javascript"
        finally:
            server.terminate()
    assert (tmp_path / "dist/.nojekyll").exists()

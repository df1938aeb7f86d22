"""What a published site says about itself, and that the same inputs build the same bytes."""

import hashlib
import html
import os
import re
import shutil
import struct
import subprocess
import sys

import pytest

from dicpf.builder import hosting, offline, runtime, vendor
from dicpf.builder.packing import read_files
from dicpf.builder.site import build
from dicpf.datasets.authors import cache_folder
from dicpf.errors import DicpfError
from dicpf.paths import ROOT
from scripts import browsers


def hashes(folder):
    files = read_files(folder.rglob("*"), folder)
    return {path: hashlib.sha256(content).hexdigest() for path, content in files.items()}


def test_another_folder_cache_and_hash_seed_build_the_same_bytes(built, edition, tmp_path):
    for name in "py", "site", "templates", "data":
        shutil.copytree(ROOT / name, tmp_path / name, copy_function=shutil.copyfile)
    shutil.copyfile(ROOT / "LICENSE", tmp_path / "LICENSE")
    # The new cache starts with the pinned downloads alone, whose bytes their hashes fix.
    for pinned in [vendor._node().parents[1], *(vendor.download(name).parents[2] for name in vendor.PINS)]:
        shutil.copytree(pinned, tmp_path / "cache" / pinned.relative_to(cache_folder()))
    changed = {
        "PYTHONPATH": str(tmp_path / "py"),
        "DICPF_CACHE_DIR": str(tmp_path / "cache"),
        "PYTHONHASHSEED": "4242",
        "OPENBLAS_NUM_THREADS": "1",
        "TZ": "Pacific/Kiritimati",
        "LC_ALL": "C",
    }
    command = [sys.executable, "-m", "dicpf.cli", "build", "--data", edition, "--out", "again"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | changed, check=True)
    assert hashes(tmp_path / "again") == hashes(built)


def test_every_page_has_a_title_and_a_policy_that_names_no_other_origin(built):
    for path in built.glob("*.html"):
        page = path.read_text(encoding="utf-8")
        policy = re.search(r'http-equiv="Content-Security-Policy" content="(default-src \'none\'[^"]+)', page)
        assert policy, path.name
        sources = {source for rule in policy[1].split(";") for source in rule.split()[1:]}
        assert all(re.fullmatch(r"'[^']+'|data:|blob:", source) for source in sources)
        assert "'unsafe-eval'" not in sources
        assert policy.start() < re.search("<(script|style|link)", page).start()
        assert re.search("<title>.+</title>", page)


def test_the_share_image_has_the_sites_address(edition, tmp_path, monkeypatch):
    monkeypatch.setenv("DICPF_SITE_URL", "https://example.org/fair")
    build(tmp_path, edition)
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert '<meta property="og:image" content="https://example.org/fair/share.png">' in page
    assert struct.unpack(">II", (tmp_path / "share.png").read_bytes()[16:24]) == (1200, 630)


@pytest.mark.parametrize("given", ["example.org/fair", "https://", "https://example.org/?a", "https://a b"])
def test_a_wrong_address_is_refused(given, monkeypatch):
    monkeypatch.setenv("DICPF_SITE_URL", given)
    with pytest.raises(DicpfError, match="DICPF_SITE_URL"):
        hosting.address()


def test_the_licences_page_covers_all_that_ships(built):
    page = html.unescape((built / "licences.html").read_text(encoding="utf-8"))
    for text in [*runtime.licences().values(), (ROOT / "LICENSE").read_text(encoding="utf-8")]:
        assert text.strip() in page
    for name in vendor.PINS.keys() - {"axe-core", "esbuild-wasm"}:
        assert f"{name} {vendor.PINS[name].version}" in page
    assert 'href="licences.html"' in (built / "index.html").read_text(encoding="utf-8")


def test_a_changed_page_makes_a_new_release():
    manifest = dict.fromkeys(["scripts", "runtime", "worker", "archive", "contents", "cells"], "assets/a")
    manifest["tables"] = {"crime": {"table": "assets/b"}}
    made = [
        offline.with_service_worker({"index.html": page}, manifest, "crime") for page in (b"1", b"1", b"2")
    ]
    assert len({files["service-worker.js"] for files in made}) == 2


@pytest.mark.skipif(os.name == "nt", reason="snaps are Linux's")
def test_ubuntus_snap_stubs_are_passed_over(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    programs = {"snap": "\x7fELF", "chromium-browser": '#!/bin/sh\nexec /snap/bin/chromium "$@"'}
    for name, text in (programs | {"google-chrome": "#!/bin/sh\nexec /opt/google/chrome"}).items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    (tmp_path / "chromium").symlink_to(tmp_path / "snap")
    assert browsers.installed("chromium") == str(tmp_path / "google-chrome")
    assert browsers.installed("firefox") is None


def test_the_workflow_uses_no_release_of_the_pages_actions_that_runs_on_node_20():
    used = dict(re.findall(r"actions/([\w-]+)@v(\d+)", (ROOT / ".github/workflows/pages.yml").read_text()))
    for action, first in {"configure-pages": 6, "upload-pages-artifact": 5, "deploy-pages": 5}.items():
        assert int(used[action]) >= first, action

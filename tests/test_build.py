import json
import os
import shutil
import socket
from pathlib import Path

import pytest
from jinja2 import UndefinedError

from dicpf.builder import markup, serve
from dicpf.builder.publish import LEDGER, publish
from dicpf.builder.serve import make_server
from dicpf.cli import main
from dicpf.errors import DicpfError
from dicpf.paths import TEMPLATES


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_rebuild_removes_its_own_old_files_and_no_others(tmp_path):
    out = tmp_path / "new" / "site"
    publish({"index.html": b"1", "assets/a/old.js": b"", "assets/b/old.js": b""}, out)
    (out / "CNAME").write_bytes(b"mine")
    (out / "assets/a/notes.txt").write_bytes(b"mine")
    publish({"index.html": b"2", "CNAME": b"mine"}, out)
    publish({"index.html": b"3"}, out)
    kept = contents(out)
    del kept[LEDGER]
    assert kept == {"index.html": b"3", "CNAME": b"mine", "assets/a/notes.txt": b"mine"}
    assert not (out / "assets/b").exists()


def test_someone_elses_page_is_not_overwritten(tmp_path):
    (tmp_path / "index.html").write_bytes(b"mine")
    with pytest.raises(DicpfError, match=r"index\.html is not from an earlier build"):
        publish({"a.js": b"", "index.html": b"ours"}, tmp_path)
    assert contents(tmp_path) == {"index.html": b"mine"}


def test_a_ledger_cannot_reach_outside_its_folder(tmp_path):
    (tmp_path / "outside").write_bytes(b"mine")
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / LEDGER).write_text(json.dumps({"files": ["../outside"]}))
    publish({"index.html": b""}, tmp_path / "site")
    assert (tmp_path / "outside").exists()


def test_a_full_disk_leaves_the_old_site_whole(tmp_path, monkeypatch):
    publish({"index.html": b"old", "assets/old.js": b"old"}, tmp_path)
    before, write = contents(tmp_path), Path.write_bytes

    def fill_up(path, content):
        if content == b"too much":
            raise OSError(28, "No space left on device")
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(DicpfError, match="No space left"):
        publish({"index.html": b"too much", "assets/new.js": b"new"}, tmp_path)
    assert contents(tmp_path) == before


def test_a_broken_template_is_named_and_leaves_the_old_site_whole(
    built, edition, tmp_path, monkeypatch, capsys
):
    out = shutil.copytree(built, tmp_path / "site")
    templates = shutil.copytree(TEMPLATES, tmp_path / "templates")
    (templates / "sections/matters.html").write_text("<p>\n{{ no_such_name }}")
    monkeypatch.setattr(markup, "TEMPLATES", templates)
    assert main(["build", "--data", edition, "--out", str(out)]) == 1
    assert "matters.html, line 2: 'no_such_name' is undefined" in capsys.readouterr().err
    assert contents(out) == contents(built)


@pytest.mark.slow
def test_a_misspelt_section_stops_the_build(edition, tmp_path, monkeypatch, capsys):
    templates = shutil.copytree(TEMPLATES, tmp_path / "templates")
    (templates / "sections/glossary.html").rename(templates / "sections/glosary.html")
    monkeypatch.setattr(markup, "TEMPLATES", templates)
    assert main(["build", "--data", edition, "--out", str(tmp_path / "site")]) == 1
    assert "sections/glossary.html" in capsys.readouterr().err


@pytest.mark.slow
def test_without_the_authors_files_the_build_and_the_page_say_so(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("DICPF_DATA_DIR", str(tmp_path))
    assert main(["build", "--data", "authors", "--out", str(tmp_path / "site")]) == 1
    assert not (tmp_path / "site").exists()
    assert main(["build", "--out", str(tmp_path / "site")]) == 0
    assert "Data: the bundled Crime table" in capsys.readouterr().out
    page = (tmp_path / "site/index.html").read_text(encoding="utf-8")
    assert "not the authors’ files" in page
    assert "of the 294" in page


def test_templates_escape_and_refuse_unknown_names():
    render = lambda source, **given: markup.environment().from_string(source).render(given)  # noqa: E731
    assert render("{{ name }} {{ name|worded }}", name="<b>") == "&lt;b&gt; &lt;b&gt;"
    assert "<msup><mi>x</mi>" in render(r"\(x^{2}\)")
    with pytest.raises(UndefinedError):
        render("{{ name }}")


def test_on_windows_the_server_does_not_share_a_port(monkeypatch):
    with monkeypatch.context() as patch:
        source = Path(serve.__file__).read_text(encoding="utf-8")
        patch.setattr(os, "name", "nt")
        exec(source, module := {})
    assert not module["Server"].allow_reuse_address


def test_the_server_is_on_loopback_and_names_a_port_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(DicpfError, match="--port"):
        make_server(tmp_path, taken.getsockname()[1])
    with make_server(tmp_path, 0) as server:
        assert server.server_address[0] == "127.0.0.1"

import hashlib
import shutil
from unittest.mock import Mock

import pytest

from dicpf.datasets import authors as authors_files
from dicpf.datasets import tables
from dicpf.errors import DicpfError
from reader import hosted


@pytest.mark.parametrize(
    ("name", "shape", "members", "labelled"),
    [
        ("crime", (1993, 98), 244, 289),
        ("credit", (20000, 25), 3268, 4577),
        ("compas", (6167, 11), 4067, 2809),
        ("income", (20000, 44), 6481, 4970),
    ],
)
def test_the_bundled_tables_have_their_known_counts(name, shape, members, labelled):
    table = tables.load(name)
    assert (table.features.shape, table.group.sum(), table.labels.sum()) == (shape, members, labelled)
    assert (table.features.min(axis=0) == 0).all()
    assert (table.features.max(axis=0) == 1).all()


def test_the_authors_table_has_its_known_counts(authors):
    assert (authors.group.sum(), (authors.group & authors.labels).sum()) == (243, 141)
    assert len(set(authors.office_rows.ravel())) == 1400
    assert (authors.columns[0], len(authors.columns)) == ("White share of residents", 99)


def test_only_the_default_falls_back_to_the_bundled_table(monkeypatch, tmp_path):
    monkeypatch.setenv("DICPF_DATA_DIR", str(tmp_path))
    assert tables.load().name == "crime"
    with pytest.raises(DicpfError, match=r"communitycrime\.zip is not in"):
        tables.load("authors")


def test_a_corrupt_file_is_named_and_never_passed_over(monkeypatch, tmp_path):
    monkeypatch.setenv("DICPF_DATA_DIR", str(tmp_path))
    (tmp_path / authors_files.FILE).write_bytes(b"PK cut short")
    with pytest.raises(DicpfError, match=r"communitycrime\.zip is corrupt"):
        tables.load()


def test_a_corrupt_bundled_table_is_named(monkeypatch, tmp_path):
    (tmp_path / "compas.csv.gz").write_bytes(b"")
    monkeypatch.setattr(tables, "DATA", tmp_path)
    monkeypatch.setattr(tables, "_bundled", Mock(wraps=tables._bundled.__wrapped__))
    with pytest.raises(DicpfError, match=r"compas\.csv\.gz is corrupt"):
        tables.load("compas")


def test_the_download_is_verified_and_cached(monkeypatch, tmp_path):
    monkeypatch.delenv("DICPF_DATA_DIR", raising=False)
    monkeypatch.setenv("DICPF_CACHE_DIR", str(tmp_path / "cache"))
    site = tmp_path / "host" / "files"
    site.mkdir(parents=True)
    (site / "good.zip").write_bytes(b"the table")
    (site / "bad.zip").write_bytes(b"<html>an error page</html>")
    sha256 = hashlib.sha256(b"the table").hexdigest()
    with hosted(site) as address:
        with pytest.raises(authors_files.UnavailableError, match="could not be downloaded"):
            authors_files.locate(f"{address}absent.zip", sha256)
        with pytest.raises(DicpfError, match="corrupt"):
            authors_files.locate(f"{address}bad.zip", sha256)
        assert authors_files.locate(f"{address}good.zip", sha256).read_bytes() == b"the table"
        shutil.rmtree(site)
        assert authors_files.locate(f"{address}good.zip", sha256).read_bytes() == b"the table"

"""What the docs point to exists: pages, headings, files and flags."""

import argparse
import re
from pathlib import Path

import pytest

from dicpf import cli

ROOT = Path(__file__).parents[1]
DOCS = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "data" / "README.md", *DOCS]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield ((page.parent / path).resolve() if path else page), anchor


@each_page
def test_links_lead_somewhere(page):
    assert [
        (target, anchor)
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ] == []


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.name)
def test_no_heading_stands_twice(page):
    assert len(anchors(page)) == len(set(anchors(page)))


def test_the_readme_leads_to_every_page():
    assert {page.resolve() for page in DOCS} <= {target for target, _ in links(ROOT / "README.md")}


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.name)
def test_the_source_files_that_are_named_exist(page):
    folders = "py", "site", "templates", "tests", "scripts", "bench", ".github"
    files = [*ROOT.glob("*.py"), *(path for folder in folders for path in (ROOT / folder).rglob("*.*"))]
    known = "".join(f"{path.as_posix()}\n" for path in files)
    named = re.findall(r"`([\w./-]+\.(?:py|js|css|yml))`", prose(page))
    made_by_the_build = {"pyscript.js"}
    assert {name for name in named if f"/{name}\n" not in known and "NAME" not in name} <= made_by_the_build


def test_the_docs_and_the_commands_have_the_same_flags():
    (commands,) = (each for each in cli._parser()._actions if isinstance(each, argparse._SubParsersAction))
    flags = {flag for parser in commands.choices.values() for flag in parser._option_string_actions}
    written = set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", " ".join(page.read_text("utf-8") for page in DOCS)))
    of_other_scripts = {"--quick", "--repeats"}
    assert written - of_other_scripts == flags - {"-h", "--help"}

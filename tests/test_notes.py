"""The researcher notes quote what their commands compute, and word their claims from it."""

import copy
import html
import re

import pytest
from jinja2 import ChoiceLoader, DictLoader

import dicpf
from dicpf.builder import markup, notes
from dicpf.cli import main
from dicpf.datasets.tables import cited
from dicpf.evaluation.exposure import Exposure
from dicpf.paper import PRINTED


def written(context):
    studies = {name: dicpf.load(name) for name in PRINTED}
    # The remade tables and figures have tests of their own.
    without = ChoiceLoader([DictLoader({"sections/notes-remade.html": ""}), markup.environment().loader])
    template = markup.environment().overlay(loader=without, cache_size=0).get_template("sections/notes.html")
    on_authors_files = context["table"] == "authors"
    page = template.render(
        notes=context,
        cited=cited(),
        paper=PRINTED,
        studies=studies,
        on_authors_files=on_authors_files,
    )
    return html.unescape(page)


@pytest.fixture(scope="module")
def bundled():
    return notes.context(dicpf.load("crime").study)


@pytest.mark.slow
def test_each_figure_comes_from_the_command_under_it(bundled, capsys):
    parts = [part for part in written(bundled).split("<h3>") if "<code>dicpf " in part]
    assert len(parts) == 5
    for part in parts:
        (command,) = re.findall("<code>dicpf (.*?)</code>", part)
        assert main([*command.split(), "--stored", "--json"]) == 0
        computed = {
            f"{float(number):.3f}" for number in re.findall(r"\d\.\d+(?:e-\d+)?", capsys.readouterr().out)
        }
        quoted = set(re.findall(r"\b\d\.\d{3}\b", part))
        assert quoted and quoted <= computed


@pytest.mark.slow
def test_the_claims_hold_on_both_editions(bundled, authors):
    expected = {
        "reproduces": False,
        "takes_both": True,
        "unmoved_unlinked": True,
        "leaks": True,
        "flips_cost": True,
        "ignoring_flatters": True,
    }
    original = notes.context(dicpf.load("authors").study)
    assert original["holds"] == bundled["holds"] == expected
    assert "own copy" in written(bundled) and "own copy" not in written(original)


def test_other_figures_change_the_words(bundled):
    other = copy.deepcopy(bundled)
    other["train"]["models"]["described"] |= {"gap": PRINTED["crime"].gap, "error": PRINTED["crime"].error}
    other["penalty"]["passing"]["lasso 0.01"]["gap"] = 0.01
    other["pattern"]["guessers"]["knowing_rows"]["auc"] = 0.55
    other["access"]["as_good_on_both"] = ["constraint"]
    for row in other["defences"]["defences"].values():
        row |= {"gap": 0, "auc": 0.5}
    other["holds"] = notes.conclusions(other, other["heavy"])
    claims = ["does not come out", "Fairness takes", "column away", "No linear model", "costly", "flatters"]
    before, after = written(bundled), written(other)
    assert [claim for claim in claims if claim in before and claim not in after] == claims


def test_the_pattern_attack_stands_beside_the_best_public_column(bundled, built, edition):
    column = bundled["pattern"]["guessers"]["one_feature"]
    assert f"{column['auc']:.3f}" in written(bundled) and f"{column['accuracy']:.1%}" in written(bundled)
    page = (built / "index.html").read_text(encoding="utf-8")
    step = page.split('<section id="attack"')[1].split("</section>")[0]
    assert f"{Exposure(dicpf.load(edition).table).most_accurate.accuracy:.1%}" in step


def test_the_page_neither_blames_faintness_nor_sums_a_single_block(built):
    page = (built / "index.html").read_text(encoding="utf-8")
    assert not re.search(
        'without trying|whatever (its|the) correlation|sum of <span data-fact="sparsity"', page
    )

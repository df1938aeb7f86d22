"""The pattern attack's scores beside the paper's attack, and beside guesses that never see a block."""

from collections.abc import Sequence

from dicpf.attacks.baselines import KNOWN_ROWS
from dicpf.evaluation.audits import Attacks, Ranked
from dicpf.figures import leak_order
from dicpf.figures.bars import Bar, bar_chart
from dicpf.figures.chart import Figure
from dicpf.figures.leak_order import ATTACKERS, auc_words
from dicpf.figures.words import percent, say
from dicpf.table import Table

AUC = say("Ranking score", "AUC")
ATTACKS = ("knowing_rows", "from_released", "genetic")
STEADY = 0.005  # a range of AUCs no wider than this is not worth a mention


def figures(table: Table, blocks: int, audit: Attacks | None) -> dict[str, Figure]:
    """`table.group` is the column that was hidden, and `blocks` the number tested."""
    return leak_order.figures(table, blocks, audit) | {
        "leak-rivals": _scores(table, audit, _to_beat(audit), veiled=ATTACKS[:2]),
        "leak-scores": _scores(table, audit, _finding(audit)),
    }


def _names(audit: Attacks | None) -> dict[str, str]:
    known = audit.known if audit else KNOWN_ROWS
    return {
        "knowing_rows": ATTACKERS[0],
        "from_released": ATTACKERS[1],
        "genetic": say("The paper’s attack", "The paper’s genetic attack"),
        "lazy": "The lazy guess",
        "one_feature": "The best guess from one public column",
        "known_rows": f"A model told {known} answers",
        "linear_fit": f"A {say('model', 'linear fit')} told half the answers",
    }


def _scores(table: Table, audit: Attacks | None, finding: str, veiled: Sequence[str] = ()) -> Figure:
    """The `veiled` guesses keep their places, but not their scores."""
    scored = audit.verdicts if audit else {}
    groups: list[tuple[str, list[Bar]]] = []
    rows = [["Guess", "Accuracy", "Balanced accuracy", AUC]]
    for key, name in _names(audit).items():
        colour = "model" if key in ATTACKS else "held"
        verdict = scored.get(key)
        if verdict and key in veiled:
            bars = [Bar(0, colour, "reveal the group to see"), Bar(0, colour)]
            rows.append([name, "not revealed", "", ""])
        elif verdict:
            plain, balanced = verdict.accuracy, verdict.balanced_accuracy
            bars = [
                Bar(plain, colour, percent(plain)),
                Bar(balanced, colour, f"{percent(balanced)} balanced", 0.4),
            ]
            rows.append([name, percent(plain), percent(balanced), auc_words(verdict.auc)])
        else:
            absent = "nothing to score" if audit else "" if groups else "not run yet"
            bars = [Bar(0, colour, absent), Bar(0, colour)]
        groups.append((name, bars))
    chart = bar_chart(groups, f"Share of the {table.wording.rows} guessed right")
    return Figure(chart, finding, rows)


def _to_beat(audit: Attacks | None) -> str:
    if audit is None:
        return "Each way of guessing gets two bars. The balanced one counts both groups equally."
    lazy, column = audit.verdicts["lazy"], audit.verdicts["one_feature"]
    assert lazy and column
    return (
        f"The lazy guess gets {percent(lazy.accuracy)} right, and the best guess from one column "
        f"{percent(column.accuracy)}. The column with the best {say('ranking score', 'AUC')}, "
        f"{auc_words(column.auc)} on unseen rows, is “{audit.one_feature_name}”."
    )


def _finding(audit: Attacks | None) -> str:
    if not audit or not audit.rankings:
        return _to_beat(audit)
    return " ".join(
        f"The {which} attacker’s {say('ranking score', 'AUC')} is {auc_words(ranked.verdict.auc)}"
        + (f"{_range(ranked)}. It {ranked.luck}." if ranked.luck else ".")
        for which, ranked in zip(("first", "second"), audit.rankings.values(), strict=True)
    )


def _range(ranked: Ranked) -> str:
    low, high = ranked.auc_range
    return f" ({auc_words(low)} to {auc_words(high)} from other starts)" if high - low > STEADY else ""

"""The pattern attack's scores beside the paper's attack, and beside guesses that never see a block."""

from collections.abc import Sequence

from dicpf.attacks.baselines import KNOWN_ROWS
from dicpf.evaluation.audits import Attacks
from dicpf.evaluation.ranking import Verdict
from dicpf.figures import leak_order
from dicpf.figures.bars import Bar, bar_chart
from dicpf.figures.chart import Figure
from dicpf.figures.leak_order import ATTACKERS, auc_words, is_luck, is_upside_down
from dicpf.figures.words import decimal, percent, say
from dicpf.table import Table

AUC = say("Ranking score", "AUC")
ATTACKS = ("knowing_rows", "from_released", "genetic")
# An AUC this far from one half gives the column away.
TELLING = 0.3


def verdicts(audit: Attacks) -> dict[str, Verdict | None]:
    """None for a guess that could not be made or scored."""
    others = audit.yardsticks
    return {
        "knowing_rows": audit.knowing_rows.verdict if audit.knowing_rows else None,
        "from_released": audit.from_released.verdict if audit.from_released else None,
        "genetic": audit.genetic,
        "lazy": others.lazy,
        "one_feature": others.one_feature,
        "known_rows": others.known_rows,
        "linear_fit": others.linear_fit,
    }


def figures(table: Table, blocks: int, audit: Attacks | None) -> dict[str, Figure]:
    """`table.group` is the column that was hidden, and `blocks` the number tested."""
    return leak_order.figures(table, blocks, audit) | {
        "leak-rivals": _scores(table, audit, _to_beat(table, audit), veiled=ATTACKS[:2]),
        "leak-scores": _scores(table, audit, _finding(table, audit)),
    }


def _names(audit: Attacks | None) -> dict[str, str]:
    known = audit.yardsticks.known if audit else KNOWN_ROWS
    return {
        "knowing_rows": ATTACKERS[0],
        "from_released": ATTACKERS[1],
        "genetic": say("The paper’s attack", "The paper’s genetic attack"),
        "lazy": "The lazy guess",
        "one_feature": "A guess from one public column",
        "known_rows": f"A model told {known} answers",
        "linear_fit": f"A {say('model', 'linear fit')} told every answer",
    }


def _scores(table: Table, audit: Attacks | None, finding: str, veiled: Sequence[str] = ()) -> Figure:
    """The `veiled` guesses keep their places, but not their scores."""
    scored = verdicts(audit) if audit else {}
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


def _to_beat(table: Table, audit: Attacks | None) -> str:
    if audit is None:
        return "Each way of guessing gets two bars. The balanced one counts both groups equally."
    others = audit.yardsticks
    return (
        f"The lazy guess gets {percent(others.lazy.accuracy)} right, and a guess from one column, "
        f"“{table.columns[others.rule.column]}”, {percent(others.one_feature.accuracy)}."
    )


def _finding(table: Table, audit: Attacks | None) -> str:
    if not audit or not audit.knowing_rows or not audit.from_released:
        return _to_beat(table, audit)
    both = audit.knowing_rows, audit.from_released
    aucs = [ranked.verdict.auc for ranked in both]
    if all(is_luck(auc, group=table.group) for auc in aucs):
        lead = "Neither attacker clearly beats luck."
    else:
        amount = "much" if max(abs(auc - 0.5) for auc in aucs) > TELLING else "a little"
        lead = f"The pattern gives {amount} of the hidden column away."
    first, second = (
        percent(ranked.verdict.balanced_accuracy)
        + (" (upside down)" if is_upside_down(ranked, group=table.group) else "")
        for ranked in both
    )
    ranking = say("", " Their AUCs are {} and {}.".format(*(decimal(auc, 3) for auc in aucs)))
    return f"{lead} The attackers’ balanced scores are {first} and {second}, where luck gets half.{ranking}"

"""The pattern attack's scores beside the paper's attack, and beside guesses that never see a block."""

from dicpf.audits import Audit, Ranked
from dicpf.figures import leak_order
from dicpf.figures.bars import Bar, bar_chart
from dicpf.figures.chart import Figure
from dicpf.figures.leak_order import ATTACKERS, auc_words, is_upside_down
from dicpf.figures.words import percent, say
from dicpf.guesses import KNOWN_ROWS
from dicpf.ranking import Verdict
from dicpf.table import Table

AUC = say("Ranking score", "AUC")
ATTACKS = ("knowing_rows", "from_released", "genetic")


def verdicts(audit: Audit) -> dict[str, Verdict | None]:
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


def figures(table: Table, blocks: int, audit: Audit | None) -> dict[str, Figure]:
    """`table.group` is the column that was hidden, and `blocks` the number tested."""
    return leak_order.figures(table, blocks, audit) | {"leak-scores": _scores(table, audit)}


def _names(audit: Audit | None) -> dict[str, str]:
    known = audit.yardsticks.known if audit else KNOWN_ROWS
    return {
        "knowing_rows": ATTACKERS[0],
        "from_released": ATTACKERS[1],
        "genetic": "The paper’s genetic attack",
        "lazy": "The lazy guess",
        "one_feature": "A guess from one public column",
        "known_rows": f"A model told {known} answers",
        "linear_fit": "A linear fit told every answer",
    }


def _scores(table: Table, audit: Audit | None) -> Figure:
    scored = verdicts(audit) if audit else {}
    groups: list[tuple[str, list[Bar]]] = []
    rows = [["Guess", "Accuracy", "Balanced accuracy", AUC]]
    for key, name in _names(audit).items():
        colour = "model" if key in ATTACKS else "held"
        if verdict := scored.get(key):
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
    return Figure(chart, _finding(table, audit), rows)


def _auc(table: Table, ranked: Ranked) -> str:
    turned = is_upside_down(ranked, group=table.group)
    return auc_words(ranked.verdict.auc) + (" (upside down)" if turned else "")


def _finding(table: Table, audit: Audit | None) -> str:
    if audit is None:
        return "Any guess that ignores the rows has a balanced accuracy of one half."
    others = audit.yardsticks
    fit = auc_words(others.linear_fit.auc)
    column = f"The one column is “{table.columns[others.rule.column]}”."
    if not audit.knowing_rows or not audit.from_released:
        return f"A linear fit told every answer has {say('a ranking score', 'an AUC')} of {fit}. {column}"
    first, second = (_auc(table, ranked) for ranked in (audit.knowing_rows, audit.from_released))
    return (
        f"{say('The ranking score', 'The AUC')} is {first} for the first attacker and {second} for the "
        f"second. A linear fit told every answer reaches {fit}. {column}"
    )

"""What a run's figures do not say for themselves, in the same words on the page and in a terminal."""

from dicpf.evaluation.runs import Outcome
from dicpf.evaluation.study import OPENING, Asked, Study
from dicpf.figures.words import DoNothing, percent, threshold


def remarks(outcome: Outcome) -> list[str]:
    """For a report that is otherwise a table."""
    found, nothing = outcome.figures(), DoNothing.of(outcome.beside["do_nothing"])
    said = cautions(outcome) + on_coins(outcome)
    if found["error"] >= nothing.error:
        said.insert(0, f"The mean error is no lower than that of {nothing.doing}.")
    return said


def on_settings(outcome: Outcome, study: Study, asked: Asked) -> list[str]:
    """Those that a run of blocks chose for itself."""
    said = []
    if asked.rho is None and study.settings(asked)[0] != study.rho(OPENING):
        usual = threshold(study.rho(OPENING))
        said.append(f"Too little passes at the usual rho, {usual}, so the test was loosened.")
    if len(rhos := {rho for rho, *_ in outcome.settings}) > 1:
        low, high = threshold(min(rhos)), threshold(max(rhos))
        said.append(f"Each draw chose its own settings on its training rows: rho ran from {low} to {high}.")
    return said


def on_coins(outcome: Outcome) -> list[str]:
    """The trials in which coin flips repaired nothing."""
    if outcome.coins is None:
        return [f"There is no result for coin flips. {outcome.coins_refusal}"] * bool(outcome.coins_refusal)
    counts, refusals = outcome.coins.statuses, outcome.coins.refusals
    endings = {
        "fell back": "coin flips could not close the gap and still beat doing nothing, so they did nothing.",
        "no gap shown": "the flipped answers could not show a gap, so the ordinary model was kept. That does "
        "not make it fair: it takes more rows, or fewer flips, to tell.",
        "within allowed": "the ordinary model's estimated gap was allowed, so it was kept.",
        "refused": f"coin flips were refused, and their figures leave those out. {''.join(refusals[:1])}",
    }
    trials = sum(counts.values())
    return [
        f"In {'all' if counts[status] == trials else f'{counts[status]} of the'} {trials} trials {ending}"
        for status, ending in endings.items()
        if counts[status]
    ]


def cautions(outcome: Outcome) -> list[str]:
    """Reasons not to take the gap and the error at face value."""
    found, said = outcome.figures(), []
    trials = found["trials"]
    for whom, count in (
        ("no one", found["models_flagging_no_one"]),
        ("everyone", found["models_flagging_everyone"]),
    ):
        if count:
            some = f"{count} of the {trials} models {'flag' if count > 1 else 'flags'}"
            which = (
                "The model flags" if trials == 1 else f"All {trials} models flag" if count == trials else some
            )
            said.append(f"{which} {whom}, which leaves no gap.")
    if empty := found["trials_without_blocks"]:
        said.append(f"In {empty} of the {trials} trials no block passed, so the modeler could do nothing.")
    if found["unfinished"]:
        said.append("The models are unfinished: the learner ran out of steps well short of its best fit.")
    if found["ordinary_error"] >= found["do_nothing_error"]:
        said.append(
            f"Even the ordinary model, at {percent(found['ordinary_error'])}, does not beat doing nothing: "
            "these columns say too little about the outcome."
        )
    if undefined := found["undefined_gaps"]:
        said.append(
            f"The gap leaves out {undefined} of the {trials} trials, in which a group had no test row."
        )
    return said

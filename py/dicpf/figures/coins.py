"""What a coin-flip model says of itself, in words."""

from dicpf.figures.words import percent
from dicpf.modeler.answers import GapEstimate
from dicpf.modeler.coins import CoinModel


def sentence(model: CoinModel) -> str:
    before, after = _estimated(model.before), _estimated(model.estimate)
    everyone = "everyone" if model.estimate.flagged else "no one"
    said = {
        "repaired": f"The estimated gap went from {before} to {after}.",
        "within allowed": f"The ordinary model is kept: its estimated gap, {before}, is allowed.",
        "no gap shown": f"These answers cannot show a gap: the estimate is {before}. "
        "The ordinary model is kept as it is, and may well be unfair.",
        "fell back": f"The ordinary model's estimated gap is {before}. No model that closes it beats "
        f"giving everyone the same answer, so this one flags {everyone}.",
    }[model.status]
    said += " A gap is the group's flagged rate less the others', with its 95% interval."
    if model.estimate.rows < model.rows:
        said += (
            f" Only {model.estimate.rows:,} of the {model.rows:,} rows were answered, and the estimate is "
            "for those alone: the gap in the whole table may differ."
        )
    return said


def _estimated(estimate: GapEstimate) -> str:
    gap, low, high = (percent(round(value, 3) + 0.0) for value in (estimate.gap, *estimate.interval()))
    return f"{gap} ({low} to {high})"

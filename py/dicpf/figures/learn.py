"""An office as it learns: its rebuilding error, and each block's bar against the threshold."""

import math
from dataclasses import replace

import numpy as np

from dicpf.arrays import Bools, Floats
from dicpf.evaluation.learning import History
from dicpf.evaluation.study import Study
from dicpf.figures.chart import Area, Axis, Chart, Dots, Figure, Label, Line, Mark, level_line, percent_axis
from dicpf.figures.filter import covariance_axis
from dicpf.figures.words import BLOCK, BLOCKS, decimal, percent, say, threshold

MILESTONES = (0, 1, 2, 5, 10, 20, 50, 100, 200, 500)
CURVE_POINTS = 40
DECADES = 4
LINKED = 0.2  # a correlation above this is not called weak
ERROR = say("rebuilding error", "relative error")


def figures(history: History, links: Axis, most_rounds: int) -> dict[str, Figure]:
    """Findings are read aloud when they change, so they hold still until the learning does."""
    return {
        "learn-bars": Figure(_bars(history, links), _bars_finding(history), _bars_table(history)),
        "learn-error": Figure(_curve(history, most_rounds), _error_finding(history), _error_table(history)),
    }


def link_axis(study: Study, rho: float) -> Axis:
    """The top few decades of the filter's axis, and more if the threshold is lower."""
    whole = covariance_axis(study)
    below_threshold = math.log10(rho) - 0.7 if rho else whole.low
    low = max(whole.low, min(whole.high - DECADES, below_threshold))
    title = say("Taller bars are more strongly linked to the private column", "|cov(Xd, s)|, log scale")
    return Axis(low, whole.high, [tick for tick in whole.ticks if tick[0] > low], title)


def _bars(history: History, axis: Axis) -> Chart:
    """Each block keeps its place, so that the eye can follow it. A strip below marks the unmoved."""
    links, span = history.links[-1], axis.high - axis.low
    passes, tops = links <= history.rho, _heights(links, axis)
    x = Axis(0, len(links), title=say("One bar for each block", "Atoms, in their starting order"), grid=False)
    strip, floor = axis.low - 0.03 * span, axis.low - 0.18 * span
    marks: list[Mark] = [
        _comb(~passes, axis.low, tops, "held"),
        _comb(passes, axis.low, tops, "pass"),
        _comb(~history.moved, strip, np.full(len(links), strip - 0.035 * span), "ink"),
        Label(x.high, floor, f"↑ {(~history.moved).sum()} never moved", side="top left"),
        Label(x.high, axis.high, f"{passes.sum()} of {len(links)} pass", "pass", "top left", size=15),
    ]
    if math.isfinite(history.rho):
        marks += level_line(x, float(_heights(np.array(history.rho), axis)), say("limit", "ρ"))
    return Chart(x, replace(axis, low=floor), marks, margins=(24, 8, 4, 36))


def _heights(links: Floats, axis: Axis) -> Floats:
    """Logarithms, kept on the axis: even a covariance of 0 has a stub."""
    lowest = axis.low + 0.01 * (axis.high - axis.low)
    return np.log10(links.clip(10**lowest, 10**axis.high))


def _comb(chosen: Bools, base: float, tops: Floats, colour: str) -> Area:
    """The chosen bars as one outline, which redraws far quicker than a shape for each."""
    places = np.flatnonzero(chosen)[:, None]
    y = np.where([False, True, True, False], tops[places], base)
    x = places + np.array([0.1, 0.1, 0.9, 0.9])
    return Area(x.ravel().round(1).tolist(), y.ravel().round(3).tolist(), colour, opacity=1)


def _bars_finding(history: History) -> str:
    if history.correlations is None:
        return f"Each round moves the {BLOCKS} that are in use, and their bars move with them."
    now, count = history.passing(-1), len(history.moved)
    tally = f"{now} of the {count} {BLOCKS} {'passes' if now == 1 else 'pass'}"
    if not history.rounds:
        return f"Before any learning, {tally}."
    first = f" and {history.passing(1)} after the first round" if history.rounds > 1 else ""
    sentence = f"After {_rounds(history)}, {tally}, against {history.passing(0)} at the start{first}."
    return f"{sentence} {_unmoved(history, history.correlations)}"


def _unmoved(history: History, correlations: Floats) -> str:
    if history.moved.all():
        return f"Every {BLOCK} has moved."
    if not (count := int(history.unmoved_passes.sum())):
        return f"None of the unmoved {BLOCKS} passes."
    strongest = correlations[history.unmoved_passes].max()
    reason = "a real link shows, which the test missed" if strongest > LINKED else "the link is still weak"
    figure = say("", f" (correlation up to {decimal(strongest, 3)})")
    return f"Of those that pass, {count} never moved. Allowing for their faintness, {reason}{figure}."


def _bars_table(history: History) -> list[list[str]]:
    states = zip(history.links[-1].tolist(), history.moved.tolist(), strict=True)
    rows = [
        [str(atom + 1), threshold(link), "yes" if link <= history.rho else "no", "yes" if moved else "no"]
        for atom, (link, moved) in enumerate(states)
    ]
    return [[say("Block", "Atom"), say("Link", "|cov|"), "Passes", "Has moved"], *rows]


def _curve(history: History, most_rounds: int) -> Chart:
    """Rounds are on a log scale, since the first few do most."""
    ticks = [(math.log1p(number), f"{number:,}") for number in (0, 1, 10, 100, 1000) if number <= most_rounds]
    x = Axis(
        -0.15,
        math.log1p(most_rounds) + 0.15,
        ticks,
        say("Rounds", "Rounds, log scale"),
    )
    title = say("Rebuilding error", "‖X − ADᵀ‖ / ‖X‖")
    y = percent_axis([1.08 * max(history.errors)], title)
    spaced = {round((history.rounds + 1) ** (point / CURVE_POINTS)) - 1 for point in range(CURVE_POINTS + 1)}
    across, up = [math.log1p(n) for n in sorted(spaced)], [history.errors[n] for n in sorted(spaced)]
    side = "top right" if x.place(across[-1]) < 0.55 else "bottom left"
    label = Label(across[-1], up[-1], f"Round {history.rounds:,}: {percent(up[-1])}", "model", side, 8)
    marks: list[Mark] = [Line(across, up, "model"), Dots(across[-1:], up[-1:], "model"), label]
    return Chart(x, y, marks, margins=(10, 18, 26, 42))


def _error_finding(history: History) -> str:
    start, now = percent(history.errors[0]), percent(history.errors[-1])
    if history.correlations is None:
        return f"The {ERROR} began at {start}."
    if not history.rounds:
        return f"With the starting {BLOCKS}, the {ERROR} is {start}."
    if start == now:
        return f"After {_rounds(history)} the {ERROR} is still {now}."
    way = "fallen" if history.errors[-1] < history.errors[0] else "risen"
    return f"In {_rounds(history)} the {ERROR} has {way} from {start} to {now}."


def _error_table(history: History) -> list[list[str]]:
    numbers = [*(number for number in MILESTONES if number < history.rounds), history.rounds]
    rows = [[f"{n:,}", percent(history.errors[n]), str(history.passing(n))] for n in numbers]
    return [["Round", say("Rebuilding error", "Relative error"), f"Passing {BLOCKS}"], *rows]


def _rounds(history: History) -> str:
    return f"{history.rounds:,} round{'' if history.rounds == 1 else 's'}"

"""A few of one office's answers, before and after the coins."""

import numpy as np

from dicpf.arrays import Bools
from dicpf.figures.chart import Axis, Boxes, Chart, Dots, Figure, Label, Mark
from dicpf.figures.words import OFFICE, say
from dicpf.messages import EPSILON, flip_chance

# ε by the percentage of answers that it flips, which is how the slider and links name it.
FLIPS = {f"{100 * flip_chance(epsilon):.0f}": epsilon for epsilon in (4, 3, 2, 1.5, EPSILON, 0.5, 0.25)}
DEFAULT = next(name for name, epsilon in FLIPS.items() if epsilon == EPSILON)
SHOWN = 20


def slider() -> dict[str, object]:
    stops = [{"value": name, "label": f"{name}%" + say("", f" · ε = {one:g}")} for name, one in FLIPS.items()]
    return {"default": DEFAULT, "stops": stops}


def figure(true: Bools, sent: Bools) -> Figure:
    flipped = np.flatnonzero(true != sent).tolist()
    marks: list[Mark] = [
        Label(0, 4.55, "True answers stay home", "muted", size=12),
        *_row(true, 3),
        Dots([place + 0.5 for place in flipped], [2.5] * len(flipped), "coins", size=11),
        *_row(sent, 1),
        Label(0, 0.4, "These are sent", "muted", size=12),
        Label(len(true), 0.4, "● flipped by a coin", "coins", "middle left", size=12),
    ]
    chart = Chart(Axis(0, len(true)), Axis(0, 5), marks, margins=(0, 0, 0, 0), halo=False)
    finding = f"The coins flipped {len(flipped)} of these {len(true)}. Only the {OFFICE} knows which."
    words = np.where([true, sent], "yes", "no").T.tolist()
    return Figure(
        chart, finding, [["Row", "True", "Sent"], *([str(i + 1), *row] for i, row in enumerate(words))]
    )


def _row(answers: Bools, y: float) -> list[Mark]:
    marks: list[Mark] = []
    for answer, colour in (True, "group"), (False, "wash"):
        places = np.flatnonzero(answers == answer).tolist()
        marks.append(Boxes([(place + 0.06, place + 0.94, y, y + 1) for place in places], colour))
        letter, ink = ("Y", "card") if answer else ("N", "others")
        marks += [Label(place + 0.5, y + 0.5, letter, ink, "middle center", size=12) for place in places]
    return marks

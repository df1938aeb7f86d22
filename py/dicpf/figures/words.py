"""Numbers and terms as the page writes them."""

import html
import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from dicpf.evaluation.measures import Scores

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_CHOICE = re.compile("\x02([^\x1f]*)\x1f([^\x03]*)\x03")


def say(plain: str, technical: str) -> str:
    """Both wordings in one string; the page shows the second from Undergraduate up.

    The marks are control characters, which the file reader removes from users' text.
    """
    return f"\x02{plain}\x1f{technical}\x03"


OFFICE, OFFICES = say("office", "agent"), say("offices", "agents")
BLOCK, BLOCKS = say("block", "atom"), say("blocks", "atoms")
ALL_OR_NONE = {0.0: "no one", 1.0: "everyone"}  # who is flagged, by the share flagged
GAP_AXIS = say("Gap between the groups", "Statistical parity gap")
ERROR_AXIS = say("Error: share of wrong answers", "Test error")


class DoNothing(NamedTuple):
    """The rule that gives everyone the commoner answer, named by that answer where all trials agree on it."""

    error: float
    label: str
    doing: str

    @staticmethod
    def of(scores: Scores, trials: int | None = None) -> "DoNothing":
        error, flagged = float(scores.errors[:trials].mean()), scores.flagged_shares.mean()
        if whom := ALL_OR_NONE.get(flagged):
            return DoNothing(error, f"Flag {whom}", f"flagging {whom}")
        return DoNothing(error, "Do nothing", "doing nothing")


def in_html(text: str, tag: str = "span") -> str:
    """Escaped, with each wording in a span that only its reading levels show."""
    both = rf'<{tag} data-at="12">\1</{tag}><{tag} data-at="345">\2</{tag}>'
    return _CHOICE.sub(both, html.escape(text, quote=False))


def in_plain(text: str) -> str:
    return _CHOICE.sub(r"\1", text)


def in_technical(text: str) -> str:
    return _CHOICE.sub(r"\2", text)


def percent(share: float, decimals: int = 1) -> str:
    return "undefined" if math.isnan(share) else f"{100 * share:.{decimals}f}%"


def decimal(value: float, places: int = 4) -> str:
    return "undefined" if math.isnan(value) else f"{value:.{places}f}"


def spread(mean: float, deviation: float) -> str:
    return "undefined" if math.isnan(mean) else f"{decimal(mean)} ± {decimal(deviation)}"


def threshold(rho: float) -> str:
    """Three significant digits, never in e-notation."""
    if math.isinf(rho) or rho == 0:
        return "none" if rho else "0"
    places = max(2 - math.floor(math.log10(rho)), 1)
    return f"{rho:.{places}f}".rstrip("0").rstrip(".")


def spelled(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else f"{number:,}"


def listed(items: Sequence[object]) -> str:
    words = [str(item) for item in items]
    return " and ".join([", ".join(words[:-1]), words[-1]]) if len(words) > 1 else "".join(words)


def in_words(point: Any) -> str:
    """For anything that has a gap and an error."""
    return f"gap {percent(point.gap)}, error {percent(point.error)}"

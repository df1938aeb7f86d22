"""Numbers as people write them: 1234.5, 1,234.50, 1.234,5, (12), $40, 7 %, or the duration 26:15."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from math import nan

import numpy as np

from dicpf.arrays import Floats

PLAIN = re.compile(r"[0-9.,eE+\-\n]*")
# A point or a comma before exactly three digits: decimals, or thousands?
DOUBTFUL = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}$")
UNIT = re.compile(r"(?:us|r)?[$€£¥₹%]|eur|usd|gbp|chf", re.IGNORECASE)
DURATION = re.compile(r"(?:(-?\d+) days?,? \+?)?(-?)(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")
WORD_AFTER = re.compile(r"(?<=\d) ?(?![ap]m$)([^\W\d_]{1,12}?|°[cf]?|km/h)s?\.?$", re.IGNORECASE)
LONGEST = 400
PLAIN_SIGNS = str.maketrans("−–’－＋．，％", "--'-+.,%") | {
    ord("０") + digit: ord("0") + digit for digit in range(10)
}


def _style(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:(?:[{thousands} ']\d{{3}})+|(?:,\d\d)+,\d{{3}}(?!,))"
    return re.compile(rf"[+-]?(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?")


STYLES = {"point": _style(".", ","), "comma": _style(",", ".")}
TO_PLAIN = {"point": str.maketrans("", "", ", '"), "comma": str.maketrans(",", ".", ". '")}


@dataclass(frozen=True, eq=False)
class Readings:
    """Texts read under each of two conventions. One that fits only one has that value under both."""

    values: dict[str, Floats]  # NaN where the text fits neither
    evidence: set[str] = field(default_factory=set)  # the conventions that some text insists on


def reconcile(first: Floats, second: Floats, names: tuple[str, str]) -> Readings:
    fits = ~np.isnan(first), ~np.isnan(second)
    evidence = {
        name for name, own, other in zip(names, fits, fits[::-1], strict=True) if (own & ~other).any()
    }
    values = np.where(fits[0], first, second), np.where(fits[1], second, first)
    return Readings(dict(zip(names, values, strict=True)), evidence)


def read_plain(texts: list[str]) -> tuple[Floats, set[str]] | None:
    """The quick way, for nothing but empty cells and numbers like -1.5e3 or 2,5: values and evidence."""
    joined = "\n".join(texts)
    marks = {style: mark for style, mark in (("point", "."), ("comma", ",")) if mark in joined}
    if len(marks) > 1 or not PLAIN.fullmatch(joined):
        return None
    for mark in marks.values():
        if all(DOUBTFUL.match(text) for text in texts if mark in text):
            return None
    with suppress(ValueError):
        return np.array([float(text.replace(",", ".") or "nan") for text in texts]), set(marks)
    return None


def read_numbers(texts: list[str]) -> Readings:
    bare = _without_shared_unit([_bare(text) for text in texts])
    point, comma = (np.array([_number(text, style) for text in bare]) for style in STYLES)
    percent = np.array(["%" in text for text in texts])
    if (~percent & (np.abs(np.fmax(point, comma)) > 0)).any():  # beside 0.4, 40% means the same
        point, comma = (np.where(percent, values / 100, values) for values in (point, comma))
    return reconcile(point, comma, ("point", "comma"))


def _without_shared_unit(texts: list[str]) -> list[str]:
    """12 kg and 7.5 kg are numbers. 12 kg and 7 lb are not."""
    units = [found[1].casefold() for found in map(WORD_AFTER.search, texts) if found]
    if len(set(units)) == 1 and 2 * len(units) > sum(map(bool, texts)):
        return [WORD_AFTER.sub("", text) for text in texts]
    return texts


def _bare(text: str) -> str:
    """Without its unit, a spreadsheet's marks for text, or an accountant's way to write a minus."""
    if len(text) > LONGEST:
        return ""
    text = text.translate(PLAIN_SIGNS)
    text = text[2:-1] if text.startswith('="') and text.endswith('"') else text.removeprefix("'")
    text = UNIT.sub("", text, count=1).strip()
    if text.startswith("(") and text.endswith(")"):
        return "-" + text[1:-1].strip()
    return "-" + text[:-1] if text.endswith("-") else text.replace("- ", "-", 1)


def _number(text: str, style: str) -> float:
    if STYLES[style].fullmatch(text):
        with suppress(ValueError):
            return float(text.translate(TO_PLAIN[style]))
    if duration := DURATION.fullmatch(text):  # in hours
        days, sign, hours, minutes, seconds = duration.groups("")
        length = 3600 * float(hours) + 60 * float(minutes) + float(seconds or 0)
        return (86_400 * float(days or 0) + (-length if sign else length)) / 3600
    return float(text) if text.lstrip("+-").lower() in ("inf", "infinity") and text[1] not in "+-" else nan

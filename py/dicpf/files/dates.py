"""Dates and times as people write them, read as days since 1970."""

import re
from datetime import date, datetime, timedelta
from math import nan

import numpy as np

from dicpf.files.numerals import Readings, reconcile

EPOCH = datetime(1970, 1, 1)
MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:end]: month for month, name in enumerate(MONTH_NAMES.split(), 1) for end in (3, 4, 9)}
CLOCK = re.compile(
    r"(?:^|[ t])([01]?\d|2[0-3]|24(?=[:0]+(?![:.\d]))):([0-5]\d)(?::((?:[0-5]\d|60)(?:\.\d+)?))? ?([ap]m)? ?"
    r"(?:z|utc|gmt|([+-])([01]\d):?([0-5]\d)?)?$"
)
WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? |(?<=\d)(st|nd|rd|th)\b")
LONGEST = 50


def read_dates(texts: list[str]) -> Readings:
    pairs = np.array([_moment(text.lower()) if len(text) <= LONGEST else (nan, nan) for text in texts])
    return reconcile(pairs[:, 0], pairs[:, 1], ("day-first", "month-first"))


def date_text(days: float) -> str:
    seconds = np.clip(round(days * 86_400), -62_135_596_800.0, 253_402_300_799.0)  # years 1 to 9999
    return str(EPOCH + timedelta(seconds=float(seconds))).removesuffix(" 00:00:00")


def _moment(text: str) -> tuple[float, float]:
    """Read with the day first, and with the month first."""
    time = 0.0
    if clock := CLOCK.search(text):
        text, time = text[: clock.start()], _time(clock)
        if not text:
            return time, time
    day_first, month_first = _calendar(WEEKDAY.sub("", text).strip(", "))
    return day_first + time, month_first + time


def _time(clock: re.Match[str]) -> float:
    hour, minute, second, half, sign, zone_hour, zone_minute = clock.groups("")
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    zone = int(f"{sign}1") * (60 * int(zone_hour or 0) + int(zone_minute or 0))
    return (60 * (60 * hours + int(minute) - zone) + float(second or 0)) / 86_400


def _calendar(text: str) -> tuple[float, float]:
    parts = re.split(r"[-/., ]+", text)
    if len(parts) == 2 and len(parts[0]) == 4 and parts[0].isdecimal() and "-" in text:
        parts.append("1")  # 2024-03
    if len(parts) != 3:
        return nan, nan
    first, second, third = parts
    if len(first) == 4 and first.isdecimal():
        return (_day(first, second, third),) * 2
    if first in MONTHS:
        return (_day(third, first, second),) * 2
    if second in MONTHS:
        return (_day(third, second, first),) * 2
    # Nobody who writes dates with dots puts the month first.
    return _day(third, second, first), nan if "." in text else _day(third, first, second)


def _day(year: str, month: str, day: str) -> float:
    try:
        century = {2: 1900 if int(year) >= 69 else 2000, 4: 0}[len(year)]
        return (date(century + int(year), MONTHS.get(month) or int(month), int(day)) - EPOCH.date()).days
    except (KeyError, OverflowError, ValueError):
        return nan

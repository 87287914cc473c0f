"""Dates. A date is its ISO 8601 text, so it is saved, logged, handed down and shown as any text is.

Only comparing and subtracting read it as a moment.
"""

import re
from datetime import UTC, date, datetime, timedelta
from fractions import Fraction

from lootwright.formulas.values import Number
from lootwright.portable import Whole

PATTERN = (
    "[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:[.][0-9]{1,9})?)?(?:Z|[-+][0-9]{2}:[0-9]{2})?)?"
)
HOW = "Write a day of the calendar, as in 2027-03-01 or 2027-03-01T12:00+09:00."

_TIME = "(?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9][.0-9]*)?"
_DAYS_BEFORE = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365]  # each month, with no leap day
_KNOWN: dict[str, Number] = {}  # 0 for text that is no date


def days(value: object) -> Number | None:
    """A date as a number of days, by which 0001-01-01 is 1. None for any other value.

    >>> days("2027-03-01T12:00+06:00") - days("2027-02-28"), days("2027-02-29")
    (Fraction(5, 4), None)
    """
    if not (isinstance(value, str) and "0" <= value < ":"):  # most text is told by its first letter
        return None
    found = _KNOWN.get(value)
    if found is None:
        if len(_KNOWN) >= 1024:
            _KNOWN.clear()
        found = _KNOWN[value] = _read(value) if re.fullmatch(PATTERN, value) else 0
    return found or None


def is_date(value: object) -> bool:
    return days(value) is not None


def from_days(count: Number) -> str:
    """The nearest date that Python can hold."""
    microseconds = round((min(max(count, 1), date.max.toordinal()) - 1) * 86_400_000_000)
    return from_python(datetime.min + timedelta(microseconds=microseconds))


def from_python(moment: date) -> str:
    """One with no time zone is in UTC. Raises OverflowError where that is outside the years 1 to 9999."""
    if not isinstance(moment, datetime):
        return moment.isoformat()
    in_utc = moment if moment.utcoffset() is None else moment.astimezone(UTC)
    return shortest(in_utc.replace(tzinfo=None).isoformat(timespec="microseconds"))


def shortest(text: str) -> str:
    """Trims the zeros from a time with decimals of a second, so that a moment has one text in every language."""
    while text.endswith("0"):
        text = text[: len(text) - 1]
    for needless in (".", ":00", "T00:00"):
        if not text.endswith(needless):
            break
        text = text[: len(text) - len(needless)]
    return text


def _read(text: str) -> Number:
    """Of text that fits the pattern. 0 if there is no such day or time."""
    day = _day(int(text[:4]), int(text[5:7]), int(text[8:10]))
    time, sign, offset = text[11:].replace("Z", "").partition("-" if text[11:].count("-") else "+")
    time, offset = time or "00:00", offset or "00:00"
    if not (day and re.fullmatch(_TIME, time) and re.fullmatch(_TIME, offset)):
        return 0
    seconds = _seconds(time) + (_seconds(offset) if sign == "-" else -_seconds(offset))
    return day + Fraction(seconds, 86_400) if seconds else day


def _day(year: Whole, month: Whole, day: Whole) -> Whole:
    if year < 1 or not 1 <= month <= 12:
        return 0
    leap = 1 if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0) else 0
    first: Whole = _DAYS_BEFORE[month - 1] + (leap if month > 2 else 0)
    if not 1 <= day <= _DAYS_BEFORE[month] + (leap if month > 1 else 0) - first:
        return 0
    past = year - 1
    return 365 * past + past // 4 - past // 100 + past // 400 + first + day


def _seconds(time: str) -> Number:
    return 3600 * int(time[:2]) + 60 * int(time[3:5]) + Fraction(time[6:] or "0")

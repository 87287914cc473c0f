"""The order of a log's rolls, from its times."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from itertools import pairwise

from lootwright.errors import UsageError

_SPELLED = re.compile(
    r"(?:(\d{1,4})[-./](\d\d?)[-./](\d{1,4}))?[ ,T]*(?:(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?)?(?: utc)?", re.I
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_NAMED_MONTH = re.compile(
    rf"(?:(\d\d?)[-. ]+)?({'|'.join(_MONTHS)})[a-z]*[-. ]+(?:(\d\d?),? )?(\d{{4}}|\d\d)\b(?!:)", re.I
)
_FIX = "Write times as in 2025-01-31 14:05:09. Or keep the order of the file, with --log-column NAME=ignore."


def in_order(times: list[str]) -> list[int]:
    """The places of one player's rolls, earliest first. Those of one moment run the way that the file does."""
    orders, unread = [], []
    for read in (partial(_seconds, is_day_first=True), partial(_seconds, is_day_first=False)):
        try:
            orders.append(_order(times, read))
        except ValueError as error:
            unread.append(error.args[0])
    if not orders:
        raise UsageError(f'"{unread[0]:.40}" is not a time', _FIX)
    if orders[0] != orders[-1]:
        doubtful = next(times[a] for a, b in zip(*orders, strict=True) if a != b)
        in_file = [order for order in orders if order in (sorted(order), sorted(order, reverse=True))]
        if len(in_file) != 1:
            raise UsageError(f'"{doubtful:.40}" could have the day or the month first', _FIX)
        return in_file[0]
    return orders[0]


def _order(times: list[str], read: Callable[[str], float]) -> list[int]:
    moments = list(map(read, times))
    is_newest_first = sum((a > b) - (a < b) for a, b in pairwise(moments)) > 0
    if any(re.fullmatch(r"\d\d?:[^-/]*", time) for time in times) and moments != sorted(
        moments, reverse=is_newest_first
    ):
        raise UsageError("its times have no date, and do not run one way", _FIX)
    return sorted(range(len(times))[:: -1 if is_newest_first else 1], key=moments.__getitem__)


def _seconds(typed: str, is_day_first: bool) -> float:
    text = typed
    if named := _NAMED_MONTH.match(text):
        month = _MONTHS.index(named[2].lower()) + 1
        text = f"{('20' + named[4])[-4:]}-{month}-{named[1] or named[3]}{text[named.end() :]}"
    try:
        if re.fullmatch(r"\d+(?:[.,]\d+)?(?:e\+?\d+)?", text, re.I):
            return float(text.replace(",", "."))
        if not text or not (match := _SPELLED.fullmatch(text)):
            moment = datetime.fromisoformat(text)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        a, b, c = (int(part or 1) for part in match.groups()[:3])
        day = (a, b, c) if len(match[1] or "") == 4 else (c or 2000, b, a) if is_day_first else (c or 2000, a, b)
        hour = int(match[4] or 0) if not match[7] else int(match[4]) % 12 + 12 * (match[7].lower() == "pm")
        return datetime(*day, hour, int(match[5] or 0), tzinfo=UTC).timestamp() + float(match[6] or 0)
    except ValueError:
        raise ValueError(typed) from None

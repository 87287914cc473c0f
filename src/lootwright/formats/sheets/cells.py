"""What one cell says: a number, a chance, a range of a die, or a quantity."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from lootwright.formats.die_tables import counted_item
from lootwright.formats.sheets.grid import Number

OPEN = float("inf")
MARKS = {"point": ".", "comma": ",", "none": ""}
PACKED = re.compile(r"([^\s:,;|]+) ?: ?([1-9][0-9]*(?:-[0-9]+)?)")  # an item and its count
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-") | {"×": "*", "’": "'", "⁄": "/"})
_DIGITS = r"(?:[0-9][0-9.,' ]{0,40}|[.,][0-9]{1,40})(?:e[-+]?[0-9]{1,3})?"
_AMOUNT = re.compile(rf"([-+]?{_DIGITS})(?:(%)|(?:/|in)\s*({_DIGITS}))?")
_RANGE = re.compile(r"([0-9]{1,9})(?:\.0+)?(?:\s*(?:-{1,2}>?|\.{2,3}|to|~|→)\s*([0-9]{1,9}))?\.?")
_INNER_RANGE = re.compile(r"(?<![\d.])([0-9]+) ?(?:-|to|~) ?([0-9]+)(?![\d.])")
_FROM = re.compile(r"([0-9]{1,9})\s*(?:\+|or (?:more|higher|above)|and (?:up|above))|(?:>=|≥)\s*([0-9]{1,9})")
_UP_TO = re.compile(r"([0-9]{1,9})\s*or (?:less|lower|fewer|below)|(?:<=|≤)\s*([0-9]{1,9})")
_DICE = re.compile(r"[0-9]*d[0-9]+(?: ?[-+*x] ?[0-9][0-9,.d]*)*(?: \([0-9,. ]+\))?")
_SIGNED = re.compile(r"([-+]?[0-9]{1,9})(?: ?(?:to|\.\.) ?([-+]?[0-9]{1,9}))?")
_TIMES = re.compile(r"(\D{0,200}[^\d\s(]) \(?[x×] ?([0-9]{1,9})\)?|([0-9]{1,9}) ?[x×] (\D{1,200})")
_IN_WORDS = {"always": 1, "guaranteed": 1, "never": 0}
_CALL = re.compile(r"([a-z]{2}\(.{0,200}\)|\[.{0,200}\])")  # where commas part the values of a formula
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(rf"\d{{4}}-\d\d-\d\d.*|\d\d?[-. ]+(?:{_MONTHS})\w*|(?:{_MONTHS})\w*[-. ]+\d\d?|\d+/\d+/\d+")
_WRITTEN = {
    mark: re.compile(
        rf"[-+]?(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{group}' ][0-9]{{3}})+)(?:[{mark}][0-9]*)?(?:e[-+]?[0-9]+)?"
    )
    for mark, group in (".,", ",.")
}


class Amount(NamedTuple):
    value: Fraction
    is_share: bool  # it was written as a percentage or as a fraction
    precision: Fraction  # how far it may be from what was meant, by rounding


def plain(cell: str) -> str:
    """Without the typography of word processors."""
    return (cell if cell.isascii() else unicodedata.normalize("NFKC", cell).translate(_DASHES)).lower()


@lru_cache(maxsize=4096)
def words(heading: str) -> str:
    """Lower case, with spaces between words however they were joined."""
    return " ".join(re.findall(r"[^\W_]+|[%#]", plain(re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID)", " ", heading))))


def is_blank(cell: str) -> bool:
    return len(cell) < 4 and not cell.isalnum() and not plain(cell).strip("-")


def is_amount(cell: str) -> bool:
    return _AMOUNT.fullmatch(plain(cell)) is not None


@lru_cache(maxsize=4096)
def is_numeric(cell: str) -> bool:
    return is_amount(cell) or die_range(cell) is not None


def is_dice(cell: str) -> bool:
    return _DICE.fullmatch(plain(cell)) is not None


def is_date(cell: str) -> bool:
    return _DATE.fullmatch(plain(cell)) is not None


def is_span(cell: str) -> bool:
    """A range of several totals, which could not be taken for a number."""
    return die_range(cell) is not None and not is_amount(cell)


def decimal_mark(cells: Iterable[str], separator: str) -> str | None:
    """The mark by which a column's numbers read, or None if both would do and differ, as for 1,250."""
    doubtful = ""
    for cell in cells:
        if ("," in cell or "." in cell) and not isinstance(cell, Number) and cell[0] not in "[{":
            for digits in re.findall(_DIGITS, _CALL.sub(" x ", plain(cell))):
                fitting = [mark for mark, pattern in _WRITTEN.items() if pattern.fullmatch(digits.strip())]
                if len(fitting) == 1:
                    return fitting[0]
                doubtful += digits if fitting else ""
    return None if "," in doubtful or ("." in doubtful and separator == ";") else "."


def any_amount(cell: str) -> Amount | None:
    """With whichever decimal mark reads it, for a look at a column whose own is not settled."""
    return amount(cell, ".") or amount(cell, ",")


@lru_cache(maxsize=4096, typed=True)
def amount(cell: str, mark: str) -> Amount | None:
    """A number, 25%, 1/128 or 1 in 128."""
    if cell.isascii() and cell.isdigit() and len(cell) < 40:
        return Amount(Fraction(int(cell)), False, Fraction(1, 2))
    mark = "." if isinstance(cell, Number) else mark
    if not (match := _AMOUNT.fullmatch(plain(cell))):
        return None
    above, below = (_number(each, mark) for each in (match[1], match[3] or "1"))
    if above is None or not below:
        return None
    precision = Fraction(0 if match[3] else 1, 2 * 10 ** len(match[1].strip().partition(mark)[2]))
    scale = 100 if match[2] else 1
    return Amount(above / below / scale, bool(match[2] or match[3]), precision / scale)


@lru_cache(maxsize=4096, typed=True)
def chance(cell: str, mark: str) -> Amount | None:
    """An amount, or a word such as "always"."""
    if (said := plain(cell)) in _IN_WORDS:
        return Amount(Fraction(_IN_WORDS[said]), True, Fraction(0))
    return amount(cell.lstrip("~≈ "), mark or ".")


def is_packed(cell: str) -> bool:
    return ":" in cell and not PACKED.sub("", cell).strip(",;| ")


def counted(cell: str) -> tuple[str, str] | None:
    """The count and the name of an item such as "2d6 gold", "candle x4" or "4x candle"."""
    match = _TIMES.fullmatch(cell)
    return (match[2] or match[3], match[1] or match[4]) if match else counted_item(cell)


def signed_range(cell: str) -> tuple[float, float] | None:
    """A die's range, which may be below 0, as in "-2 to -1"."""
    signed = _SIGNED.fullmatch(plain(cell))
    return die_range(cell) or (signed and (int(signed[1]), int(signed[2] or signed[1])))


@lru_cache(maxsize=4096)
def die_range(cell: str) -> tuple[float, float] | None:
    """On percentile dice 00 is 100, unless a range starts with it."""
    text = plain(cell)
    if match := _RANGE.fullmatch(text):
        low, high = match[1], match[2] or match[1]
        top = 10 ** len(high) if not high.strip("0") and (len(high) > 1 or int(low)) else int(high)
        return int(low) if match[2] else top, top
    if match := _FROM.fullmatch(text):
        return int(match[1] or match[2]), OPEN
    if match := _UP_TO.fullmatch(text):
        return -OPEN, int(match[1] or match[2])
    return None


@lru_cache(maxsize=4096, typed=True)
def quantity(cell: str, mark: str) -> str:
    """As a formula: 1-3, 10 x 1-4, x2, 2d6 × 1,000 (7,000)."""
    text = re.sub(r"^[x*] ?(?=\d)|(?<=\d) ?[x*]$|(?<=\d) \([\d,. ]+\)$", "", plain(cell))
    text = re.sub(r"(?<=[\d)]) ?x ?(?=[\d(])", " * ", text)
    if not isinstance(cell, Number):
        parts = _CALL.split(text)
        parts[::2] = [
            re.sub(r"\d+(?:[.,' ]\d+)+", lambda match: _respelled(match[0], mark), each) for each in parts[::2]
        ]
        parts[1::2] = [re.sub(r"(?<=\d),(?=0\d\d(?!\d))", "", each) for each in parts[1::2]]  # no value is 000
        text = "".join(parts)
    if (span := _RANGE.fullmatch(text)) and span[2]:
        return f"{int(span[1])}..{int(span[2])}"
    return text if "d" in text else _INNER_RANGE.sub(r"(\1..\2)", text)  # with no dice, nobody subtracts


def written(value: Fraction) -> int | float | str:
    """The plainest form that a deck reads as exactly this."""
    if value.denominator == 1:
        return value.numerator
    return float(value) if value < 1e15 and Fraction(repr(float(value))) == value else str(value)


def _respelled(digits: str, mark: str) -> str:
    value = _number(digits, mark)
    return digits if value is None else str(written(value))


def _number(digits: str, mark: str) -> Fraction | None:
    if not _WRITTEN[mark].fullmatch(digits := digits.strip()):
        return None
    return Fraction(re.sub("[,' ]" if mark == "." else "[.' ]", "", digits).replace(",", "."))

"""How values are written into text, and the functions on text."""

import re

from lootwright import limits
from lootwright.formulas import arithmetic
from lootwright.formulas.values import Value
from lootwright.portable import FrozenDict

_DECIMALS = 1_000_000
_SAYS_YOU = "uni[^dmn]|unanim|u[bkrst][aeiou]|eu|ewe|once|one[ -]"
_SAYS_A_VOWEL = "[aeiouàâäéèêëíîïóôöúûü8]|1[18][ -]|heir|hon(?:est|or|our)|hour"
_SMALL_LETTER = "[a-zà-öø-ÿā-įĳ-ňŋ-žơưșțά-ία-ρσ-ώа-џґạ-ỹ]"  # those whose capital every runtime agrees on


def spelled(value: Value) -> str:
    """A list has spaces between its values, and a fraction has at most six decimals."""
    if isinstance(value, str):
        return value
    if isinstance(value, tuple):
        return join(value, " ")
    if isinstance(value, bool):
        return "true" if value else "false"
    if type(value) is int:
        return str(value)
    if isinstance(value, FrozenDict):
        raise arithmetic.NoValue("a map cannot be written in text", "Write one of its keys, as in levels['whip'].")
    parts = (2 * arithmetic.absolute(value) * _DECIMALS + 1) // 2
    digits = f"{parts // _DECIMALS}.{str(_DECIMALS + parts % _DECIMALS)[1:]}"
    while digits.endswith("0"):
        digits = _but_last(digits)
    return ("-" if value < 0 < parts else "") + (_but_last(digits) if digits.endswith(".") else digits)


def join(values: Value, between: Value, /) -> str:
    """Empty ones are left out."""
    texts = [spelled(each) for each in (values if isinstance(values, tuple) else (values,))]
    return _within_limit(spelled(between).join([each for each in texts if each]))


def with_article(value: Value, /) -> str:
    """By the rules of thumb of English: a sword, an axe, a unicorn, an hour."""
    text = spelled(value)
    takes_an = re.fullmatch(f"(?!{_SAYS_YOU})(?:{_SAYS_A_VOWEL})[\\s\\S]*", f"{text[:9].lower()} ")
    return text and ("an " if takes_an else "a ") + text


def capital(value: Value, /) -> str:
    text = spelled(value)
    return text[:1].upper() + text[1:] if re.fullmatch(_SMALL_LETTER, text[:1]) else text


def filled(*pieces: Value) -> str:
    """A template's own words and its values, in turn. An empty value takes a space away with it."""
    text = str(pieces[0])
    for at in range(1, len(pieces) // 2 + 1):
        value, after = spelled(pieces[2 * at - 1]), str(pieces[2 * at])
        if not value and (not text or text.endswith(" ")):
            if after[:1] == " ":
                after = after[1:]
            elif re.fullmatch("[,.;:!?)\n]", after[:1]) or (not after and 2 * at + 1 == len(pieces)):
                text = _but_last(text)
        text += value + after
    return _within_limit(text)


def _but_last(text: str) -> str:
    return text[: max(0, len(text) - 1)]


def _within_limit(text: str) -> str:
    if len(text) > limits.TEXT_LETTERS:
        raise arithmetic.NoValue(f"a text is longer than the limit of {limits.TEXT_LETTERS:,} letters", "Shorten it.")
    return text

"""Foundry's roll formulas, and a deck's."""

import re

from lootwright.errors import FormulaError
from lootwright.formulas import Formula

_SPAN = re.compile(r"\( *(\d+) *\.\. *(\d+) *\)|^ *(\d+) *\.\. *(\d+) *$")
# Foundry rolls at most 999 dice, keeps one where it is told to keep none, and lets Fate dice neither explode nor count.
_REROLL, _KEEP = r"(?:r(?:[<>]=?|=)?\d+)?", r"k[hl](?!0+\b)\d*"
_DIE = rf"\d{{0,3}}d(?:F{_REROLL}(?:{_KEEP})?|\d+{_REROLL}(?:{_KEEP}|(?:x\d*)?(?:cs(?:[<>]=?|=)?\d+)?))"
_SHARED = re.compile(rf"(?:(?>{_DIE}|\d+)(?![\w.(])|(?:min|max|floor|ceil|abs)\(|\*(?!\*)|/(?!/)|[-+(), ])+")


def from_foundry(formula: str) -> str:
    dice = re.sub(r"\[[^\[\]]*\]", "", formula).strip()  # without flavour text
    dice = re.sub(r"(?i)(d\d+)r(?![a-z<>=\d])", r"\1r1", dice)
    dice = re.sub(r"(?i)(d(\d+)(?:r[<>=]*\d+)?)x(?:(?:>?=)?\2(?!\d)(?![<>=])|(?![\w<>=]))", r"\1!", dice)
    return re.sub(r"(?i)\b(\d{1,4})(d\d+(?:r[<>=]*\d+)?)(k[hl]?|dl|dh|d)(\d{0,4})\b", _as_keep, dice)


def is_formula(dice: str) -> bool:
    """Whether a deck can roll them."""
    try:
        return not Formula(dice).names
    except FormulaError:
        return False


def to_foundry(quantity: Formula) -> str | None:
    """The inline roll that gives this count, if there is one."""
    if quantity.constant is not None:
        return str(quantity.constant // 1)
    dice = _SPAN.sub(_as_die, quantity.text).replace("d%", "d100")
    # Foundry would read "xcs" as one word, and lose the number after it.
    dice = re.sub(r"(d(\d+)[^d!]*)!(?=cs)", r"\1x\2", dice).replace("!", "x")
    if quantity.is_function or quantity.names or not _SHARED.fullmatch(dice):
        return None
    dice = f"floor({dice})" if "/" in dice and not re.fullmatch(r"(?:floor|ceil)\([^()]*\)", dice) else dice
    return dice.strip()


def _as_keep(match: re.Match[str]) -> str:
    """Foundry's other ways to keep or drop dice, in the one that formulas have."""
    count, die, how, number = int(match[1]), match[2], match[3].lower(), int(match[4] or 0) or 1
    kept = number if how.startswith("k") else max(0, count - number)
    return f"{count}{die}k{'l' if how in ('kl', 'dh') else 'h'}{kept}"


def _as_die(span: re.Match[str]) -> str:
    low, high = (int(end) for end in span.groups() if end)
    die = f"1d{high - low + 1}" + ("" if low == 1 else f"{low - 1:+}")
    return f"({die})" if span[1] and low != 1 else die

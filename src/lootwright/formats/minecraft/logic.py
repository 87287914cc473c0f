"""Building the text of formulas, with no more brackets and constants than they need."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from lootwright import limits
from lootwright.formats.harvest import Unreadable

TRUE, FALSE = "true", "false"
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


class Test(NamedTuple):
    """A condition of the game: it passes if `when` holds, and then with `chance`, drawn afresh each time."""

    when: str = TRUE
    chance: str = "1"

    @property
    def is_steady(self) -> bool:
        return self.chance == "1"

    @property
    def share(self) -> str:
        """How likely it is to pass."""
        return choose(self.when, self.chance, "0")

    @property
    def drawn(self) -> str:
        """Whether it passes, for a formula that may draw."""
        return self.when if self.is_steady else both([self.when, f"binomial(1, {self.chance}) == 1"])

    def inverted(self) -> "Test":
        return Test(negated(self.when)) if self.is_steady else Test(chance=f"1 - {term(self.share)}")


def all_of(tests: Iterable[Test]) -> Test:
    tests = list(tests)
    chances = [each.chance for each in tests if not each.is_steady]
    chances.sort(key=lambda each: "explosion_radius" in each)  # last, since tune varies a formula's first number
    product = chances[0] if len(chances) == 1 else " * ".join(map(term, chances))
    return Test(both(each.when for each in tests), bounded(product) or "1")


def any_of(tests: Iterable[Test]) -> Test:
    tests = list(tests)
    if all(each.is_steady for each in tests):
        return Test(either(each.when for each in tests))
    return all_of(each.inverted() for each in tests).inverted()


def both(conditions: Iterable[str]) -> str:
    parts = list(dict.fromkeys(each for each in conditions if each != TRUE))
    if FALSE in parts or len(parts) < 2:
        return FALSE if FALSE in parts else parts[0] if parts else TRUE
    return bounded(" and ".join(f"({each})" if " or " in _outside(each) else each for each in parts))


def either(conditions: Iterable[str]) -> str:
    parts = list(dict.fromkeys(each for each in conditions if each != FALSE))
    return TRUE if TRUE in parts else bounded(" or ".join(parts)) or FALSE


def negated(condition: str) -> str:
    return {TRUE: FALSE, FALSE: TRUE}.get(condition) or f"not {term(condition)}"


def choose(condition: str, then: str, otherwise: str) -> str:
    if condition in (TRUE, FALSE) or then == otherwise:
        return then if condition == TRUE else otherwise
    return bounded(f"{term(then)} if {condition} else {term(otherwise)}")


def plus(left: str, right: str) -> str:
    return left if right == "0" else right if left == "0" else bounded(f"{term(left)} + {term(right)}")


def term(formula: str) -> str:
    """The formula, safe to use as an operand."""
    outside = _outside(formula)
    return f"({formula})" if " " in outside or ".." in outside else formula


def bounded(formula: str) -> str:
    """Nested conditions can double a formula's length at each level, so this stops them early."""
    if len(formula) > limits.FORMULA_LENGTH:
        raise Unreadable("its conditions or functions make a formula longer than the limit", "Split the pool.")
    return formula


@lru_cache(maxsize=1024)
def _outside(formula: str) -> str:
    """What is not in brackets."""
    while (shorter := _BRACKETED.sub("", formula)) != formula:
        formula = shorter
    return formula

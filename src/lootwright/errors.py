"""The exceptions, the one form in which a mistake in a file is shown, and the phrases that messages share."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from operator import index as as_integer
from typing import Any, NamedTuple, Self

from lootwright.advice import Advice, Rename
from lootwright.portable import IN_PYTHON, Whole

AT_KEY = -1
_EXCERPT_WIDTH = 100
_PROBLEMS_SHOWN = 500


class Place(NamedTuple):
    """A spot in a file. Lines and columns count from 1, and 0 is unknown."""

    file: str = ""
    line: int = 0
    column: int = 0
    text: str = ""  # the whole line


class LootwrightError(Exception):
    """The base of all that lootwright raises. Its text, meant for the user, is the `cause` and then the `fix`.

    A cause may begin with the file of its `place`, or with its `table`. The `reason` is the rest of it.
    """

    place = Place()
    table = ""
    _reason = ""

    def __init__(self, cause: str, fix: str = "") -> None:
        super().__init__(f"{cause}\n{fix}" if fix else cause)
        self.cause, self.fix = cause, fix

    @classmethod
    def at(cls, file: object, reason: str, fix: str = "") -> Self:
        """One about a whole file."""
        error = cls(f"{file}: {reason}", fix)
        error.place, error._reason = Place(str(file)), reason
        return error

    @property
    def problem(self) -> "Problem":
        return Problem(self.cause, self.fix, self.place, table=self.table, bare_cause=self._reason)

    def placed_as(self, problem: "Problem") -> Self:
        self.place, self.table, self._reason = problem.place, problem.table, problem.reason
        return self

    @property
    def reason(self) -> str:
        return self._reason or self.cause

    def cause_within(self, file: object) -> str:
        """For a message that names this file itself."""
        return self.reason if self.place.file == str(file) and not self.table else self.cause


class UsageError(LootwrightError, ValueError):
    """An argument or option that cannot be used."""


class UnknownName(UsageError, KeyError):
    """Also a KeyError, as a mapping's users expect."""

    __str__ = UsageError.__str__


class OutOfRange(UsageError, IndexError):
    """Also an IndexError, as a sequence's users expect."""


class RollError(LootwrightError):
    """A roll that cannot be completed. It has used no stock, and moved no counter."""


class EndlessRoll(RollError):
    """It was stopped at one of the limits on a roll."""


class SaveError(LootwrightError):
    """A save that cannot be made or read."""


class StoreError(LootwrightError):
    """A store's database failed, or was busy for too long."""


class KeyConflict(UsageError):
    """A player's key came again, with another request."""


class StrandedState(UsageError):
    """A patch has no place for some of the state that a store holds."""


class GuessWarning(UserWarning):
    """A sheet was read by a guess, or some of it was left out."""


class Problem(NamedTuple):
    """One mistake: its cause, its fix, and where it is."""

    cause: str
    fix: str = ""
    place: Place = Place()
    path: tuple[str | int, ...] = ()  # keys from the top of a deck: ("tables", "goblin", "entries", 2)
    offset: int | None = None  # of the faulty character, in the value at `path`; AT_KEY points at its key
    table: str = ""  # that its cause begins by naming
    bare_cause: str = ""  # if the cause begins with a table or a file, the rest of it

    @property
    def reason(self) -> str:
        """Its cause, for where its table or file is already plain."""
        return self.bare_cause or self.cause

    def in_table(self, name: str, entry: int | None = None) -> "Problem":
        """With a cause that begins by naming the table, and the entry at this index."""
        where = f'table "{name}"' if entry is None else f'table "{name}", entry {entry + 1}'
        return self._replace(cause=f"{where}: {self.cause}", table=name, bare_cause=self.cause)

    def __str__(self) -> str:
        file, line, column, text = self.place
        where = ":".join(str(part) for part in (file, line, line and column) if part)
        lines = [printable(f"{where}: {self.cause}" if where else self.cause)]
        if text.strip():
            start = max(len(text) - len(text.lstrip()), column - _EXCERPT_WIDTH // 2 - 20)
            lines.append("  " + printable(text[start : start + _EXCERPT_WIDTH].rstrip()))
            if column:
                lines.append("  " + " " * (column - 1 - start) + "^")
        return "\n".join([*lines, printable(self.fix)] if self.fix else lines)


class DeckError(LootwrightError):
    """A deck, table or formula that cannot be used. `problems` has every mistake, and `cause` is the first's."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(*(problems[0][:2] if problems else [""]))
        self.args = (problems,)
        self.problems = list(problems)
        if problems:
            self.placed_as(problems[0])

    def __str__(self) -> str:
        shown = [str(problem) for problem in self.problems[:_PROBLEMS_SHOWN]]
        if len(self.problems) > _PROBLEMS_SHOWN:
            shown.append(f"... and {len(self.problems) - _PROBLEMS_SHOWN:,} more.")
        return "\n\n".join(shown)


class FormulaError(DeckError):
    """A formula that does not parse, or has no value."""


def whole_number(name: str, value: Any, least: int = 0, most: int | None = None) -> Whole:
    """An argument as an int, if it is an integer of any type within these ends. True and False are not."""
    number = as_whole(value)
    if number is not None and number >= least and (most is None or number <= most):
        return number
    end = "up" if most is None else f"to {most:,}"
    raise UsageError(f"{name} must be a whole number from {least} {end}, not {value!r:.40}")


def as_whole(value: Any) -> Whole | None:
    if IN_PYTHON and type(value) not in (int, bool):
        with suppress(TypeError):
            return as_integer(value)
    return value if type(value) is int else None


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def did_you_mean(name: object, known: Iterable[str], kind: str, otherwise: str = "") -> str:
    """The fix for an unknown name: the nearest known one, `otherwise`, or else the first few. `kind` is plural."""
    by_lower_case = {each.lower(): each for each in known}
    if IN_PYTHON:
        from difflib import get_close_matches

        if nearest := get_close_matches(str(name).lower()[:200], by_lower_case, n=1):
            return Advice("Did you mean ", Rename(str(name), by_lower_case[nearest[0]]), "?")
    names = list(by_lower_case.values())
    if otherwise or not names:
        return otherwise or f"There are no {kind}."
    return f"The {kind} are: {', '.join(names[:20])}{', ...' if len(names) > 20 else '.'}"


def printable(text: str) -> str:
    """Users' text with nothing in it that a terminal would obey."""
    if text.isprintable():
        return text
    joiners = "\u200c\u200d"  # which Persian, the scripts of India and emoji are spelled with
    return "".join(it if it.isprintable() or it in joiners else "?" if it.strip() else " " for it in text)

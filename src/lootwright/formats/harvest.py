"""What the readers of outside formats share: each gives up on one table, and keeps the others."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from lootwright.advice import SetOption
from lootwright.errors import DeckError, Place, Problem, counted
from lootwright.tables import Deck, Entry, Table
from lootwright.tables.origin import Source


class Unreadable(Exception):
    """Something that would change a table's odds, and that the reader cannot express."""

    def __init__(self, cause: str, fix: str, place: Place | None = None) -> None:
        self.cause, self.fix, self.place = cause, fix, place


class LeftOut(NamedTuple):
    """Something of a file that is not in its deck."""

    place: str  # such as row 7, C2, or a key
    text: str
    reason: str
    may_matter: bool = True  # to the odds, so every command names it
    way: SetOption | None = None  # to settle it


class Harvest(Source):
    """What a reader has gathered for a deck.

    `remarks` are the few words that every command prints: what it guessed, and what it saw that bears on the odds but
    is not in the deck.
    """

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.description: dict[str, Any] = {}  # of a sheet: the options that say all of how it was read
        self.left_out: list[LeftOut] = []
        self.tables: dict[str, Table] = {}
        self.unreadable: dict[str, Problem] = {}
        self.inputs: dict[str, Any] = {}
        self.whole_weights: set[str] = set()  # the tables whose weights the file can hold only as whole numbers
        self.options: Mapping[str, Any] = {}  # those that load() was given

    @contextmanager
    def reading(self, table: str, place: Place) -> Iterator[None]:
        """If the block fails, the table is refused, and the tables that the block added are taken back."""
        count = len(self.tables)
        try:
            yield
        except Unreadable as error:
            problem = Problem(error.cause, error.fix, error.place or place)
        except DeckError as error:
            problem = error.problems[0]
            problem = problem if problem.place.file else Problem(problem.cause, problem.fix, place)
        except RecursionError:
            problem = Problem("it is nested past the limit", "Flatten it.", place)
        else:
            return
        while len(self.tables) > count:
            self.tables.popitem()
        self.refuse(table, problem)

    def refuse(self, table: str, problem: Problem) -> None:
        self.unreadable[table] = problem.in_table(table)

    def deck(self) -> Deck:
        """Raises DeckError if not one table could be read."""
        while True:
            try:
                deck = Deck(self.tables, self.inputs, unreadable=self.unreadable, source=self)
                break
            except DeckError as error:  # such as a table that never ends
                faulty = {str(each.path[1]): each for each in error.problems if each.path[:1] == ("tables",)}
                if not faulty:
                    raise
                self.unreadable |= {name: each._replace(place=Place(self.name)) for name, each in faulty.items()}
                self.tables = {name: table for name, table in self.tables.items() if name not in faulty}
        if not deck.tables:
            raise DeckError(list(dict.fromkeys(deck.unreadable.values())))
        return deck


class Names:
    """Tables that would share a name are numbered."""

    def __init__(self) -> None:
        self.taken: Counter[str] = Counter()

    def fresh(self, wanted: str) -> str:
        name = wanted = wanted.strip() or "table"
        while self.taken[name]:
            self.taken[wanted] += 1
            name = f"{wanted} {self.taken[wanted]}"
        self.taken[name] = 1
        return name


def owner(table: str) -> str:
    """The table of the file that a table of the deck is, or that a reader added it to express."""
    return table.rpartition("#")[0] or table


def some_of(phrases: Iterable[object], most: int = 5) -> str:
    """A list that is short enough for a remark."""
    listed = list(dict.fromkeys(map(str, phrases)))
    return ", ".join(listed[:most]) + (f" and {len(listed) - most:,} more" if len(listed) > most else "")


def unread(deck: Deck) -> str:
    """A sentence on the tables that could not be read, if there are any."""
    if not (names := [name for name in deck.unreadable if name.rpartition("#")[0] not in deck.unreadable]):
        return ""
    return f"Could not read {counted(len(names), 'table')}: {some_of(names)} ({deck.unreadable[names[0]].cause:.200})."


def never_empty(table: Table) -> Table:
    """In most games an entry keeps its weight when its table has nothing to give. In a deck it would lose it."""
    for each in table.entries:
        if each.weight.constant and each.when is None and each.table is None and each.stock is None:
            return table
    return table.replace(entries=[*table.entries, Entry(nothing=True, chance="100%")])


def field(holder: Any, key: str, kind: Any, default: Any = ...) -> Any:
    """A value of the given type from a JSON object. With no default, it must be there."""
    if not isinstance(holder, Mapping):
        raise Unreadable(f'{holder!r:.40} stands where an object with "{key}" belongs', "Correct the file.")
    value = holder.get(key)
    if value is None:
        if default is ...:
            raise Unreadable(f'"{key}" is missing', "Add it.")
        return default
    is_finite = not isinstance(value, int | float) or abs(value) < 2**63
    if not isinstance(value, kind) or not is_finite or (isinstance(value, bool) and kind == int | float):
        raise Unreadable(f'"{key}" cannot be {value!r:.40}', "Correct the file.")
    return value

"""The one number of a deck that a tuning turns."""

import re
from collections.abc import Hashable
from decimal import Decimal
from typing import Any, NamedTuple

from lootwright.balance.measures import Compound, Subject
from lootwright.errors import UsageError, did_you_mean
from lootwright.formats.syntax import TextSource
from lootwright.formulas import Formula
from lootwright.tables import Deck, Entry, Table
from lootwright.tables.graph import parents, reachable
from lootwright.tables.origin import Origin
from lootwright.tables.parts import has_own
from lootwright.tables.variables import check_variable

_NUMBER = re.compile(r"""(?:"[^"]*"|'[^']*')|(?<![\w.])((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(\s*%)?""")
_ONE_IN = re.compile(r"\s*1\s*/\s*([\d.]+)\s*")
_CHOICES_SHOWN = 8


class Knob(NamedTuple):
    """A number in an entry's weight or chance, or in a `set`, between the text `before` and `after` it.

    For the `set` of a table itself, the `position` is -1 and the `entry` is the table.
    """

    table: str
    position: int
    entry: Entry | Table
    key: str
    before: str
    number: float
    after: str
    variable: str = ""

    @property
    def formula(self) -> Formula:
        return self.entry.set[self.variable] if self.variable else getattr(self.entry, self.key)

    @property
    def name(self) -> str:
        """The entry's."""
        return self.entry.id or self.entry.name if isinstance(self.entry, Entry) else ""

    @property
    def is_plain(self) -> bool:
        """Whether the number is the whole value, and not part of a formula."""
        return self.formula.constant is not None

    @property
    def range(self) -> tuple[float, float]:
        if self.key == "chance" and self.is_plain and self.before in ("", "1/") and self.after in ("", "%"):
            return (1.0, 1e30) if self.before else (0.0, 100.0 if self.after else 1.0)
        return 0.0, 1e30

    def text(self, number: float, digits: int = 17) -> str:
        rounded = Decimal(repr(number) if digits >= 17 else f"{number:.{digits}g}").normalize()
        text = self.before + (f"{rounded:f}" if abs(rounded.adjusted()) < 12 else f"{rounded:e}") + self.after
        return "100%" if self.key == "chance" and text == "1" else text

    def origin(self, deck: Deck) -> Origin:
        """Where the value is written. It has no source if the table's file lacks it, as where `extend` brought it."""
        table = deck.tables[self.table]
        origin = table.origin if self.position < 0 else table.entry_origin(self.position)
        origin = origin.inside(self.key, self.variable) if self.variable else origin.inside(self.key)
        return origin if self.entry.origin.path else origin._replace(source=None)

    def turned(self, deck: Deck, text: str) -> Deck:
        """The deck with this value, also in each table that has the entry through `extend`."""
        keys: dict[str, Any] = {self.key: {**self.entry.set, self.variable: text} if self.variable else text}
        Entry(nothing=True, **keys)  # raises what the entry itself would only report to its file
        tables = dict(deck.tables)
        for name, own in self._holders(deck).items():
            changed = own.replace(**keys)
            entries = [changed if it is own else it for it in tables[name].entries]
            tables[name] = changed if isinstance(changed, Table) else tables[name].replace(entries=entries)
        return deck.with_tables(tables, deck.expect)

    def tables_moved(self, deck: Deck) -> list[str]:
        """Those in which its value makes a difference, and all that reach them."""
        if self.variable:
            holders = _readers(deck, self.variable)
        else:
            holders = [name for name, own in self._holders(deck).items() if _is_contested(deck, name, own)]  # type: ignore[arg-type]
        return reachable(holders, parents(deck.tables, deck.children).__getitem__)

    def _holders(self, deck: Deck) -> dict[str, Entry | Table]:
        if self.position < 0:
            return {self.table: deck.tables[self.table]}
        return {
            name: it
            for name, table in deck.tables.items()
            for it in table.entries
            if _identity(it) == _identity(self.entry)
        }

    def __str__(self) -> str:
        what = f'the "set" of {self.variable}' if self.variable else f"the {self.key}"
        return (
            what + f' {"at" if self.variable else "of"} "{self.name}"' * bool(self.name) + f' in table "{self.table}"'
        )


def find_knob(
    deck: Deck,
    tops: list[str],
    subject: Subject | Compound,
    entry: str | int | None,
    within: str | None,
    number: str | None,
    variable: str | None = None,
) -> Knob:
    knob = (
        _rate_knob(deck, tops, subject, entry, within)
        if variable is None
        else _set_knob(deck, tops, variable, entry, within)
    )
    key, formula = knob.key, knob.formula
    if formula.is_function:
        raise UsageError(f"{knob} is a Python function, which cannot be tuned", "Write it as a formula.")
    text = formula.text.strip()
    if formula.constant is not None and number is None:
        if key == "chance" and (one_in := _ONE_IN.fullmatch(text)):
            return knob._replace(before="1/", number=float(one_in[1]))
        if key == "chance" and _NUMBER.fullmatch(text) and "%" not in text:
            return knob._replace(number=float(formula.constant))
        scale, after = (100, "%") if key == "chance" or text.endswith("%") else (1, "")
        return knob._replace(number=float(formula.constant * scale), after=after)
    numbers = [match for match in _NUMBER.finditer(text) if match[1]]
    if number is not None:
        chosen = [match for match in numbers if match[0].replace(" ", "") == number.replace(" ", "")]
        if not chosen:
            raise UsageError(f'{knob} has no "{number}"', did_you_mean("", [each[0] for each in numbers], "numbers"))
    elif not (chosen := [match for match in numbers if _is_a_rate(text, match)]):
        if variable is not None:
            raise UsageError(f"{knob} has no number to tune", "Put one in it, or name it with --number.")
        return knob._replace(after=f" * {text}" if text.isidentifier() else f" * ({text})")
    return knob._replace(before=text[: chosen[0].start(1)], number=float(chosen[0][1]), after=text[chosen[0].end(1) :])


def _rate_knob(
    deck: Deck, tops: list[str], subject: Subject | Compound, entry: str | int | None, within: str | None
) -> Knob:
    table, position = _find_entry(deck, tops, subject, entry, within)
    found = deck.tables[table].entries[position]
    if not _is_tunable(deck, table, found):
        raise UsageError(f'"{found.name}" in table "{table}" has no weight or chance to tune', "Name another entry.")
    return Knob(table, position, found, "weight" if found.chance is None else "chance", "", 1.0, "")


def _set_knob(deck: Deck, tops: list[str], variable: str, entry: str | int | None, within: str | None) -> Knob:
    check_variable(deck.variables, variable)
    found = [
        Knob(name, position, piece, "set", "", 1.0, "", variable)
        for name in _tables_to_search(deck, tops, within)
        for position, piece in enumerate(deck.tables[name].pieces, -1)
        if variable in piece.set
    ]
    found = [each for each in found if entry in (None, each.name, each.position)]
    if entry is None and within is not None:
        found = [each for each in found if each.position < 0] or found
    if not found:
        raise UsageError(f'nothing there sets "{variable}"', "Name the table that does.")
    if len(found) > 1:
        choices = [
            f'--in "{it.table}"' + f" --position {it.position + 1}" * (it.position >= 0) + f" ({it.formula.text})"
            for it in found
        ]
        raise UsageError(f'{len(found)} formulas set "{variable}"', _choose(choices))
    return found[0]


def _tables_to_search(deck: Deck, tops: list[str], within: str | None) -> list[str]:
    tables = reachable(tops, deck.children)
    if within is not None and (within := deck.table_name(within)) not in tables:
        raise UsageError(f'table "{tops[0]}" never rolls table "{within}"', did_you_mean("", tables, "choices"))
    return tables if within is None else [within]


def _choose(choices: list[str]) -> str:
    return f"Choose one: {'; '.join(choices[:_CHOICES_SHOWN])}{'; ...' * (len(choices) > _CHOICES_SHOWN)}"


def _identity(entry: Entry | Table) -> Hashable:
    """The same for the copies that tables get of one entry in a file."""
    return entry.origin if isinstance(entry.origin.source, TextSource) else entry


def _is_a_rate(text: str, match: re.Match[str]) -> bool:
    """Not a threshold in a comparison, nor the 0 or 100% of a rule that switches the entry off or on."""
    is_compared = re.search(r"[<>=]\s*-?$", text[: match.start()]) or re.match(r"\s*[<>=!]", text[match.end() :])
    return not is_compared and float(match[1]) != 0 and not (match[2] and float(match[1]) == 100)


def _is_tunable(deck: Deck, table: str, entry: Entry) -> bool:
    return entry.chance is not None or (entry.is_weighted and not deck.tables[table].mode)


def _find_entry(
    deck: Deck, tops: list[str], subject: Subject | Compound, wanted: str | int | None, within: str | None
) -> tuple[str, int]:
    tables = _tables_to_search(deck, tops, within)
    if isinstance(wanted, int):
        if not 0 <= wanted < len(deck.tables[tables[0]].entries):
            raise UsageError(f'table "{tables[0]}" has no entry at that position', "Name the entry instead.")
        return tables[0], wanted
    entries = {(name, at): entry for name in tables for at, entry in enumerate(deck.tables[name].entries)}
    if wanted is not None:
        found = [key for key, each in entries.items() if each.id == wanted]
        found = found or [key for key, each in entries.items() if each.name == wanted]
        if not found:
            known = [each.id or each.name for each in entries.values()]
            raise UsageError(f'table "{tables[0]}" has no entry "{wanted}"', did_you_mean(wanted, known, "entries"))
    else:
        found = [key for key, each in entries.items() if gives(each, subject)]
        if within is not None or not any(_bears_on(deck, key[0], entries[key], subject) for key in found):
            found = _nearest_above(deck, tops, subject, entries) or found
    if not found:
        raise UsageError(f'no entry of table "{tables[0]}" leads to {subject}', "Name the table that drops it.")
    found = list({_identity(entries[key]): key for key in reversed(found)}.values())[::-1]  # `extend` shares entries
    if len(found) > 1:
        choices = [f'--in "{name}" --position {at + 1} ({entries[name, at].name})' for name, at in found]
        raise UsageError(f"{len(found)} entries could be tuned for {subject}", _choose(choices))
    return found[0]


def gives(entry: Entry, subject: Subject | Compound) -> bool:
    if isinstance(subject, Compound):
        return any(gives(entry, each) for each in subject.members)
    if subject.kind == "variable":
        return subject.name in entry.set
    if subject.kind == "data":
        return has_own(entry, subject.name)
    return subject.name in entry.tags if subject.kind == "tag" else not entry.nothing and entry.name == subject.name


def _readers(deck: Deck, variable: str) -> list[str]:
    """The tables whose drops depend on it, or on a variable that is set from it."""
    uses = [
        (name, str(path[-1]) if path[-2:-1] == ("set",) else None, formula.names)
        for name, table in deck.tables.items()
        for path, formula in table.all_formulas()
    ]
    moved = reachable([variable], lambda read: [sets for _, sets, names in uses if sets and read in names])
    return [name for name, sets, names in uses if not sets and not names.isdisjoint(moved)]


def _is_contested(deck: Deck, table: str, entry: Entry) -> bool:
    """The weight of a table's only weighted entry changes nothing."""
    has_rival = any(other.is_weighted and other is not entry for other in deck.tables[table].entries)
    return _is_tunable(deck, table, entry) and (entry.chance is not None or has_rival)


def _bears_on(deck: Deck, table: str, entry: Entry, subject: Subject | Compound) -> bool:
    """Where every pick gives the same amount of a tag, no weight there changes the odds of that tag."""
    if entry.is_weighted and isinstance(subject, Subject) and subject.kind == "tag":
        picked = [each for each in deck.tables[table].entries if each.is_weighted]
        is_all_tagged = all(gives(each, subject) and not each.tables and not each.nothing for each in picked)
        if is_all_tagged and len({(each.quantity, each.cost) for each in picked}) == 1:
            return False
    return _is_contested(deck, table, entry)


def _nearest_above(
    deck: Deck, tops: list[str], subject: Subject | Compound, entries: dict[tuple[str, int], Entry]
) -> list[tuple[str, int]]:
    """Of these entries, the nearest on the way to the subject whose value makes a difference."""
    users: dict[str, list[tuple[str, Entry | None]]] = {}
    level: list[tuple[str, Entry | None]] = []
    for name in reachable(tops, deck.children):
        for child in deck.tables[name].slots.values():
            users.setdefault(child, []).append((name, None))
        for each in deck.tables[name].entries:
            for child in each.tables:
                users.setdefault(child, []).append((name, each))
            if gives(each, subject):
                level.append((name, each))
    while level:
        useful = {each for name, each in level if each is not None and _bears_on(deck, name, each, subject)}
        if found := [key for key, each in entries.items() if each in useful]:
            return found
        level = [user for name, _ in level for user in users.pop(name, ())]
    return []

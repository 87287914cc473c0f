"""A set of named tables, checked whole."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from enum import Enum
from functools import cached_property, partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright.errors import AT_KEY, DeckError, Problem, UsageError, did_you_mean
from lootwright.portable import IN_PYTHON, Unchecked
from lootwright.sampling import Seed
from lootwright.tables.analysis import Analysis
from lootwright.tables.assembly import assemble
from lootwright.tables.checks import Checks
from lootwright.tables.drop import Drop
from lootwright.tables.endings import endless_tables
from lootwright.tables.expectation import Expectation
from lootwright.tables.fields import name_of, unknown_keys
from lootwright.tables.graph import parents, reachable
from lootwright.tables.inputs import read_default
from lootwright.tables.origin import Finding, Invalid, Origin, Source, deck_error
from lootwright.tables.table import Table
from lootwright.tables.variables import FIRST_VALUES, checked_variables

if TYPE_CHECKING:
    from lootwright.dealing import Dealer
    from lootwright.dealing.program.deck import Program
    from lootwright.files import FilePath
    from lootwright.odds import Odds
    from lootwright.odds.query import AsksOdds
    from lootwright.tables.mixes import Rolled

_VIEWS = ("tables", "inputs", "variables", "unreadable")  # which cannot be pickled


def asks_odds(method: Callable[..., "Odds"]) -> "AsksOdds":
    """Gives a type checker the options of a method that hands them all on."""
    return method


class Layer(NamedTuple):
    """An included file. It is checked only as part of the deck, since it may use that deck's names."""

    tables: Mapping[str, Table]
    inputs: Mapping[str, Any]
    unreadable: Mapping[str, Problem]
    source: Source | None
    variables: Mapping[str, Any] = {}

    def deck(self, include: "Iterable[Deck | Layer]" = (), expect: Iterable[Expectation] = ()) -> "Deck":
        return Deck(
            self.tables, self.inputs, variables=self.variables, include=include, expect=expect, source=self.source
        )


class Deck:
    """It never changes. A DeckError lists every mistake in it.

    `tables` maps each name to a Table, its keys, or its entries. `inputs` gives what formulas may read, with
    defaults, and `variables` what each dealer remembers, with first values. The tables of `include` are there too,
    unless this deck replaces or extends them.
    `unreadable` is for file readers: tables that a format could not express, with the reason for each.
    Those tables, and all that reach them, are refused when they are asked for.

    >>> deck = Deck({"chest": {"gold": "level", "dust": 0}}, inputs={"level": 1})
    >>> deck.dealer(seed=1).pick("chest", level=3)
    'gold'
    """

    sources: tuple[Source, ...] = ()
    _program: "Program"  # once it has a dealer
    _built_in: frozenset[str]  # only in a pack: the tables that are as a built-in deck has them

    def __init__(
        self,
        tables: Mapping[str, Any] | None = None,
        inputs: Mapping[str, Any] | None = None,
        *,
        variables: Mapping[str, int] | None = None,
        include: "Iterable[Deck | Layer]" = (),
        expect: Iterable[Expectation | Mapping[str, Any]] = (),
        unreadable: Mapping[str, Problem] | None = None,
        source: Source | None = None,
    ) -> None:
        own = {_name(name): _table(each) for name, each in (tables or {}).items()}
        included = list(include)
        layers = [*included, Layer(own, inputs or {}, unreadable or {}, source, variables or {})]
        findings: list[Finding] = []
        self.source = source
        self.sources = tuple(dict.fromkeys(each for layer in layers for each in _sources(layer)))
        self.inputs: Mapping[str, Any] = MappingProxyType(_defaults(layers, findings))
        self.variables: Mapping[str, int] = MappingProxyType(_first_values(layers, self.inputs, findings))
        self.expect = tuple(each if isinstance(each, Expectation) else Expectation(each) for each in expect)
        every_table, heirs = assemble([layer.tables for layer in layers], {**self.variables, **self.inputs}, findings)
        self.unreadable: Mapping[str, Problem] = MappingProxyType(_unreadable(layers, every_table))
        self.tables: Mapping[str, Table] = MappingProxyType(
            {name: table for name, table in every_table.items() if name not in self.unreadable}
        )
        self._heirs: dict[str, list[str]] = heirs  # by a table's name, those whose entries begin with its own
        self._own = [name for name in own if name in self.tables]

        findings += Checks(self, (table for layer in included for table in layer.tables.values()))
        findings += [finding for layer in layers if layer.source for finding in layer.source.findings]
        if not self.tables and not self.unreadable and not findings:
            fix = "Add one, as in tables: {chest: {entries: {sword: 3, shield: 1}}}."
            findings.append(Origin(source).finding(Invalid("the deck has no tables", fix)))
        findings = findings or list(endless_tables(self))  # a half-read entry could look endless
        if findings:
            raise deck_error(findings)

    def dealer(
        self,
        seed: Seed | None = None,
        *,
        saved: "Unchecked[Mapping[str, Any] | FilePath | None]" = None,
        registry: Mapping[str, Any] | None = None,
        templates: Mapping[str, Any] | None = None,
        factory: Callable[[Drop], Any] | None = None,
        world: "Dealer | None" = None,
    ) -> "Dealer":
        """A dealer that rolls this deck: see Dealer."""
        if not IN_PYTHON:
            from lootwright.dealing import Dealer

            return Dealer.__new__(Dealer)._start(self._program, seed, None)
        return self._dealer_class(self, seed, saved, registry, templates, factory, world)

    @asks_odds
    def odds(self, table: "Rolled" = None, /, **options: Any) -> "Odds":
        """The odds of a new dealer's first roll. It takes inputs, and the options of lootwright.odds.odds()."""
        from lootwright.odds import odds

        return odds(self, table, **options)

    def with_variables(self, /, **first_values: int) -> "Deck":
        """The same deck, in which new dealers start with these values."""
        changed = copy(self)
        changed.variables = MappingProxyType({**self.variables, **checked_variables(self.variables, first_values)})
        return changed

    def with_tables(self, tables: Mapping[str, Table], expect: Iterable[Expectation] = ()) -> "Deck":
        """A deck of other tables, with its inputs and variables."""
        return Deck(tables, self.inputs, variables=self.variables, expect=expect, unreadable=self.unreadable)

    def table_name(self, name: str | None = None) -> str:
        """The table that a caller means. A namespace may be left out; so may the name, if only one is on top."""
        prefix = self._prefix if IN_PYTHON else ""
        unreadable = self.unreadable if IN_PYTHON else {}  # which an export leaves out
        if name is None:
            if len(self.top_tables) == 1 and not unreadable:
                return self.top_tables[0]
            choices = self.top_tables or [*self.tables, *unreadable]
            raise UsageError(f"{prefix}say which table", did_you_mean("", choices, "tables"))
        name = _name(name)
        if name not in self.tables and name not in unreadable:
            known = [*self.tables, *unreadable]
            matches = [each for each in known if each.partition(":")[2] == name != ""]
            if len(matches) != 1:
                fix = did_you_mean("", matches, "choices") if matches else did_you_mean(name, known, "tables")
                raise UsageError(f'{prefix}there is no table "{name}"', fix)
            name = matches[0]
        if IN_PYTHON and name in unreadable:
            raise DeckError([unreadable[name]])
        return name

    def children(self, name: str) -> Sequence[str]:
        """The tables that this one names."""
        return self._children[name]

    def tables_under(self, name: str) -> list[str]:
        """A table and all that it reaches, nearest first."""
        return reachable([name], partial(Deck.children, self))

    def items_under(self, name: str) -> frozenset[str]:
        """The names of all that a table reaches, cards and their parts included."""
        if name not in self._items_under:
            self._items_under[name] = frozenset(self._items_of(self.tables_under(name)))
        return self._items_under[name]

    @cached_property
    def analysis(self) -> Analysis:
        return Analysis(self)

    @property
    def files(self) -> list[str]:
        """All that it was read from."""
        return [source.location for source in self.sources]

    @cached_property
    def top_tables(self) -> list[str]:
        """Those that no other table uses. Included ones count only if the deck has none of its own."""
        # "goal#1" is a part of "goal" that a reader made, so a table that rolls itself through one is still on top.
        used = {
            child
            for name in self.tables
            for child in self.children(name)
            if child not in (name, name.rpartition("#")[0])
        }
        return [name for name in self._own if name not in used] or [name for name in self.tables if name not in used]

    @cached_property
    def item_names(self) -> Mapping[str, None]:
        """The names of all that can drop, cards included, as an ordered set."""
        return dict.fromkeys(self._items_of(list(self.tables)))

    @cached_property
    def tags(self) -> Mapping[str, None]:
        """Every tag, as an ordered set."""
        return dict.fromkeys(tag for table in self.tables.values() for entry in table.entries for tag in entry.tags)

    @cached_property
    def events(self) -> Mapping[str, None]:
        """The events that refill a table, as an ordered set."""
        return dict.fromkeys(each.refill for each in self.tables.values() if each.refill and each.refill != "empty")

    @cached_property
    def slot_names(self) -> Mapping[str, None]:
        """Those of cards and of texts, as an ordered set."""
        return dict.fromkeys(slot for table in self.tables.values() for each in table.pieces for slot in each.slots)

    @cached_property
    def world_tables(self) -> list[str]:
        return [name for name, table in self.tables.items() if table.scope]

    def __repr__(self) -> str:
        return f"<Deck of {len(self.tables)} tables>"

    def __deepcopy__(self, memo: dict[int, Any]) -> "Deck":
        return self

    def __getstate__(self) -> dict[str, Any]:
        views = {name: dict(getattr(self, name)) for name in _VIEWS}
        return {key: value for key, value in vars(self).items() if key not in ("_program", "analysis")} | views

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, **{name: MappingProxyType(state[name]) for name in _VIEWS})

    def _items_of(self, tables: list[str]) -> list[str]:
        names = [entry.name for name in tables for entry in self.tables[name].entries if entry.is_item]
        return names + [name for name in tables if self.tables[name].slots]

    @cached_property
    def _items_under(self) -> dict[str, frozenset[str]]:
        return {}

    @cached_property
    def _dealer_class(self) -> "type[Dealer]":
        from lootwright.dealing import Dealer

        return Dealer

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        return {name: _names_in(table) for name, table in self.tables.items()}

    @property
    def _prefix(self) -> str:
        return f"{self.source.name}: " if self.source and self.source.name else ""


def _name(table: Any) -> str:
    if not isinstance(table, str | Enum):
        raise UsageError(f"a table's name is text, not {table!r:.40}")
    return name_of(table) or ""


def _table(given: Any) -> Table:
    if isinstance(given, dict) and isinstance(given.get("entries", given.get("slots")), list | dict):
        Origin().report(unknown_keys(given, Table.READERS))  # the shape that a file has
        return Table(**given)
    return given if isinstance(given, Table) else Table(given)


def _sources(layer: Deck | Layer) -> Iterable[Source]:
    return layer.sources if isinstance(layer, Deck) else [layer.source] if layer.source else []


def _names_in(table: Table) -> list[str]:
    names = [name for entry in table.entries if entry.table is not None or entry.slots for name in entry.tables]
    return list(dict.fromkeys([*names, *table.slots.values()]))


def _defaults(layers: "list[Deck | Layer]", findings: list[Finding]) -> dict[str, Any]:
    defaults = {}
    for layer in layers:
        for name, value in layer.inputs.items():
            try:
                defaults[name] = read_default(name, value)
            except Invalid as invalid:
                findings.append(Origin(layer.source, ("inputs",)).finding(invalid))
    return defaults


def _first_values(layers: "list[Deck | Layer]", inputs: Mapping[str, Any], findings: list[Finding]) -> dict[str, int]:
    values = {}
    for layer in layers:
        for name, value in layer.variables.items():
            try:
                if name in inputs:
                    raise Invalid(
                        f'"{name}" is both an input and a variable', "Rename one of them.", name, offset=AT_KEY
                    )
                values[name] = 0  # or each formula that reads it would be a mistake too
                values |= FIRST_VALUES.read("variables", {name: value})
            except Invalid as invalid:
                findings.append(Origin(layer.source, ("variables",)).finding(invalid))
    return values


def _unreadable(layers: "list[Deck | Layer]", tables: Mapping[str, Table]) -> dict[str, Problem]:
    """The tables that a reader gave up on, and those that reach them."""
    reasons = {name: why for layer in layers for name, why in layer.unreadable.items() if name not in tables}
    users = parents(tables if reasons else (), lambda name: _names_in(tables[name]))
    for name in reachable(reasons, users.__getitem__):
        for user in users[name]:
            reasons.setdefault(user, reasons[name])
    return reasons

"""The checks that need the whole deck: that every name is known, and that formulas have values."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from lootwright.advice import Advice, Declare
from lootwright.errors import AT_KEY, FormulaError, UsageError, did_you_mean
from lootwright.formulas import Formula, arithmetic, nodes
from lootwright.formulas.outcomes import TooManyOutcomes, outcomes
from lootwright.portable import FrozenDict
from lootwright.sampling import Stream
from lootwright.tables.analysis import used_picks
from lootwright.tables.entry import Entry
from lootwright.tables.inputs import checked_inputs
from lootwright.tables.origin import Finding, Invalid, Path
from lootwright.tables.parts import OWN_KEYS, data_of, givers, is_readable, readings
from lootwright.tables.slips import chance_slips, weight_slips
from lootwright.tables.table import Table

if TYPE_CHECKING:
    from lootwright.tables.deck import Deck

_NAMED = {"mix": "table", "collect": "item or tag"}  # by a check's key
_NUMBERS = ("picks", "weight", "chance", "quantity")
_UNKNOWN = object()  # the value of a `let` that could not be tried
_NAMES_COMPARED = 200_000  # a suggestion reads every name, so a large deck full of mistakes gets only a few


class Checks:
    """Iterate it for the deck's mistakes. `replaced` are included tables, whose items limits may still name."""

    def __init__(self, deck: "Deck", replaced: Iterable[Table]) -> None:
        self.deck = deck
        self.replaced = replaced
        self.stream = Stream(0)
        self.names_compared = 0
        self.slots = deck.slot_names
        self.labels: dict[str, None] = {}

    def __iter__(self) -> Iterator[Finding]:
        sound_without_let: set[Any] = set()
        variables = dict.fromkeys(self.deck.variables, _UNKNOWN)  # a formula may never meet the first value
        for table in self.deck.tables.values():
            for origin, name in table.references():
                if name not in self.deck.tables and name not in self.deck.unreadable:
                    yield origin.finding(self.unknown("table", name, self.deck.tables))
            scope = {**self.deck.inputs, **variables}
            sound = set() if table.let else sound_without_let
            yield from map(table.origin.finding, self.table(table, scope))
            for entry, invalid in weight_slips(table):
                yield table.entry_origin(table.entries.index(entry)).finding(invalid)
            for index, entry in enumerate(table.entries):
                for invalid in self.entry(entry, scope, sound):
                    yield table.entry_origin(index).finding(invalid)
        for each in self.deck.expect:
            for key, name, known in (
                ("table", each.table, self.deck.tables),
                *[("mix", name, self.deck.tables) for name in each.mix],
                ("card", each.card, self.deck.item_names),
                *[("collect", name, self.known_labels()) for name in each.collect],
                ("item", each.item, self.deck.item_names),
                ("tag", each.tag, self.deck.tags),
            ):
                if name and name not in known:
                    yield each.origin.finding(self.unknown(_NAMED.get(key, key), name, known, key))
            yield from map(each.origin.finding, self.inputs(each.with_))

    def table(self, table: Table, scope: dict[str, Any]) -> Iterator[Invalid]:
        """Also adds the table's `let` to the scope."""
        yield from self.assigned(table)
        for name in table.let.keys() & self.deck.variables:
            fix = 'Rename it; or to change the variable, use "set".'
            yield Invalid(f'"{name}" is both a "let" and a variable', fix, "let", name, offset=AT_KEY)
        for path, formula in table.formulas():
            slots = list(table.slots)[: list(table.slots).index(str(path[1])) if path[0] == "slots" else None]
            slots = [] if path[0] == "set" else slots
            value = yield from self.of_parts(table, slots, formula, path, scope, True)
            if path[0] == "let" or (path[0] == "values" and path[1] not in scope):
                scope[str(path[1])] = value
            elif path[0] == "slots":
                yield from self.input(path, value)
        if isinstance(table.distinct, tuple):
            for tag in table.distinct:
                if tag not in self.known_labels():
                    yield self.unknown("tag", tag, self.deck.tags, "distinct")
        yield from self.room_for_picks(table, scope)

    def entry(self, entry: Entry, scope: dict[str, Any], sound: set[Any]) -> Iterator[Invalid]:
        """`sound` has the sets of formulas that have passed in this scope."""
        yield from self.assigned(entry) if entry.set else ()
        for slot, limit in entry.limits.items():
            if slot not in self.slots:
                yield self.unknown("slot", slot, self.slots, "limits", slot, offset=AT_KEY)
            for name in limit.names:
                if name not in self.known_labels():
                    yield self.unknown("item or tag", name, self.known_labels(), "limits", slot)
        formulas = [pair for pair in entry.formulas() if pair[1].constant is None or pair[0][0] not in _NUMBERS]
        case: tuple[Any, ...] = (
            entry.stock,
            *[(path, formula.source, formula.item) for path, formula in formulas if type(formula.source) is str],
        )
        if entry.text is not None:  # what it can read differs from entry to entry
            case = ()
        if not formulas or (len(case) > len(formulas) and case in sound):
            return
        mistakes = list(self.entry_formulas(entry, formulas, scope))
        if not mistakes and len(case) > len(formulas):
            sound.add(case)
        yield from mistakes

    def entry_formulas(
        self, entry: Entry, formulas: list[tuple[Path, Formula]], scope: dict[str, Any]
    ) -> Iterator[Invalid]:
        scope = {**scope, "misses": 0} if entry.stock is None else {**scope, "misses": 0, "left": entry.stock}
        trying, before = True, {"quantity": _UNKNOWN, **scope}
        for path, formula in sorted(formulas, key=lambda pair: (pair[0] != ("when",), pair[0] == ("text",))):
            slots = list(entry.slots) if path[0] in ("values", "text") else []
            read = before if path[0] == "set" else scope
            value = yield from self.of_parts(entry, slots, formula, path, read, trying)
            if path[0] == "when":
                trying = value is True  # `when` may be what keeps the others from dividing by zero
            elif path[0] == "values":
                scope.setdefault(str(path[1]), value)
            elif path[0] == "chance":
                yield from chance_slips(formula, {name: it for name, it in scope.items() if it is not _UNKNOWN})
            elif path[0] == "with":
                yield from self.input(path, value)

    def assigned(self, piece: Entry | Table) -> Iterator[Invalid]:
        for name, formula in piece.set.items():
            if _adds_a_fraction(formula, self.deck.variables):
                fix = f'Count in whole steps, and scale it where it is read, as in chance: "5% * {name}".'
                yield Invalid("a variable is a whole number, so this fraction would be rounded away", fix, "set", name)
        for name in [name for name in piece.set if name not in self.deck.variables]:
            if name in self.deck.inputs:
                fix = 'Move it from "inputs" to "variables"; or to change it for one table, use "with".'
                yield Invalid(f'"{name}" is an input, which only the game gives', fix, "set", name, offset=AT_KEY)
            else:
                declare = Advice(f"Declare it with its first value, as in variables: {{{name}: 0}}.", page="")
                fix = Advice(self.suggest(name, self.deck.variables, "variables", declare), Declare("variable", name))
                yield Invalid(f'there is no variable "{name}"', fix, "set", name, offset=AT_KEY)

    def input(self, path: Path, value: Any) -> Iterator[Invalid]:
        """Of a `with`, whose path ends in the input's name."""
        if path[-1] in self.deck.variables:
            yield Invalid(f'"{path[-1]}" is a variable, not an input', 'Change it with "set".', *path, offset=AT_KEY)
        elif path[-1] not in self.deck.inputs:
            yield self.unknown("input", str(path[-1]), self.deck.inputs, *path, offset=AT_KEY)
        elif value is not _UNKNOWN:
            yield from self.inputs({str(path[-1]): value}, path[:-2])

    def of_parts(
        self, piece: Entry | Table, slots: list[str], formula: Formula, path: Path, scope: dict[str, Any], trying: bool
    ) -> Any:
        """As formula(), for one that may read these slots. It is not tried, since a blank may well make it fail."""
        if path[0] == "text":
            scope = {
                **dict.fromkeys(
                    ["quantity", *[key for key, each in data_of(piece).items() if is_readable(each)]], _UNKNOWN
                ),
                **scope,
                **dict.fromkeys(slots, _UNKNOWN),
            }
        if not any("." in name for name in formula.names):
            return (yield from self.formula(formula, path, scope, trying))
        known = {
            each.name: each.blank
            for each in readings(self.deck, {slot: piece.slots[slot] for slot in slots}, formula.names)
        }
        for node in formula.nodes():
            if isinstance(node, nodes.Name) and "." in node.name and node.name not in known:
                yield Invalid(
                    *self.unknown_part(node.name, piece, slots),
                    *path,
                    offset=node.offset,
                    place=formula.place(node.offset),
                )
        dotted = {name: _UNKNOWN for name in formula.names if "." in name}
        yield from self.formula(formula, path, {**scope, **dotted}, trying)
        return (
            known.get(formula.root.name, _UNKNOWN)
            if isinstance(formula.root, nodes.Name) and path[0] == "slots"
            else _UNKNOWN
        )

    def unknown_part(self, name: str, piece: Entry | Table, slots: list[str]) -> tuple[str, str]:
        slot, _, key = name.partition(".")
        if slot in slots and piece.slots[slot] in self.deck.tables:
            parts = givers(self.deck, piece.slots[slot])
            keys = dict.fromkeys([*OWN_KEYS, *[str(name) for each in parts for name in (*data_of(each), *each.values)]])
            if key in keys:
                return f'"{key}" of slot "{slot}" is not a number, text or a list', "A formula can read only those."
            return f'no part of slot "{slot}" has "{key}"', self.suggest(key, keys, "keys")
        if isinstance(self.deck.inputs.get(slot), FrozenDict):
            return f'"{slot}" is a map, not a slot', f"Write {slot}['{key}']."
        if slot in piece.slots:
            return f'slot "{slot}" is not filled yet', "A slot's inputs read only the slots before it."
        return f'there is no slot "{slot}" to read here', self.suggest(
            slot, slots, "slots", 'To hand a part\'s key down to this table, give its slot a "with".'
        )

    def formula(self, formula: Formula, path: Path, scope: dict[str, Any], trying: bool = True) -> Any:
        """Yields its mistakes, and returns its value with the default inputs."""
        if not formula.names <= scope.keys():
            for node in formula.nodes():
                # A `set` of a variable that is not there has had its mistake.
                if isinstance(node, nodes.Name) and node.name not in scope and path != ("set", node.name):
                    yield self.unknown_input(node, formula, path, scope)
        elif trying and not formula.is_function and all(scope[name] is not _UNKNOWN for name in formula.names):
            try:
                value = formula.root.evaluate(scope, self.stream)
                if path[0] in (*_NUMBERS, "set"):
                    arithmetic.number(value)
                return arithmetic.truth(value) if path[0] == "when" else value
            except arithmetic.NoValue as error:
                yield Invalid.of(formula.error(error), *path)
        return _UNKNOWN

    def inputs(self, values: Mapping[str, Any], path: Path = ()) -> Iterator[Invalid]:
        for name, value in values.items():
            try:
                checked_inputs(self.deck.inputs, {name: value})
            except UsageError as error:
                yield Invalid(error.cause, error.fix, *path, "with", name)

    def room_for_picks(self, table: Table, scope: dict[str, Any]) -> Iterator[Invalid]:
        def is_certain(entry: Entry) -> bool:
            return entry.stock is None and (entry.when is None or known(entry.when) == [True])

        def known(formula: Formula) -> list[Any]:
            """Its possible values, or none if the default inputs do not settle them."""
            if formula.is_function or any(name not in self.deck.inputs or name in table.let for name in formula.names):
                return []
            try:
                return [value for value in outcomes(formula, scope, 10_000) if not isinstance(value, str | tuple)]
            except (TooManyOutcomes, FormulaError):
                return []

        used = used_picks(table, is_certain)
        picks = known(table.picks) if used and any(entry.is_weighted for entry in table.entries) else []
        if picks and used >= arithmetic.floor(max(picks)):
            instead = Advice('write "chance: 100%" in place of "always"', page="give it a chance of 100% instead")
            yield Invalid(
                '"always" entries use up every pick, so the weighted entries could never drop',
                Advice(f'Raise "picks" to {used + 1} or more, or ', instead, "."),
                "picks",
            )

    def known_labels(self) -> dict[str, None]:
        if not self.labels:
            self.labels = dict.fromkeys([*self.deck.item_names, *self.deck.tags])
            for table in self.replaced:
                for entry in table.entries:
                    self.labels.update(dict.fromkeys([entry.name, *entry.tags]))
        return self.labels

    def own_values(self) -> Iterator[Collection[str]]:
        for table in self.deck.tables.values():
            yield from (table.let, table.values, *(entry.values for entry in table.entries))

    def unknown_input(self, node: nodes.Name, formula: Formula, path: Path, scope: dict[str, Any]) -> Invalid:
        fix: str = Advice(f"Declare it with a default, as in inputs: {{{node.name}: 1}}.", page="")
        if path[0] in ("values", "with", "let", "when", "slots"):
            quoted = f"'{node.name}'"
            fix = Advice(fix, " For text, write ", Advice(f'"{quoted}"', page=quoted), ".")
        cause, fix = f'there is no input "{node.name}"', self.suggest(node.name, scope, "inputs", fix)
        missing = [Declare("input", node.name)]
        if self.deck.variables:
            cause = f'there is no input or variable "{node.name}"'
        if path[0] == "text":
            cause = f'there is no slot, value, input or table "{node.name}"'
            fix = self.suggest(node.name, [*scope, *self.deck.tables], "names", "For a brace itself, write {{.")
            missing.insert(0, Declare("table", node.name))
        elif node.name in self.slots and path[0] in ("values", "slots"):
            fix = f"To read the part in that slot, write {node.name}.name, or a key of its data in place of name."
        elif path[0] == "set" and any(node.name in it for it in self.own_values()):
            cause, missing = f'this "set" cannot read "{node.name}"', []
            fix = 'An entry\'s "set" reads its table\'s "let", and no "values". A table\'s runs before its "let".'
        elif node.name in ("left", "misses"):
            cause, missing = f'"{node.name}" has no value here', []
            fix = 'Only an entry\'s formulas read "misses" and prd(), and "left" needs its "stock".'
        return Invalid(cause, Advice(fix, *missing), *path, offset=node.offset, place=formula.place(node.offset))

    def unknown(
        self, kind: str, name: str, known: Collection[str], *keys: str | int, offset: int | None = None
    ) -> Invalid:
        kinds = "items and tags" if kind == "item or tag" else f"{kind}s"
        fix = Advice(self.suggest(name, known, kinds), Declare(kind, name) if kind in ("table", "input") else "")
        return Invalid(f'there is no {kind} "{name}"', fix, *keys, offset=offset)

    def suggest(self, name: str, known: Collection[str], kinds: str, otherwise: str = "") -> str:
        if self.names_compared > _NAMES_COMPARED:
            return otherwise or "Check the name."
        self.names_compared += len(known)
        return did_you_mean(name, known, kinds, otherwise)


def _adds_a_fraction(formula: Formula, variables: Collection[str]) -> bool:
    """As `n + 5%` does, where all else is whole."""
    others = [it for it in formula.summands() if not (isinstance(it.root, nodes.Name) and it.root.name in variables)]
    if any(each.names or each.is_random or each.is_function for each in others):
        return False
    with suppress(FormulaError, arithmetic.NoValue):
        return bool(sum(arithmetic.number(each.evaluate({})) for each in others) % 1)
    return False

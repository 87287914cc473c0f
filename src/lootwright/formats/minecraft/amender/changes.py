"""Which values in a pack's JSON give an entry of the deck a new weight, chance or quantity."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import takewhile
from typing import Any

from lootwright.errors import DeckError
from lootwright.formats.drafts import Amendment
from lootwright.formats.harvest import Unreadable, owner
from lootwright.formats.minecraft.amender.text import KEPT, Change
from lootwright.formats.minecraft.ids import listed, short_id
from lootwright.formats.minecraft.packaging import Era, era_of
from lootwright.formats.minecraft.pools import Provenance, TableReader
from lootwright.formats.minecraft.reader import Reading
from lootwright.formats.minecraft.translator import counts
from lootwright.formats.minecraft.translator.conditions import Conditions
from lootwright.formats.minecraft.translator.shapes import Json, Unfit, decimal, value_of
from lootwright.formulas import Formula
from lootwright.formulas.nodes import Constant
from lootwright.tables import Entry

_BY_HAND = "Change it by hand."
_SETTINGS = {"chance": ("conditions", "condition"), "quantity": ("functions", "modifier", "rolls", "bonus_rolls")}
_LEVELS = range(8)  # at which two chances are compared


class Changes:
    """Finds the changes for each amendment."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading

    def of(self, amendment: Amendment) -> list[Change]:
        entry = self._entries(amendment)[amendment.position]
        if (source := self.reading.provenance.get(entry, Provenance())) == Provenance():
            raise Unfit("it is worked out from a tag or a function, and is no number in the file", _BY_HAND)
        if amendment.key == "weight":
            return self._weight(amendment, source.entry or {})
        old = getattr(entry, amendment.key)
        if found := self._same_shape(amendment, old, source):
            return found
        return (self._chance if amendment.key == "chance" else self._quantity)(amendment, old, source)

    def _entries(self, amendment: Amendment) -> Sequence[Entry]:
        return self.reading.harvest.tables[amendment.table].entries

    def _weight(self, amendment: Amendment, entry: Json) -> list[Change]:
        weight, quality = counts.weight_and_quality(amendment.value.root)
        if weight % 1:
            raise Unfit("the game's weights are whole numbers", "Round it.")
        values = ("weight", int(weight), 1), ("quality", quality, 0)
        return [Change(entry, key, value) for key, value, default in values if entry.get(key, default) != value]

    def _same_shape(self, amendment: Amendment, old: Formula, source: Provenance) -> list[Change]:
        """Where only the numbers in a formula differ, each is sought in the file, and proved by reading it again."""
        now, wanted = _constants(old), _constants(amendment.value)
        places = [each for it in source if it for key in _SETTINGS[amendment.key] for each in _numbers_in(it, key)]
        changes: list[Change] = []
        originals = [(holder, key, holder[key]) for holder, key in places]
        try:
            for at in range(len(now) if len(now) == len(wanted) else 0):
                for holder, key, was in originals:
                    if now[at] != wanted[at] and _is_number(now[at], wanted[at]) and holder[key] == decimal(now[at]):
                        holder[key] = decimal(wanted[at])
                        read = self._read_again(amendment)
                        if read is None or len(after := _constants(read)) != len(now) or after[at] != wanted[at]:
                            holder[key] = was
                            continue
                        now = after
                        changes.append(Change(holder, key, holder[key]))
                        if read.tree() == amendment.value.tree():
                            return changes
            return []
        finally:
            for holder, key, was in originals:
                holder[key] = was

    def _read_again(self, amendment: Amendment) -> Formula | None:
        name, tables = owner(amendment.table), dict[str, Any]()
        with suppress(Unreadable, DeckError, LookupError):
            TableReader(name, self.reading.world, tables).read(self.reading.pack.table(name))
            found: Formula | None = getattr(tables[amendment.table].entries[amendment.position], amendment.key)
            return found
        return None

    def _chance(self, amendment: Amendment, old: Formula, source: Provenance) -> list[Change]:
        """A chance that is a multiple of the old one is a matter of one "random_chance"."""
        factor, holder = self._factor(old, amendment.value), source.pool or source.entry or {}
        for each in (found for it in source if it for found in _conjuncts(it)):
            is_plain = _kind(each) == "random_chance" and _is_number(each["chance"])
            if is_plain and (chance := Fraction(str(min(1, each["chance"]))) * factor) <= 1:
                return [Change(each, "chance", decimal(chance))]
        if factor > 1:
            raise Unfit("other conditions hold it down, or it is set in a predicate's file", _BY_HAND)
        kind, keys = "minecraft:random_chance", {"chance": decimal(factor)}
        if self._era(amendment) is not Era.MODIFIERS:
            return _inserted(holder, "conditions", [{"condition": kind, **keys}])
        both = {"type": "minecraft:all_of", "terms": [KEPT, {"type": kind, **keys}]}
        return [Change(holder, "condition", both if "condition" in holder else {"type": kind, **keys})]

    def _factor(self, old: Formula, new: Formula) -> Fraction:
        inputs, factors = self.reading.deck.inputs, set()
        for level in _LEVELS:
            scope = {name: level if type(inputs[name]) is int else inputs[name] for name in old.names | new.names}
            before, after = (min(1, max(0, value_of(each.root, scope))) for each in (old, new))
            if before or after:
                factors.add(before and Fraction(after, before))
        if len(factors) != 1 or not new.names <= old.names or (0 in factors and new.constant != 0):
            raise Unfit("only its numbers can be changed, or the whole of it multiplied", _BY_HAND)
        return Fraction(factors.pop())

    def _quantity(self, amendment: Amendment, old: Formula, source: Provenance) -> list[Change]:
        new = amendment.value
        if not (edited := self._entries(amendment)[amendment.position]).is_item:
            if source.entry is None and self.reading.harvest.tables[edited.table].picks.constant != 1:
                raise Unfit(f'the rolls of that pool are the picks of table "{edited.table}"', _BY_HAND)
            rolls = counts.provider(new.root) if new.constant is None else math.floor(new.constant)
            if source.pool is None or rolls is None or source.pool.get("bonus_rolls"):
                raise Unfit("only a pool's rolls can change, to a number, a range or a binomial", _BY_HAND)
            return [Change(source.pool, "rolls", rolls)]
        conditions = Conditions(self.reading.deck.inputs)
        conditions.block = "any"  # the conditions are only compared
        (was, rest), (now, new_rest) = (_split(counts.count_functions(it.root, conditions)) for it in (old, new))
        entry, is_newest = source.entry or {}, self._era(amendment) is Era.MODIFIERS
        functions = listed(entry.get(key := "modifier" if is_newest else "functions"))
        own = [at for at, each in enumerate(functions) if isinstance(each, dict) and counts.is_setting(each)]
        if rest != new_rest or len(was) > 1 or (was and not own):
            raise Unfit("other functions shape it, so only its numbers or its first count can be changed", _BY_HAND)
        first, *added = [_in_schema(each, is_newest) for each in now or [counts.function("set_count", count=1)]]
        if own:
            return [Change(functions[own[-1]], "count", first["count"]), *_inserted(entry, key, added, own[-1] + 1)]
        return _inserted(entry, key, [first, *added], 0 if rest else None)

    def _era(self, amendment: Amendment) -> Era:
        file = self.reading.pack.table_file(owner(amendment.table))
        assert file is not None
        return era_of(self.reading.pack, file)


def _inserted(holder: Json, key: str, values: list[Json], index: int | None = None) -> list[Change]:
    """Into a list that may be absent, or be written as its one member."""
    if not values:
        return []
    if not (old := holder.get(key)):
        return [Change(holder, key, values)]
    if not isinstance(old, list):
        return [Change(holder, key, [*values, KEPT] if index == 0 else [KEPT, *values])]
    return [Change(old, len(old) if index is None else index, each, inserts=True) for each in values]


def _split(functions: list[Json]) -> tuple[list[Json], list[Json]]:
    """Those that set the first count, and the rest."""
    first = list(takewhile(lambda each: counts.is_setting(each | {"add": False}), functions))
    if first and first[0].get("add"):
        first.insert(0, counts.function("set_count", count=1))
        return first, functions[len(first) - 1 :]
    return first, functions[len(first) :]


def _in_schema(function: Json, is_newest: bool) -> Json:
    return {"type" if key == "function" and is_newest else key: value for key, value in function.items()}


def _conjuncts(holder: Json) -> Iterator[Json]:
    """The conditions that must all pass, where they are written out."""
    for key in ("conditions", "condition", "terms"):
        for each in listed(holder.get(key)):
            if isinstance(each, dict):
                yield from _conjuncts(each) if _kind(each) == "all_of" else [each]


def _kind(condition: Json) -> str:
    return short_id(condition.get("condition") or condition["type"])


def _numbers_in(holder: Any, key: Any) -> Iterator[tuple[Any, Any]]:
    value = holder.get(key) if isinstance(holder, dict) else holder[key]
    if _is_number(value):
        yield holder, key
    elif isinstance(value, dict | list):
        for inner in value if isinstance(value, dict) else range(len(value)):
            yield from _numbers_in(value, inner)


def _constants(formula: Formula) -> list[Any]:
    values = [node.value for node in formula.nodes() if isinstance(node, Constant)]
    return [each for value in values for each in (value if isinstance(value, tuple) else [value])]


def _is_number(*values: Any) -> bool:
    return all(type(each) in (int, float, Fraction) for each in values)

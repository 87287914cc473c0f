"""One loot table's pools and entries, as tables of a deck."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from lootwright.errors import did_you_mean
from lootwright.formats.harvest import Unreadable, field, never_empty
from lootwright.formats.minecraft import numbers
from lootwright.formats.minecraft.conditions import conditions_of, numbers_in
from lootwright.formats.minecraft.functions import AIR, Stack, functions_of, stacks
from lootwright.formats.minecraft.ids import full_id, listed, short_id
from lootwright.formats.minecraft.logic import FALSE, TRUE, Test, all_of, both, choose, either, negated, plus, term
from lootwright.formats.minecraft.world import World
from lootwright.tables import Entry, Table

Keys = dict[str, Any]  # of an Entry that is not yet made, and "from" for its Provenance
_PLAIN = {"when": TRUE, "quantity": "1", "weight": "1"}
_COMPOSITES = ("alternatives", "group", "sequence")
_SHARED_KEYS = ("conditions", "condition", "functions", "modifier", "name", "comment")
LOAD_CONDITIONS = ("neoforge:conditions", "fabric:load_conditions")  # a table that fails them is not in the game
_TABLE_KEYS = ("type", "pools", "random_sequence", "functions", "modifier", "comment", *LOAD_CONDITIONS)
_POOL_KEYS = ("rolls", "bonus_rolls", "entries", *_SHARED_KEYS)
_ENTRY_KEYS = ("type", "weight", "quality", "value", "children", "expand", "items", "entryName", *_SHARED_KEYS)


class Provenance(NamedTuple):
    """The JSON objects that an entry of the deck stands for: an entry, a whole pool, or a pool and its only entry."""

    entry: dict[str, Any] | None = None
    pool: dict[str, Any] | None = None


class _Leaf(NamedTuple):
    """An entry that can be picked. At most one of `gives` is live."""

    gives: list[Keys]
    weight: str


class TableReader:
    """Adds a table, and the helpers that it needs, named as in "minecraft:chests/igloo_chest#2"."""

    def __init__(self, name: str, world: World, tables: dict[str, Table]) -> None:
        self.name = name
        self.world = world
        self.tables = tables
        self.helpers = 0
        self.references: list[str] = []  # to other files' tables
        self.provenance: dict[Entry, Provenance] = {}
        self.opened = [name]  # the tables that are being read, for their functions' sake

    def read(self, document: Any) -> None:
        self.tables[self.name] = Table([Entry(nothing=True)])  # so that it comes before its helpers
        self.tables[self.name] = self._pools(document, [])

    def _pools(self, document: Any, outer: list[Any]) -> Table:
        """`outer` are the functions of what holds this table: they act on each of its drops."""
        pools = field(document, "pools", list, [])
        _check_keys(document, _TABLE_KEYS, "table")
        found = [self._pool(pool, functions_of(document) + outer) for pool in pools]
        if len(found) == 1 and found[0][1:] == (Test(), "1"):
            return found[0][0]
        return self._table(
            [each for pool, read in zip(pools, found, strict=True) for each in self._rolling(pool, *read)]
        )

    def _rolling(self, written: dict[str, Any], pool: Table, test: Test, times: str) -> Iterator[Keys]:
        """The entries that roll a pool. One that has a single thing to give needs no table."""
        first = pool.entries[0]
        is_single = len(pool.entries) == 1 and not pool.let and pool.picks.constant == 1 and "weight" not in first.given
        if is_single and times == "1":
            own = Test(first.when.text if first.when else TRUE, first.chance.text if first.chance else "1")
            if not first.nothing:
                source = self.provenance[first]._replace(pool=written)
                yield _tested({**first.given, "when": TRUE, "from": source}, all_of([test, own]))
        else:
            yield _tested({"table": self._helper(pool), "quantity": times, "from": Provenance(pool=written)}, test)

    def _pool(self, pool: Any, outer: list[Any]) -> tuple[Table, Test, str]:
        """A table, the test for rolling it, and how many times it is then rolled."""
        entries = field(pool, "entries", list, [])
        _check_keys(pool, _POOL_KEYS, "pool")
        test, functions, rolls = conditions_of(pool, self.world), functions_of(pool) + outer, self._rolls(pool)
        if len(entries) == 1 and (in_order := self._in_order(entries[0], functions)):
            return in_order, test, rolls
        let: dict[str, str] = {}
        leaves: list[tuple[_Leaf, str]] = []
        for entry in entries:
            self._expand(entry, TRUE, functions, leaves, let)
        weighted = [
            {**keys, "weight": leaf.weight, "when": both([when, keys.get("when", TRUE)])}
            for leaf, when in leaves
            for keys in leaf.gives
            if leaf.weight != "0"
        ]
        if len(weighted) == 1 and weighted[0]["weight"].isdigit():
            weighted[0]["weight"] = "1"
        if let:  # the game draws these afresh for each pick
            return self._table(weighted, let=let), test, rolls
        return self._table(weighted, picks=None if rolls == "1" else rolls), test, "1"

    def _rolls(self, pool: dict[str, Any]) -> str:
        rolls = numbers_in(self.world).whole(field(pool, "rolls", object))
        if pool.get("bonus_rolls") and (bonus := numbers_in(self.world).real(pool["bonus_rolls"])) != "0":
            luck = self.world.input("luck", 0)
            rolls = plus(rolls, choose(f"{luck} != 0", f"floor({term(bonus)} * {luck})", "0"))
        return numbers.at_least_zero(rolls)

    def _in_order(self, entry: Any, functions: list[Any]) -> Table | None:
        """A pool's only entry, if it is "the first of these that passes": the commonest shape, kept readable."""
        is_choice = _kind(entry) == "alternatives" and conditions_of(entry, self.world) == Test()
        children = field(entry, "children", list, []) if is_choice else [entry]
        if not all(map(_is_one_leaf, children)):
            return None
        functions = [*listed(entry.get("modifier")), *functions] if is_choice else functions
        tests = [conditions_of(each, self.world) for each in children]
        if len(tests) == 1 and tests[0].is_steady:
            return None
        if not all(weight.isdigit() and weight != "0" for weight in map(self._weight, children)):
            return None
        found = [
            _tested(keys, test, certain=None)
            for child, test in zip(children, tests, strict=True)
            for keys in self._leaves(child, functions)[0].gives
        ]
        return self._table(found, mode="first" if len(found) > 1 else None)

    def _expand(
        self, entry: Any, reached: str, functions: list[Any], leaves: list[tuple[_Leaf, str]], let: dict[str, str]
    ) -> str:
        """Adds the leaves that an entry offers, and gives the condition under which it counts as having passed."""
        kind, test = _kind(entry), conditions_of(entry, self.world)
        passed = test.when
        if not test.is_steady:
            let[coin := f"passes_{len(let) + 1}"] = f"binomial(1, {test.chance})"
            passed = both([passed, f"{coin} == 1"])
        reached = both([reached, passed])
        if kind not in _COMPOSITES:
            leaves += [(leaf, reached) for leaf in self._leaves(entry, functions)]
            return passed
        results, functions = [], [*listed(entry.get("modifier")), *functions]  # a composite's "functions" are not read
        for child in field(entry, "children", list, []):
            results.append(self._expand(child, reached, functions, leaves, let))
            if kind != "group":
                reached = both([reached, results[-1] if kind == "sequence" else negated(results[-1])])
        if kind == "alternatives":
            return both([passed, either(results)])
        return both([passed, *results]) if kind == "sequence" or len(results) == 1 else passed

    def _leaves(self, entry: dict[str, Any], outer: list[Any]) -> list[_Leaf]:
        self.world.pack.count_step()
        kind, weight, functions = _kind(entry), self._weight(entry), functions_of(entry) + outer
        expands = kind in ("tag", "loot_table") and field(entry, "expand", bool, False)
        match kind:
            case "item":
                members = [self._item(full_id(field(entry, "name", str)), functions)]
            case "dynamic":  # what a block holds is not in the pack
                members = [self._item(f"dynamic:{short_id(field(entry, 'name', str))}", functions)]
            case "empty":
                members = [[{"nothing": True}]]
            case "loot_table":
                value = field(entry, "name", str) if entry.get("value") is None else entry["value"]
                tables = self.world.pack.each_of("loot_table", value)
                members = [[{"table": self._nested(each, functions)}] for each in tables]
            case "tag":
                items = self.world.pack.tags.members("item", entry.get("items") or "#" + field(entry, "name", str))
                if expands and "functions" in entry:  # the game skips these, but not the newer "modifier"
                    functions = outer
                members = [self._item(item, functions) for item in items]
            case _:
                raise Unreadable(f'the entry type "{kind}" cannot be expressed', "Use a type of the base game.")
        if not expands and (kind == "tag" or len(members) != 1):
            every = [_tested(keys, Test()) for gives in members for keys in gives]
            members = [[{"table": self._helper(never_empty(self._table(every)))}]]
        source = Provenance(entry)
        return [_Leaf([{**keys, "from": source} for keys in gives], weight) for gives in members]

    def _weight(self, entry: dict[str, Any]) -> str:
        weight, quality = int(field(entry, "weight", int | float, 1)), int(field(entry, "quality", int | float, 0))
        if not quality:
            return str(max(0, weight))
        return f"floor({weight} {'-' if quality < 0 else '+'} {abs(quality)} * {self.world.input('luck', 0)})"

    def _item(self, item: str, functions: list[Any]) -> list[Keys]:
        found = [each for each in stacks(item, functions, self.world) if each.test.when != FALSE]
        if all(each.test.is_steady for each in found):
            return [{**_giving(each), "when": each.test.when} for each in found]
        shares = [{**_giving(each), "when": each.test.when, "weight": each.test.chance} for each in found]
        return [{"table": self._helper(self._table(shares))}]

    def _nested(self, value: Any, functions: list[Any]) -> str:
        if not isinstance(value, str):
            return self._helper(never_empty(self._pools(value, functions)))
        if full_id(value) == "minecraft:empty" and not self.world.pack.table_file("minecraft:empty"):  # built in
            return self._helper(never_empty(self._table([])))
        name = self.world.pack.table_name(value)
        if not functions:
            self.references.append(name)
            return name
        if name in self.opened:
            raise reaches_itself()
        self.opened.append(name)
        table = self._pools(self.world.pack.table(name), functions)
        self.opened.pop()
        return self._helper(never_empty(table))

    def _table(self, entries: list[Keys], **rules: Any) -> Table:
        made = []
        for keys in entries:
            if keys.get("when") != FALSE and keys.get("weight") != "0":
                source = keys.pop("from", Provenance())
                made.append(Entry(**{key: each for key, each in keys.items() if _PLAIN.get(key, ...) != each}))
                self.provenance[made[-1]] = source
        return Table(made, **rules) if made else Table([Entry(nothing=True)])

    def _helper(self, table: Table) -> str:
        self.helpers += 1
        self.tables[name := f"{self.name}#{self.helpers}"] = table
        return name


def reaches_itself() -> Unreadable:
    return Unreadable("it refers to itself, which the game does not allow", "Break the circle of references.")


def _tested(keys: Keys, test: Test, certain: str | None = "100%") -> Keys:
    return {
        **keys,
        "when": both([test.when, keys.get("when", TRUE)]),
        "chance": certain if test.is_steady else test.chance,
    }


def _giving(stack: Stack) -> Keys:
    if stack.item == AIR:
        return {"nothing": True}
    count = "0" if stack.quantity.startswith("-") and stack.quantity[1:].isdigit() else stack.quantity
    return {
        "item": stack.item,
        "quantity": count,
        "data": {"functions": list(stack.details)} if stack.details else None,
    }


def _kind(entry: Any) -> str:
    kind = short_id(field(entry, "type", str))
    if kind in (*_COMPOSITES, "item", "dynamic", "empty", "loot_table", "tag"):
        _check_keys(entry, _ENTRY_KEYS, "entry")
    return kind


def _is_one_leaf(entry: Any) -> bool:
    return _kind(entry) not in _COMPOSITES and not entry.get("expand")


def _check_keys(holder: dict[str, Any], known: tuple[str, ...], what: str) -> None:
    """A key of a mod, of Bedrock or of a later version may change the odds."""
    for key in holder:
        if key not in known and not key.startswith(("_", "$", "//")):
            raise Unreadable(f'"{key}" is not a key of a Java Edition {what}', did_you_mean(key, known, "keys"))

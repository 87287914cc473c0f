"""The tables of a deck, as the pools of loot tables."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from lootwright.advice import Advice
from lootwright.errors import UsageError
from lootwright.formats.drafts import as_whole_numbers, misfit
from lootwright.formats.harvest import Unreadable, owner
from lootwright.formats.minecraft.logic import FALSE, TRUE, both, either
from lootwright.formats.minecraft.translator import counts
from lootwright.formats.minecraft.translator.conditions import NEVER, Conditions, all_of, inverted, tested, unfit
from lootwright.formats.minecraft.translator.items import item_entry
from lootwright.formats.minecraft.translator.names import Ids
from lootwright.formats.minecraft.translator.pieces import EMPTY, as_entry, drawn, first_of, listed, one_of, pool
from lootwright.formats.minecraft.translator.shapes import Json, Unfit, decimal, like, value_of
from lootwright.formulas import Formula, as_formula
from lootwright.formulas.nodes import Node
from lootwright.formulas.outcomes import outcomes
from lootwright.tables import Deck, Entry, Table

Let = Mapping[str, str]  # the text that stands for each name
_FOLLOWED = ("mode", "let", "picks", "weight", "chance", "always", "cost", "quantity", "when")
_DESCRIPTIVE = ("tags", "values", "text")
_NAME = re.compile(r"""("[^"]*"|'[^']*')|(?<![\w.])[^\W\d]\w*""")
_MOST_BRANCHES = 256  # that the dice of one table's `let` may make of it


class PoolWriter:
    """`extra` are tables that it had to add, by id. `left_out` are the keys that say nothing of the odds."""

    def __init__(self, deck: Deck, tables: Ids, items: Ids, conditions: Conditions) -> None:
        self.deck, self.tables, self.items, self.conditions = deck, tables, items, conditions
        self.extra: dict[str, Json] = {}
        self.left_out: dict[str, None] = {}
        self.inputs: set[str] = set()  # those that were read
        uses = Counter(each.table for table in deck.tables.values() for each in table.entries)
        self.inline = {name for name in deck.tables if uses[name] == 1 and owner(name) in deck.tables.keys() - {name}}
        self._liveness: dict[str, str] = {}
        self._branches: Counter[str] = Counter()

    def pools(self, name: str) -> list[Json]:
        table = self.deck.tables[name]
        self._check_keys(name, table)
        namespace, _, path = self.tables(whole := owner(name) if name in self.inline else name).partition(":")
        namespace = namespace if whole.startswith(f"{namespace}:") else "minecraft"  # the pack's own has no blocks
        self.conditions.block = f"{namespace}:{path[len('blocks/') :]}" if path.startswith("blocks/") else ""
        return self._with_let(name, list(table.let), {})

    def _check_keys(self, name: str, table: Table) -> None:
        is_one_pick = table.picks.constant is not None and table.picks.constant < 2
        for position, piece in ((None, table), *enumerate(table.entries)):
            rolls_parts = isinstance(piece, Entry) and bool(piece.slots)
            for key in [*piece.in_effect([piece]), *["text"] * rolls_parts]:
                if key not in _FOLLOWED and not (key in ("unique", "on_repeat") and is_one_pick):
                    with self._at(name, position, key):
                        raise Unfit("the game has nothing like it", "Remove it.")
            self.left_out |= {f'"{key}"': None for key in _DESCRIPTIVE if getattr(piece, key, None)}

    def _with_let(self, name: str, waiting: list[str], let: Let) -> list[Json]:
        """Dice in `let` become a choice among copies of the table, one for each result."""
        if not waiting:
            return self._first(name, let) if self.deck.tables[name].mode else self._every(name, let)
        key, *rest = waiting
        with self._at(name, None, "let"):
            formula = self._filled(self.deck.tables[name].let[key], let)
            coin = like(formula.root, "binomial(1, A)")
            if not formula.is_random or (coin and self._is_tossed_once(name, key)):
                return self._with_let(name, rest, {**let, key: formula.text})
            shares = {1: 0, 0: 0} if coin and formula.names else listed(formula, outcomes)
            self._branches[name] += len(shares)
            if self._branches[name] > _MOST_BRANCHES:
                raise Unfit(f"its dice would make more than {_MOST_BRANCHES} copies of the table", "Use weights.")
            copies = [as_entry(self._with_let(name, rest, {**let, key: Formula(each).text})) for each in shares]
            if coin and formula.names:
                return [pool([first_of([tested(copies[0], self.conditions.chance(coin[0])), copies[1]])])]
            return [pool(one_of(list(zip(copies, shares.values(), strict=True))))]

    def _is_tossed_once(self, name: str, coin: str) -> bool:
        """If so, it is the chance of one entry, which the game draws before each pick."""
        table = self.deck.tables[name]
        readers = [(path, each.text) for path, each in table.all_formulas() if coin in each.names]
        uses = [(path[-1], found) for path, text in readers for found in re.findall(rf"\b{coin}\b( == 1\b)?", text)]
        return uses == [("when", " == 1")] and table.picks.constant == 1

    def _first(self, name: str, let: Let) -> list[Json]:
        children = []
        for position in range(len(self.deck.tables[name].entries)):
            if (test := all_of(self._live(name, position, let), self._chance(name, position, let))) != NEVER:
                children.append(tested(as_entry(self._given(name, position, let)), test))
                if not test:
                    break
        while children and children[-1]["type"] == EMPTY["type"]:
            children.pop()
        return [pool([first_of(children)])] if children else []

    def _every(self, name: str, let: Let) -> list[Json]:
        table = self.deck.tables[name]
        before: list[Json] = []
        after: list[Json] = []
        weighted = [
            each for at, it in enumerate(table.entries) if it.is_weighted for each in self._weighted(name, at, let)
        ]
        spent = 0
        for position, entry in enumerate(table.entries):
            if entry.is_weighted or (live := self._live(name, position, let)) == NEVER:
                continue
            if entry.always and entry.cost and live and weighted:
                with self._at(name, position, "always"):
                    fix = Advice('Write "chance: 100%" in its place.', page="Give it a chance of 100% instead.")
                    raise Unfit("whether it uses a pick depends on a condition", fix)
            spent += entry.cost * entry.always
            test, pools = all_of(live, self._chance(name, position, let)), self._given(name, position, let)
            pools = pools if len(pools) < 2 or not test else [pool([as_entry(pools)])]
            (before if entry.always else after).extend(tested(each, test) for each in pools)
        if weighted:
            with self._at(name, None, "picks"):
                picks = self._filled(table.picks, let)
                picks = as_formula(f"({picks.text}) - {spent}") if spent else picks
                before += self._repeated(name, self._scaled(name, weighted), picks)
        return before + after

    def _weighted(self, name: str, position: int, let: Let) -> Iterator[tuple[Json, Fraction, int]]:
        """Entries of a pool, each with its weight and quality."""
        entry = self.deck.tables[name].entries[position]
        if entry.cost != 1:
            with self._at(name, position, "cost"):
                raise Unfit("every pick costs the same in the game", "Remove it.")
        with self._at(name, position, "weight"):
            found = list(self._weights(self._filled(entry.weight, let).root, self._live(name, position, let)))
        for test, weight, quality in found:
            if test != NEVER and (weight or quality):
                yield tested(as_entry(self._given(name, position, let)), test), weight, quality
            elif not let and len(found) == 1:
                self.left_out["entries that are never hit"] = None

    def _weights(self, node: Node, test: list[Json]) -> Iterator[tuple[list[Json], Fraction, int]]:
        if parts := like(node, "B if A else C"):
            holds = self.conditions.when(parts[0])
            yield from self._weights(parts[1], all_of(test, holds))
            yield from self._weights(parts[2], all_of(test, inverted(holds)))
        else:
            yield test, *counts.weight_and_quality(node)

    def _scaled(self, name: str, weighted: list[tuple[Json, Fraction, int]]) -> list[Json]:
        weights, has_luck = [weight for _, weight, _ in weighted], any(quality for *_, quality in weighted)
        whole = as_whole_numbers(weights, counts.LARGEST_WEIGHT)
        if whole is None or (has_luck and whole != weights):
            why = "beside one that reads luck, all must be whole" if has_luck else "as whole numbers they pass 2**31"
            raise UsageError(f'table "{name}": its weights do not fit Minecraft: {why}', "Round them.")
        return [
            entry | ({"weight": weight} if weight != 1 else {}) | ({"quality": quality} if quality else {})
            for (entry, _, quality), weight in zip(weighted, whole, strict=True)
        ]

    def _given(self, name: str, position: int, let: Let) -> list[Json]:
        """The pools that give what one hit of an entry does."""
        entry = self.deck.tables[name].entries[position]
        if entry.nothing:
            return []
        has_functions = entry.is_item and isinstance(entry.data, Mapping) and "functions" in entry.data
        if entry.data and (not has_functions or len(entry.data) > 1):
            self.left_out['"data"'] = None
        if entry.is_item:
            with self._at(name, position, "data" if has_functions else "item"):
                item = item_entry(entry.name, self.items, entry.data["functions"] if has_functions else [])
            with self._at(name, position, "quantity"):
                return [pool(self._counted(item, self._filled(entry.quantity, let)))]
        if entry.table in self.inline:
            pools = self.pools(entry.table)
        else:
            pools = [pool([{"type": "minecraft:loot_table", "value": self.tables(entry.table)}])]
        with self._at(name, position, "quantity"):
            times = self._filled(entry.quantity, let)
            return pools if times.constant == 1 else self._repeated(name, [as_entry(pools)], times)

    def _counted(self, item: Json, quantity: Formula) -> list[Json]:
        def stack(functions: list[Json]) -> Json:
            return item | {"functions": [*item.get("functions", []), *functions]} if functions else item

        try:
            return [stack(counts.count_functions(quantity.root, self.conditions))]
        except Unfit:
            if quantity.names or not quantity.is_random:
                raise
        stacks = [
            (counts.count_functions(as_formula(n).root, self.conditions), n, p) for n, p in drawn(quantity).items()
        ]
        return one_of([(stack(functions) if count else EMPTY, share) for functions, count, share in stacks])

    def _repeated(self, name: str, entries: list[Json], times: Formula) -> list[Json]:
        """The pools that pick among these entries so many times."""
        node = (like(times.root, "max(0, A)") or [times.root])[0]
        parts = like(node, "A + (floor(B * luck) if luck != 0 else 0)")
        if parts and (bonus := value_of(parts[1])) is not None and (rolls := counts.provider(parts[0])) is not None:
            return [pool(entries, rolls) | {"bonus_rolls": decimal(bonus)}]
        if (rolls := counts.provider(node)) is not None:
            return [pool(entries, rolls)] if not isinstance(rolls, int) or rolls > 0 else []
        if times.names:
            raise unfit(node)
        shares = drawn(times)
        if len(shares) == 1:
            return self._repeated(name, entries, as_formula(*shares))
        if len(entries) > 1 or not isinstance(entries[0].get("value"), str):  # so that they are written once
            self.extra[id := self.tables(f"{owner(name)} pick #{len(self.extra) + 1}")] = {"pools": [pool(entries)]}
            entries = [{"type": "minecraft:loot_table", "value": id}]
        return [pool(one_of([(as_entry([pool(entries, n)]) if n else EMPTY, share) for n, share in shares.items()]))]

    def _chance(self, name: str, position: int, let: Let) -> list[Json]:
        chance = self.deck.tables[name].entries[position].chance
        with self._at(name, position, "chance"):
            return [] if chance is None else self.conditions.chance(self._filled(chance, let).root)

    def _live(self, name: str, position: int, let: Let) -> list[Json]:
        """In a deck, an entry whose table has no live entry is passed over. The game has to be told so."""
        table = self.deck.tables[name]
        entry, tests = table.entries[position], []
        for key, text in self._needs(entry, is_rival=bool(table.mode) or entry.chance is None).items():
            if key != "weight" or table.mode:
                with self._at(name, position, key):
                    formula = self._filled(
                        entry.when if key == "when" else as_formula(text), {} if key == "table" else let
                    )
                    tests.append(self.conditions.when(formula.root))
        return all_of(*tests)

    def _needs(self, entry: Entry, is_rival: bool = True) -> dict[str, str]:
        """The conditions under which an entry is live, by the key that sets each."""
        needs = {} if entry.when is None else {"when": entry.when.text}
        if not entry.weight.constant:
            needs["weight"] = f"({entry.weight.text}) > 0"
        if entry.table is not None and is_rival:
            needs["table"] = self._table_liveness(entry.table)
        return needs

    def _table_liveness(self, name: str) -> str:
        if name not in self._liveness:
            table, ways = self.deck.tables[name], []
            for needs in map(self._needs, table.entries):
                known = [
                    it for key, it in needs.items() if key == "table" or not as_formula(it).names & table.let.keys()
                ]
                ways.append([it if it in (TRUE, FALSE) else f"({it})" for it in known])
            with self._at(name, None, "entries"):
                self._liveness[name] = either([both(each) for each in ways])
        return self._liveness[name]

    def _filled(self, formula: Any, let: Let) -> Formula:
        """With what the names of `let` stand for."""
        if formula.is_function:
            raise Unfit("it is a Python function", "Write it as a formula.")
        if formula.names & let.keys():
            formula = as_formula(_NAME.sub(lambda it: f"({let[it[0]]})" if it[0] in let else it[0], formula.text))
        self.inputs |= formula.names
        return as_formula(formula)

    @contextmanager
    def _at(self, name: str, position: int | None, key: str) -> Iterator[None]:
        try:
            yield
        except Unreadable as error:
            gives = "" if position is None else self.deck.tables[name].entries[position].name
            raise misfit("Minecraft", name, position, gives, key, error.cause, error.fix) from None

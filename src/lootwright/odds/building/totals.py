"""Observables that follow several totals together, as an event or a full set needs."""

from collections.abc import Callable, Collection, Hashable, Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import Any, NamedTuple

from lootwright.odds.budget import Inexact
from lootwright.odds.building.numbers import Counts, Numbers, not_a_number
from lootwright.odds.building.observables import Observable, data_likeness, key_of
from lootwright.odds.building.part_data import Data, data_outcomes
from lootwright.odds.circuit.nodes import BLANK, Leaf, Link, Node, Number, mix
from lootwright.tables.parts import data_of, has_own

Subject = tuple[str, Any]  # "item", "tag", "data" or "variable", with its key
_NO_DATA: tuple[tuple[Data, Number], ...] = ((frozenset(), 1),)


class Marks(NamedTuple):
    """All that a drop gets from the entries above it."""

    tags: frozenset[str] = frozenset()
    datas: tuple[tuple[Data, Number], ...] = _NO_DATA  # each way that its data can fall, with the chance
    muted: frozenset[str] = frozenset()  # the keys that a card around it has counted
    hidden: frozenset[str] | None = None  # the same, back to the nearest card that is judged; None outside of any
    counted: Collection[str] = ()  # the keys of a card's own values that were counted summand by summand


_NO_MARKS = Marks()


class Several(Observable):
    """Items and tags. A drop gives a leaf for each that it counts for, with the subject as its key."""

    has_marks = True

    def __init__(self, subjects: Collection[Subject]) -> None:
        self._items = {key for kind, key in subjects if kind == "item"}
        self._tags = frozenset([key for kind, key in subjects if kind == "tag"])
        self.data_keys = tuple(dict.fromkeys([key for kind, key in subjects if kind == "data"]))

    def may_mark(self, entry: Any) -> bool:
        return not self._tags.isdisjoint(entry.tags) or bool(self._own_keys(entry))

    def notices(self, entry: Any) -> bool:
        return self.may_mark(entry) or (entry.serial >= 0 and key_of(entry) in self._items)

    def likeness(self, entry: Any) -> Hashable:
        if not self.notices(entry):
            return None
        data = data_likeness(entry, self.data_keys) if self._own_keys(entry) else None
        return frozenset(self._items & {key_of(entry)}), self._tags & entry.tags, data

    def mark(self, entry: Any, scope: dict[str, Any], numbers: Numbers, muted: Collection[str] = ()) -> Marks | None:
        if not self.may_mark(entry):
            return None
        keys = [key for key in self._own_keys(entry) if key not in muted]
        datas = data_outcomes(entry, scope, keys, numbers)
        for data in datas:
            if wrong := {*keys} - {key for key, value in data if isinstance(value, int | Fraction)}:
                raise not_a_number(min(wrong), entry.name)
        return Marks(self._tags & entry.tags, tuple(datas.items()))

    def under(self, mark: Marks | None, outer: Marks | None) -> Marks | None:
        if mark is None or outer is None:
            return mark or outer
        datas: dict[Data, Number] = {}
        for own, chance in mark.datas:
            for handed, share in outer.datas:
                data = frozenset({**dict(handed), **dict(own)}.items())
                datas[data] = datas.get(data, 0) + chance * share
        return outer._replace(tags=mark.tags | outer.tags, datas=tuple(datas.items()))

    def leaf(self, entry: Any, mark: Marks | None, counts: Counts) -> Node:
        keys = [("item", key_of(entry))] * (key_of(entry) in self._items)
        keys += [("tag", tag) for tag in sorted((mark or _NO_MARKS).tags)]
        leaves: list[Node] = [Leaf(key, counts.amounts, counts.mean) for key in keys]
        return reduce(lambda first, second: mix([(1, first, second)]), leaves, BLANK)

    def _own_keys(self, entry: Any) -> list[str]:
        if not self.data_keys or getattr(entry, "leads_to_parts", False):
            return []
        return [key for key in self.data_keys if key in dict(entry.values) or key in data_of(entry.source)]


class Totals(Several):
    """A leaf's key is what one of the drop adds to each of the `inner` totals, and then to each of the `outer`.

    The inner count only within a `card`, whose ways are under a Link. Its label is `judge`, and is told which of
    them another such card around it still needs. `leaves` are all that were made.
    """

    lists_data = True

    def __init__(
        self,
        inner: Sequence[Subject],
        outer: Sequence[Subject],
        card: Hashable,
        judge: Callable[[list[bool], int], int],
    ) -> None:
        super().__init__([*inner, *outer, *[("item", card)] * (card is not None)])
        self._inner, self._outer, self._judge = inner, outer, judge
        self.card = card
        self.leaves: list[Leaf] = []
        self.variables = frozenset([name for kind, name in outer if kind == "variable"])
        self._ends: dict[Hashable, Node] = {}

    def muted(self, entry: Any, mark: Marks | None) -> Collection[str]:
        mark = mark or _NO_MARKS
        hidden = self._hidden(entry, mark)
        return {*mark.counted, *(mark.muted if hidden is None else hidden)}

    def muting(self, mark: Marks | None, keys: Collection[str]) -> Marks | None:
        return (mark or _NO_MARKS)._replace(counted=tuple(keys)) if keys else mark

    def for_parts(self, card: Any, outer: Marks | None, counted: Collection[str] = ()) -> Marks | None:
        own = {key for key in self.data_keys if has_own(card.source, key) and key not in counted}
        outer = outer or _NO_MARKS
        hidden = self._hidden(card, outer)
        return Marks(muted=outer.muted | own, hidden=None if hidden is None else hidden | own)

    def settled(self, mark: Marks | None, data: Data | None) -> Marks | None:
        if mark is None or len(mark.datas) == 1:
            return mark
        if data is None:
            raise Inexact("an entry for a table rolls values for drops that are kept, or that a card reads")
        return mark._replace(datas=((frozenset([each for each in data if each[0] in self.data_keys]), 1),))

    def leaf(self, entry: Any, mark: Marks | None, counts: Counts) -> Node:
        mark = mark or _NO_MARKS
        own = {("item", key_of(entry)): 1} | {("tag", tag): 1 for tag in mark.tags}
        terms = []
        for data, chance in mark.datas:
            values = own | {("data", key): value for key, value in data if key not in mark.counted}
            terms.append((chance, self._leaf(entry, mark, values, counts.amounts), BLANK))
        return mix(terms)

    def summand(self, card: Any, outer: Marks | None, key: str, values: dict[Any, Number]) -> Node:
        mark = outer or _NO_MARKS
        return mix(
            [(share, self._leaf(card, mark, {("data", key): it}, {1: 1}), BLANK) for it, share in values.items()]
        )

    def judged(self, entry: Any, outer: Marks | None, node: Node) -> Node:
        if self.card is None or key_of(entry) != self.card:
            return node
        return Link(node, partial(self._judge, [_counts(each, (outer or _NO_MARKS).hidden) for each in self._inner]))

    def at_the_end(self, values: dict[str, int]) -> Node:
        if (key := tuple(values.values())) not in self._ends:
            units = tuple([values[name] if kind == "variable" else 0 for kind, name in (*self._inner, *self._outer)])
            self.leaves.append(leaf := Leaf(units, {1: 1}, 0))
            self._ends[key] = leaf
        return self._ends[key]

    def _hidden(self, entry: Any, mark: Marks) -> frozenset[str] | None:
        return frozenset() if self.card is not None and key_of(entry) == self.card else mark.hidden

    def _leaf(self, entry: Any, mark: Marks, values: dict[Any, Any], amounts: dict[int, Number]) -> Node:
        sides = (self._inner, self._hidden(entry, mark)), (self._outer, mark.muted)
        units = tuple([values.get(it, 0) * _counts(it, muted) for subjects, muted in sides for it in subjects])
        if not any(units):
            return BLANK
        self.leaves.append(Leaf(units, amounts, 0))
        return self.leaves[-1]


def _counts(subject: Subject, muted: frozenset[str] | None) -> bool:
    return muted is not None and not (subject[0] == "data" and subject[1] in muted)

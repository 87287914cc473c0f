"""Weighted draws of the caller's own objects."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, Generic, TypeVar

from lootwright.errors import UnknownName, UsageError
from lootwright.sampling.alias_table import AliasTable
from lootwright.sampling.sampler import Sampler, checked_weight
from lootwright.sampling.stream import Seed, Stream
from lootwright.sampling.sum_array import SumArray
from lootwright.sampling.sum_tree import SumTree

Item = TypeVar("Item")


def choice(
    items: Iterable[Item] | Mapping[Item, float],
    weight: Iterable[float] | Callable[[Item], float] | None = None,
    seed: Seed | Stream | None = None,
) -> Item:
    """One of the items. `weight` is a list or a function of the item; or `items` maps each to its weight.

    >>> choice(["near", "far"], weight=lambda enemy: enemy == "near")
    'near'
    """
    listed, weights = _pair(items, weight)
    chosen: Item = listed[SumArray(weights, seed).draw()]
    return chosen


class Distribution(Generic[Item]):
    """Items with weights, given as to choice(). It reads and changes like a dict of item to weight.

    Draws cost O(1), from an AliasTable, until the first change. From then on draws and changes cost
    O(log n), from a SumTree. Equal items are one item, with the sum of their weights; objects that
    cannot be hashed are told apart by identity.

    >>> targets = Distribution({"orc": 3, "bat": 1}, seed=1)
    >>> targets["rat"] = 4
    >>> del targets["orc"]
    >>> targets.probability("rat")
    0.8
    """

    def __init__(
        self,
        items: Iterable[Item] | Mapping[Item, float] = (),
        weight: Iterable[float] | Callable[[Item], float] | None = None,
        seed: Seed | Stream | None = None,
    ) -> None:
        self._items: list[Item] = []
        self._indexes: dict[Hashable, int] = {}
        weights: list[float] = []
        for item, share in zip(*_pair(items, weight), strict=True):
            index = self._indexes.setdefault(_key(item), len(weights))
            if index == len(weights):
                self._items.append(item)
                weights.append(0.0)
            weights[index] += checked_weight(share)
        self._sampler: Sampler = AliasTable(weights, seed)

    def draw(self) -> Item:
        """One item."""
        return self._items[self._sampler.draw()]

    def draws(self, count: int, *, replace: bool = True) -> list[Item]:
        """Several items. With replace=False none comes twice."""
        return [self._items[index] for index in self._sampler.draws(count, replace=replace).tolist()]

    def probability(self, item: Item) -> float:
        """The chance that a draw gives this item."""
        return self._sampler.probability(self._indexes[_key(item)]) if item in self else 0.0

    def __getitem__(self, item: Item) -> float:
        return self._sampler[self._index(item)]

    def __setitem__(self, item: Item, weight: float) -> None:
        weight = checked_weight(weight)
        index = self._indexes.setdefault(_key(item), len(self._items))
        if index == len(self._items):
            self._items.append(item)
        self._tree()[index] = weight

    def __delitem__(self, item: Item) -> None:
        index, last, tree = self._index(item), len(self._items) - 1, self._tree()
        self._items[index], tree[index] = self._items[last], tree[last]
        self._indexes[_key(self._items.pop())] = index
        tree[last] = 0
        del self._indexes[_key(item)]

    def __contains__(self, item: object) -> bool:
        return _key(item) in self._indexes

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items.copy())

    def __len__(self) -> int:
        return len(self._items)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)  # copies of the items have other identities
        self._indexes = {_key(item): index for index, item in enumerate(self._items)}

    def _index(self, item: Item) -> int:
        if item not in self:
            raise UnknownName(f"the distribution has no item {item!r:.40}")
        return self._indexes[_key(item)]

    def _tree(self) -> Sampler:
        """A sampler that is quick to change, with room for the items and as many again."""
        if not isinstance(self._sampler, SumTree) or len(self._sampler) < len(self._items):
            self._sampler = SumTree([*self._sampler, *[0.0] * len(self._items)], self._sampler.stream)
        return self._sampler


def _pair(items: Any, weight: Any) -> tuple[list[Any], list[float]]:
    if isinstance(items, set | frozenset):
        raise UsageError("a set has no fixed order, so a seed would not repeat its draws", "Pass sorted(items).")
    listed = list(items)
    if weight is None:
        return listed, list(items.values()) if isinstance(items, Mapping) else [1.0] * len(listed)
    weights = [weight(item) for item in listed] if callable(weight) else list(weight)
    if len(weights) != len(listed):
        raise UsageError(f"there are {len(listed)} items but {len(weights)} weights", "Give one weight for each.")
    return listed, weights


def _key(item: object) -> Hashable:
    try:
        hash(item)
    except TypeError:
        return _key, id(item)
    return item

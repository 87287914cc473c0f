"""What a question looks at. A lens says which drops count, and under which key."""

from collections.abc import Collection, Hashable
from typing import Any

from lootwright.dealing.plan import Plan
from lootwright.odds.circuit import Number
from lootwright.odds.numbers import Numbers


def key_of(rule: Any) -> Hashable:
    """What its item is listed as."""
    key: Hashable = rule.item if type(rule.item) is str else rule.plan.item_names.key(rule.entry)
    return key


class Lens:
    """Sees no drop at all.

    A `mark` is what an entry for a table hands down to its drops. The nearest one holds, and a card's parts do
    not get the card's. The `rule` of these methods may also stand for a drop that a dealer has kept.
    """

    sees_all = False
    has_marks = False
    traces = False  # whether the circuit tells the entries that lead to each drop
    watched: Plan | None = None  # the table whose own entries' hits are counted, by their index
    keys: Collection[Hashable] | None = None  # if given, it notices no entries but those of these items
    tag: str | None = None  # if given, it notices no entries but those with this tag

    def key(self, rule: Any, mark: Any) -> Hashable:
        """UNSEEN if this drop does not count."""
        return UNSEEN

    def may_mark(self, rule: Any) -> bool:
        return False

    def notices(self, rule: Any) -> bool:
        """Whether it is on account of this entry that something counts."""
        return (
            self.may_mark(rule)
            or rule.plan is self.watched
            or (rule.serial >= 0 and self.key(rule, None) is not UNSEEN)
        )

    def mark(self, rule: Any, scope: dict[str, Any], numbers: Numbers) -> Any:
        return True if self.may_mark(rule) else None

    def worth(self, mark: Any) -> Number:
        """What one of it adds to the mean."""
        return 1


UNSEEN = object()


class Items(Lens):
    """These items, or all of them."""

    def __init__(self, keys: Collection[Hashable] | None = None, traces: bool = False) -> None:
        self.keys = keys
        self.sees_all = keys is None
        self.traces = traces

    def key(self, rule: Any, mark: Any) -> Hashable:
        key = key_of(rule)
        return key if self.keys is None or key in self.keys else UNSEEN


class AnyDrop(Lens):
    def key(self, rule: Any, mark: Any) -> Hashable:
        return True


class Tag(Lens):
    has_marks = True

    def __init__(self, tag: str) -> None:
        self.tag = self._name = tag

    def key(self, rule: Any, mark: Any) -> Hashable:
        return UNSEEN if mark is None else self._name

    def may_mark(self, rule: Any) -> bool:
        return self.tag in rule.tags


class Data(Tag):
    """A number in the drops' data. Its mark is that number's mean."""

    def __init__(self, name: str) -> None:
        self._name = name

    def may_mark(self, rule: Any) -> bool:
        data = rule.entry.data
        return (isinstance(data, dict) and self._name in data) or any(name == self._name for name, _ in rule.values)

    def mark(self, rule: Any, scope: dict[str, Any], numbers: Numbers) -> Any:
        return numbers.data_mean(rule, self._name, scope) if self.may_mark(rule) else None

    def worth(self, mark: Any) -> Number:
        return mark


class Hits(Lens):
    def __init__(self, plan: Plan) -> None:
        self.watched = plan

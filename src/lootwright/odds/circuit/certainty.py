"""Which keys drop on every way through a circuit. A sum of floats cannot tell that from a chance just below 1."""

from collections.abc import Hashable, Sequence

from lootwright.odds.circuit.nodes import Leaf, Link, Mix, Node, Repeat, groups_under
from lootwright.odds.circuit.walk import Walk

NEARLY_CERTAIN = 1 - 1e-9  # rounding takes no certain event below this


def certain_keys(root: Node, keys: Sequence[Hashable]) -> list[Hashable]:
    bits = {key: 1 << place for place, key in enumerate(keys)}
    every = (1 << len(keys)) - 1
    known: dict[Node, int] = {}

    def of(node: Node) -> int:
        return bits.get(node.key, 0) if type(node) is Leaf else known.get(node, 0)

    def worked_out(node: Node) -> int:
        if isinstance(node, Mix):
            found = 0 if node.rest else every
            for _, first, second in node.terms:
                found &= of(first) | of(second)
            return found
        if isinstance(node, Walk):
            return node.certain([of(gift) for gift in node.gifts], every)
        assert isinstance(node, Repeat | Link)
        return 0 if isinstance(node, Repeat) and 0 in node.counts else of(node.body)

    for group in groups_under([root]):
        known.update(dict.fromkeys(group, every))  # a loop is sure to end, so only its ways out count
        is_settled = False
        while not is_settled:
            before = [known[node] for node in group]
            known.update((node, worked_out(node)) for node in group)
            is_settled = len(group) == 1 or before == [known[node] for node in group]
    return [key for key in keys if of(root) & bits[key]]

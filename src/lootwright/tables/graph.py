"""Which tables reach which."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reachable(starts: Iterable[Node], children: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """The starts and all that they reach, nearest first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for node in found:
        for child in children(node):
            if child not in seen:
                seen.add(child)
                found.append(child)
    return found


def parents(nodes: Iterable[Node], children: Callable[[Node], Iterable[Node]]) -> defaultdict[Node, list[Node]]:
    """For any node, those of these nodes that name it."""
    found: defaultdict[Node, list[Node]] = defaultdict(list)
    for node in nodes:
        for child in children(node):
            found[child].append(node)
    return found


def is_cycle(group: list[Node], children: Callable[[Node], Iterable[Node]]) -> bool:
    """Whether one of the components reaches itself."""
    return len(group) > 1 or group[0] in children(group[0])


def components(starts: Iterable[Node], children: Callable[[Node], Iterable[Node]]) -> list[list[Node]]:
    """Groups of nodes that all reach each other. A group comes after every group that it reaches."""
    groups: list[list[Node]] = []
    position: dict[Node, int] = {}  # in `unplaced`, or -1 once in a group
    unplaced: list[Node] = []
    roots: list[int] = []  # where in `unplaced` each group that is still open begins
    walk: list[tuple[int, Iterable[Node]]] = [(-1, iter(starts))]
    while walk:
        for child in walk[-1][1]:
            if child not in position:
                position[child] = len(unplaced)
                roots.append(len(unplaced))
                walk.append((len(unplaced), iter(children(child))))
                unplaced.append(child)
                break
            while position[child] >= 0 and roots[-1] > position[child]:
                roots.pop()
        else:
            start, _ = walk.pop()
            if roots and roots[-1] == start:
                groups.append(unplaced[roots.pop() :])
                del unplaced[start:]
                position.update(dict.fromkeys(groups[-1], -1))
    return groups

"""The states of a roll, and the ways to put steps between them together."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

from lootwright.odds.budget import Budget, Growth
from lootwright.odds.building.snapshots import Kept, Snapshots
from lootwright.odds.circuit.nodes import BLANK, Node, Number, Term, mix, repeat


class State(NamedTuple):
    """All that the rest of a roll can depend on."""

    snapshots: Snapshots
    taken: Any  # what `distinct` and limits have to go by
    room: int | None  # how many more drops `max_drops` allows
    log: tuple[Kept, ...] | None  # the drops so far, while a `once` table is to keep them


class Site:
    """What a roll gets from above. Equal sites are one object."""

    __slots__ = ("guard", "inputs", "mark")

    def __init__(self, inputs: dict[str, Any], guard: Any, mark: Any) -> None:
        self.inputs = inputs
        self.guard = guard
        self.mark = mark


Key = TypeVar("Key", bound=Hashable)
Ends = dict[State, Node]  # each state that a step can end in, with the ways to get there


def mixed(terms: dict[Key, list[Term]]) -> dict[Key, Node]:
    return {key: mix(each) for key, each in terms.items()}


def then(ends: dict[Key, Node], step: Callable[[Key], dict[Key, Node]], budget: Budget) -> dict[Key, Node]:
    """One step after another."""
    if len(ends) == 1 and BLANK in ends.values():
        return step(next(iter(ends)))
    terms: dict[Key, list[Term]] = defaultdict(list)
    for state, before in ends.items():
        following = step(state)
        budget.spend(1 + len(following))
        for end, node in following.items():
            terms[end].append((1, before, node))
    return mixed(terms)


def changed(ends: dict[Any, Node], change: Callable[[Any], Key]) -> dict[Key, Node]:
    if len(ends) == 1:
        return {change(end): node for end, node in ends.items()}
    terms: dict[Key, list[Term]] = defaultdict(list)
    for end, node in ends.items():
        terms[change(end)].append((1, node, BLANK))
    return mixed(terms)


def repeated(state: State, step: Callable[[State], Ends], counts: dict[int, Number], budget: Budget) -> Ends:
    """A step that is taken a random number of times. Once it changes no state, the rest has a closed form."""
    most = max(counts)
    if most == 1 and len(counts) == 1:
        return step(state)
    done: dict[State, list[Term]] = defaultdict(list)
    ends: Ends = {state: BLANK}
    growth = Growth(budget)
    for taken in range(most + 1):
        growth.enter(len(ends), most - taken)
        following: dict[State, list[Term]] = defaultdict(list)
        for now, before in ends.items():
            growth.step()
            after = {now: BLANK} if taken == most or now.room == 0 else step(now)
            budget.spend(1 + len(after))
            if len(after) == 1 and now in after:
                share, rest = _remaining(counts, taken)
                done[now].append((share, before, repeat(after[now], rest)))
                continue
            if taken in counts:
                done[now].append((counts[taken], before, BLANK))
            for end, node in after.items():
                following[end].append((1, before, node))
        if following.keys() == ends.keys():  # so will every round be
            budget.foresee((most - taken - 1) * (len(ends) + sum(map(len, following.values()))))
        ends = mixed(following)
        if not ends:
            break
    return mixed(done)


def _remaining(counts: dict[int, Number], taken: int) -> tuple[Number, dict[int, Number]]:
    """The chance of at least so many times; and given that, the counts of the times still to come."""
    if not taken:
        return 1, counts
    share = sum([chance for count, chance in counts.items() if count >= taken])
    return share, {count - taken: chance / share for count, chance in counts.items() if count >= taken}

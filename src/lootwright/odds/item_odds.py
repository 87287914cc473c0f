"""Each item's figures, worked out when it is first asked for."""

from collections import ChainMap
from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property, partial

from lootwright.odds.budget import Budget, Inexact
from lootwright.odds.building.observables import Items
from lootwright.odds.by_item import Found, Plan, all_at_once, look, timeless_items
from lootwright.odds.progress import each_done
from lootwright.odds.question import Figures, Question

SIDE_PART = 10  # of the states, for what is calculated beside the main answer


class ItemOdds:
    """`whole` has all the items, if they were few enough to be calculated at once.

    `reason` is empty until some prove too much. Those that were not calculated by then are for the caller to estimate.
    """

    def __init__(self, question: Question) -> None:
        self.reason = ""
        self._question = question
        self._parts: ChainMap[Hashable, tuple[Found, Hashable]] = ChainMap()
        self._plans: dict[bool, Plan] = {}  # for floats, and for fractions
        self.whole = question.answer(partial(all_at_once, question), self._give_up)

    def of(self, key: Hashable) -> tuple[Found, Hashable] | None:
        """Where its figures are, and under which key, if there is no `whole`."""
        if not self.reason and key not in self._parts:
            self._question.answer(partial(self._calculate, key), self._give_up)
        return self._parts.get(key)

    @cached_property
    def figures(self) -> Figures:
        """Of all the items that can be calculated."""
        if self.whole is not None:
            return self.whole.figures
        each_done(self.of, self._question.graph.giving)
        places = {key: place for key in self._question.graph.giving if (place := self.of(key))}
        return {key: found.figures[twin] for key, (found, twin) in places.items() if twin in found.figures}

    def _calculate(self, key: Hashable, fractions: bool) -> None:
        if fractions not in self._plans:
            self._plans[fractions] = Plan(self._question, fractions)
            self._parts.maps.append(self._plans[fractions].found)
        self._plans[fractions].calculate(key)

    def _give_up(self, reason: str) -> None:
        self.reason = reason
        question = self._question
        with suppress(Inexact, RecursionError):  # another item's stock or pity may be all that was too much
            if question.graph.stateful and (keys := set(timeless_items(question)).difference(self._parts)):
                found = look(question, Items(keys), False, Budget(question.max_states // SIDE_PART + 1))
                self._parts |= {key: (found, key) for key in keys}

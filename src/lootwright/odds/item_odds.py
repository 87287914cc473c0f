"""Each item's figures, worked out when it is first asked for."""

from collections import ChainMap
from collections.abc import Hashable
from functools import cached_property, partial

from lootwright.odds.budget import OverBudget
from lootwright.odds.by_item import Found, Plan, all_at_once
from lootwright.odds.progress import each_done
from lootwright.odds.question import Figures, Question


class ItemOdds:
    """`whole` has all the items, if they were few enough to be calculated at once.

    `reason` is empty until some prove too much. Those are for the caller to estimate.
    """

    def __init__(self, question: Question) -> None:
        self.reason = ""
        self._question = question
        self._parts: ChainMap[Hashable, tuple[Found, Hashable]] = ChainMap()
        self._plans: dict[bool, Plan | None] = {}  # for floats, and for fractions
        self._asked: set[Hashable] = set()
        self.whole = question.answer(partial(all_at_once, question), self._give_up)
        self.is_hopeless = bool(self.reason)  # for a reason that holds for any item

    def of(self, key: Hashable) -> tuple[Found, Hashable] | None:
        """Where its figures are, and under which key, if there is no `whole`."""
        if not (self.is_hopeless or key in self._parts or key in self._asked):
            self._question.answer(partial(self._calculate, key), self._give_up)
            self._asked.add(key)
        return self._parts.get(key)

    @cached_property
    def figures(self) -> Figures:
        """Of all the items that can be calculated."""
        if self.whole is not None:
            return self.whole.figures
        with self._question.one_purse():
            places = each_done(self.of, self._question.graph.giving)
        return {key: it[0].figures[it[1]] for key, it in places.items() if it and it[1] in it[0].figures}

    def _calculate(self, key: Hashable, fractions: bool) -> None:
        if fractions not in self._plans:
            self._plans[fractions] = None  # if it cannot be made, it is not tried again
            plan = self._plans[fractions] = Plan(self._question, fractions)
            self._parts.maps.append(plan.found)
        if (made := self._plans[fractions]) is None:
            raise OverBudget(self.reason)
        made.calculate(key)

    def _give_up(self, reason: str) -> None:
        self.reason = self.reason or reason

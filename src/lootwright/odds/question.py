"""What was asked: a table, its inputs and filters, and the state to start from."""

import warnings
from collections.abc import Callable, Hashable, Mapping
from copy import copy
from functools import cached_property
from typing import Any, TypeVar

from lootwright import limits
from lootwright.dealing import Dealer
from lootwright.dealing.book import book_of
from lootwright.dealing.dealer import memory_of
from lootwright.dealing.memory import Memory
from lootwright.errors import whole_number
from lootwright.formulas import Formula
from lootwright.odds.budget import Budget, Inexact, NotRational
from lootwright.odds.circuit import BLANK, Node, Number, mix
from lootwright.odds.lenses import Lens
from lootwright.odds.numbers import may_be_random
from lootwright.odds.relevance import Survey
from lootwright.odds.totals import Totals
from lootwright.odds.walk import TOO_DEEP, Walk
from lootwright.tables import Deck

Answer = TypeVar("Answer")
Figures = dict[Hashable, tuple[Number, Number]]  # the chance and the mean, by key
HOOKS_LEFT_OUT = "these odds leave out the dealer's hooks"
_NEGLIGIBLE = 1e-26
_TOO_DEEP = "its rolls nest too deep to follow"


class Question:
    def __init__(
        self,
        source: Deck | Dealer,
        table: str | None,
        inputs: Mapping[str, Any],
        *,
        rolls: int = 1,
        fractions: bool = False,
        only: Any = None,
        exclude: Any = None,
        max_states: int = limits.ODDS_STATES,
        call_hooks: bool | None = None,
    ) -> None:
        self.deck = source if isinstance(source, Deck) else source.deck
        self.rolls = whole_number("rolls", rolls, 1)
        self.max_states = whole_number("max_states", max_states, 1)
        self.fractions = fractions
        self.given = dict(inputs)
        self.only, self.exclude = only, exclude
        book = book_of(self.deck)
        self.plan = book.plan(table)
        self.inputs = book.inputs(self.given) if self.given else book.defaults
        self.guard = None if only is None and exclude is None else book.filter(only, exclude)
        self.dealer = None if isinstance(source, Deck) else copy(source)  # the game may roll on meanwhile
        self.memory = Memory() if self.dealer is None else memory_of(self.dealer)
        self.memory.maker = None
        self.leaves_out_hooks = call_hooks is None and self.has_hooks
        if self.leaves_out_hooks:
            fix = "Give call_hooks=True to estimate with them, or call_hooks=False if they change no drops."
            warnings.warn(f"{HOOKS_LEFT_OUT}. {fix}", stacklevel=4)
        if isinstance(source, Dealer) and self.memory.hooks is not None:
            self.memory.hooks = self.memory.hooks.kept_from(memory_of(source)) if call_hooks else None

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.plan, self.memory, self.guard)

    @property
    def has_hooks(self) -> bool:
        if self.memory.hooks is None:
            return False
        return any(hook.table is None or hook.table in self._tables for hook in self.memory.hooks)

    @cached_property
    def _tables(self) -> set[str]:
        return {plan.name for plan in self.survey.plans}

    @cached_property
    def _unsteady_function(self) -> Formula | None:
        """Liveness reads weights and conditions beyond what a question follows, so any within reach counts."""
        rules = self.survey.rules if self.plan.calls_functions else ()
        terms = [term for rule in rules for term in (rule.when, rule.rate, *dict(rule.inputs).values()) if term]
        formulas = dict.fromkeys(term.formula for term in terms)
        return next((each for each in formulas if not each.is_steady(self.inputs)), None)

    def answer(self, calculate: Callable[[bool], Answer], estimate: Callable[[str], Answer]) -> Answer:
        """`calculate` is told whether to use fractions, and `estimate` why it is needed."""
        try:
            if self.has_hooks:
                raise Inexact("Python hooks may change any roll")
            try:
                return calculate(self.fractions)
            except NotRational:
                return calculate(False)
        except Inexact as error:
            reason = str(error)
        except RecursionError:
            reason = _TOO_DEEP
        return estimate(reason)

    def budget(self) -> Budget:
        return Budget(self.max_states)

    def walk(self, lens: Lens, fractions: bool, budget: Budget) -> Walk:
        if self._unsteady_function is not None:
            raise may_be_random(self._unsteady_function)
        return Walk(self.survey, lens, fractions, budget)

    def circuit(self, lens: Lens, fractions: bool, budget: Budget, rolls: int | None = None) -> Node:
        """All the rolls that were asked about, whatever state they end in."""
        walk = self.walk(lens, fractions, budget)
        ends = walk.rolls(self.plan, self.inputs, walk.ledger.start, rolls or self.rolls)
        root = mix([(1, node, BLANK) for node in ends.values()])
        check_depth(walk, root)
        return root


def figures(root: Node, fractions: bool, budget: Budget) -> Figures:
    found = Totals(fractions).of(root, budget)
    found.pop(TOO_DEEP, None)
    return found


def check_depth(walk: Walk, root: Node) -> None:
    """Rolls that were too deep to follow must be too rare to show in any digit."""
    if walk.is_cut:
        if walk.numbers.fractions:
            raise NotRational
        if Totals(False).of(root, walk.budget).get(TOO_DEEP, (0, 0))[0] > _NEGLIGIBLE:
            raise Inexact(_TOO_DEEP)

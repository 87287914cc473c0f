"""What was asked: a table, its inputs and filters, and the state to start from."""

import warnings
from collections.abc import Callable, Hashable, Mapping
from contextlib import AbstractContextManager
from copy import copy
from functools import cached_property
from math import inf
from typing import Any, TypeVar

from lootwright import limits
from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.dealing.rules import Dealer, DealerState, program_of, stand_in, state_of
from lootwright.errors import whole_number
from lootwright.formulas import Formula
from lootwright.odds.budget import Budget, Inexact, NotRational, OverBudget
from lootwright.odds.building.builder import TOO_DEEP, Builder
from lootwright.odds.building.idle_stock import draining_stock, fading_stock
from lootwright.odds.building.numbers import may_be_random
from lootwright.odds.building.observables import Items, Observable, Tag
from lootwright.odds.building.runs import run
from lootwright.odds.building.slicing import TableGraph
from lootwright.odds.circuit.marginals import Marginals
from lootwright.odds.circuit.nodes import Node, Number
from lootwright.odds.mix import mix_table
from lootwright.purse import NotExact, Purse, one_purse, purse_for
from lootwright.tables import Deck
from lootwright.tables.mixes import Rolled, as_mix
from lootwright.tables.parts import gives_one_drop

Answer = TypeVar("Answer")
Figures = dict[Hashable, tuple[Number, Number]]  # the chance and the mean, by key
HOOKS_LEFT_OUT = "these odds leave out the dealer's hooks"
_POCKET, _POCKET_OF_AN_ENTRY = 200, 4  # states
_NEGLIGIBLE = 1e-26
_TOO_DEEP = "its rolls nest too deep to follow"


class Question:
    def __init__(
        self,
        source: Deck | Dealer,
        table: Rolled,
        inputs: Mapping[str, Any],
        *,
        rolls: int = 1,
        fractions: bool = False,
        only: Any = None,
        exclude: Any = None,
        max_states: int | None = None,
        call_hooks: bool | None = None,
    ) -> None:
        self.deck = source if isinstance(source, Deck) else source.deck
        self.rolls = whole_number("rolls", rolls, 1)
        self.max_states = purse_for(None).states if max_states is None else whole_number("max_states", max_states, 1)
        self.fractions = fractions
        self.reasons: list[str] = []  # for each answer that was estimated
        self.given = dict(inputs)
        self.only, self.exclude = only, exclude
        program = program_of(self.deck)
        self.mix = as_mix(self.deck, table)
        self.is_mix = sum(self.mix.values()) > 1
        self.table = mix_table(self.deck, self.mix) if self.is_mix else program.table(*self.mix)
        self.inputs = program.inputs(self.given) if self.given else program.defaults
        self.guard = None if only is None and exclude is None else program.filter(only, exclude)
        self.dealer = None if isinstance(source, Deck) else stand_in(source, bool(call_hooks))  # the game may roll on
        self.dealer_state = DealerState(program.variables) if self.dealer is None else state_of(self.dealer)
        self.has_hooks = self._reaches_hooks(self.dealer_state)
        self.leaves_out_hooks = (
            call_hooks is None and isinstance(source, Dealer) and self._reaches_hooks(state_of(source))
        )
        if self.leaves_out_hooks:
            fix = "Give call_hooks=True to estimate with them, or call_hooks=False if they change no drops."
            warnings.warn(f"{HOOKS_LEFT_OUT}. {fix}", stacklevel=4)

    @cached_property
    def graph(self) -> TableGraph:
        return TableGraph(self.table, self.dealer_state, self.guard, self.is_mix)

    @cached_property
    def has_one_drop(self) -> bool:
        """At most, in a roll."""
        has_parts = any(table.card for table in self.graph.tables)
        is_plain = not (self.is_mix or has_parts or self.dealer_state.is_overridden)
        return is_plain and gives_one_drop(self.deck, self.table.name)

    def _reaches_hooks(self, dealer_state: DealerState) -> bool:
        tables = {hook.table for hook in dealer_state.hooks or ()}
        return bool(tables) and not tables.isdisjoint([None, *(table.name for table in self.graph.tables)])

    @cached_property
    def _unsteady_function(self) -> Formula | None:
        """Liveness reads weights and conditions beyond what a question follows, so any within reach counts."""
        entries = self.graph.entries if self.table.calls_functions else ()
        formulas_in_place = [
            placed for entry in entries for placed in (entry.when, entry.rate, *dict(entry.inputs).values()) if placed
        ]
        formulas_in_place += [
            placed for entry in entries for given in entry.owner.slot_inputs.values() for _, placed in given
        ]
        formulas = dict.fromkeys(placed.formula for placed in formulas_in_place)
        return next((each for each in formulas if not each.is_steady(self.inputs)), None)

    def answer(self, calculate: Callable[[bool], Answer], estimate: Callable[[str], Answer]) -> Answer:
        """`calculate` is told whether to use fractions, and `estimate` why it is needed."""
        with self.one_purse() as purse:
            try:
                if self.has_hooks:
                    raise Inexact("Python hooks may change any roll")
                try:
                    return calculate(self.fractions)
                except (NotRational, OverBudget) as error:  # some shortcuts are for floats alone
                    if isinstance(error, OverBudget) and not self.fractions:
                        raise
                    return calculate(False)
            except Inexact as error:
                reason = str(error)
            except RecursionError:
                reason = _TOO_DEEP
            if not purse.may_estimate:
                raise NotExact(reason)
            self.reasons.append(reason)
            return estimate(reason)

    def one_purse(self) -> AbstractContextManager[Purse]:
        return one_purse(self.max_states)

    def budget(self, most: float = inf) -> Budget:
        """From the purse of the command. However little is left there, a table's entries can be read a few times."""
        purse = purse_for(self.max_states)
        if purse.spent and purse.states_left < self._pocket.states_left:
            purse = self._pocket
        return Budget.from_purse(purse, min(most, self.max_states if self.max_states < limits.ODDS_STATES else inf))

    @cached_property
    def _pocket(self) -> Purse:
        return Purse(_POCKET + _POCKET_OF_AN_ENTRY * len(self.graph.entries))

    @cached_property
    def in_the_end(self) -> "Question":
        """The same, once the stock has run out that is sure to make no difference in the long run."""
        return self.supposing(fading_stock(self.graph), set())

    @cached_property
    def drained(self) -> "Question | None":
        """And once the stock has run out that is sure to. None if there is no more of that."""
        spent = self.in_the_end.graph.spent
        return None if (more := draining_stock(self.graph)) <= spent else self.supposing(spent | more, set())

    def supposing(self, spent: set[CompiledEntry], endless: set[CompiledEntry]) -> "Question":
        """The same, with some entries out of stock from the start, and others never."""
        changed = copy(self)
        if (spent or endless) and not self.has_hooks:
            changed.graph = TableGraph(self.table, self.dealer_state, self.guard, self.is_mix)
            changed.graph.spent, changed.graph.endless = spent, endless
        return changed

    def about(self, table: CompiledTable) -> "Question":
        """The same, of a table that this one reaches."""
        inner = copy(self)
        inner.graph, inner.table = self.graph, table
        return inner

    def builder(self, observable: Observable, fractions: bool, budget: Budget, count: float | None) -> Builder:
        if self._unsteady_function is not None:
            raise may_be_random(self._unsteady_function)
        builder = Builder(self.graph, observable, fractions, budget, count)
        budget.spend(len(builder.needed.entries) // 3 + len(self.graph.stateful))
        builder.shared = self.shared(observable, fractions)
        return builder

    def shared(self, observable: Observable, fractions: bool) -> dict[Hashable, Any] | None:
        """What the command's other questions about the same drops have worked out."""
        if type(observable) not in (Items, Tag) or self.dealer is not None:
            return None
        found: dict[Hashable, Any] = purse_for(self.max_states).known.setdefault((observable.subject, fractions), {})
        return found

    def circuit(self, observable: Observable, fractions: bool, budget: Budget, rolls: int | None = None) -> Node:
        """All the rolls that were asked about, whatever state they end in."""
        builder = self.builder(observable, fractions, budget, rolls or self.rolls)
        builder.claim(self.table, rolls or self.rolls)
        root = run(builder, self.table, self.inputs, rolls or self.rolls)
        check_depth(builder, root)
        return root


def figures(root: Node, fractions: bool, budget: Budget, shared: dict[Hashable, Any] | None = None) -> Figures:
    marginals = shared.setdefault(Marginals, Marginals(fractions)) if shared else Marginals(fractions)
    found = marginals.of(root, budget)
    found.pop(TOO_DEEP, None)
    return found


def check_depth(builder: Builder, root: Node) -> None:
    """Rolls that were too deep to follow must be too rare to show in any digit."""
    if builder.is_cut:
        if builder.numbers.fractions:
            raise NotRational
        if Marginals(False).of(root, builder.budget).get(TOO_DEEP, (0, 0))[0] > _NEGLIGIBLE:
            raise Inexact(_TOO_DEEP)

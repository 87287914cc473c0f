"""What the odds of one table leave for the next, so that a deck's shared tables are worked out only once.

It is for plain questions only: with no state and no filter.
"""

from copy import copy

from lootwright import limits
from lootwright.dealing.rules import program_of
from lootwright.odds.budget import Budget
from lootwright.odds.building.builder import Builder
from lootwright.odds.building.effects import TIMELESS
from lootwright.odds.building.observables import Items, Observable
from lootwright.odds.building.slicing import TableGraph
from lootwright.odds.circuit.marginals import Marginals
from lootwright.odds.circuit.nodes import Node
from lootwright.odds.question import Figures, Question
from lootwright.purse import purse_for

_MOST_STEPS_KEPT = 500_000
_FEW_STATES = 200  # that it has even when the purse is empty
_EVERY_ITEM = Items()


class _Work:
    def __init__(self, question: Question, observable: Observable) -> None:
        self.observable = observable
        self.inputs = question.inputs
        self.graph = TableGraph(question.table, question.dealer_state, None)
        unsliced = copy(observable)
        unsliced.sees_all = True  # since tables are added as they are asked about
        self.builder = Builder(self.graph, unsliced, False, Budget(0))
        self.totals = Marginals(False)
        self.steps = 0


def with_kept_work(
    question: Question, states: int, observable: Observable = _EVERY_ITEM
) -> tuple[Node, Figures] | None:
    """The circuit and its figures, within so many states beyond one for each new entry. None if it does not apply."""
    table, program = question.table, program_of(question.deck)
    is_plain = table.facts.effects in TIMELESS and not (table.calls_functions or table.has_limits or question.fractions)
    is_plain = is_plain and "slot inputs" not in table.facts.keys  # which keys of data are read is settled at the start
    if not is_plain or question.is_mix or question.dealer or question.guard or question.max_states < limits.ODDS_STATES:
        return None
    work = program.memo.pop("odds", None)  # another thread finds none, and one that fails leaves none
    if work is None or work.inputs is not question.inputs or work.observable is not observable:
        work = _Work(question, observable)
        new = work.graph.tables
    else:
        new = work.graph.extend(table)
    work.builder.needed.tables.update(new)
    purse, entries = purse_for(question.max_states), sum([len(each.entries) for each in new])
    budget = work.builder.budget = work.builder.numbers.budget = Budget.from_purse(
        purse, states + entries, _FEW_STATES + entries
    )
    (root,) = work.builder.rolls(table, question.inputs, (), question.rolls).values()
    if work.builder.is_cut:
        return None
    figures = work.totals.of(root, Budget.from_purse(purse, least=_FEW_STATES + len(work.graph.tables)))
    work.steps += 1 + budget.spent
    if work.steps < _MOST_STEPS_KEPT:
        work.totals.pack()
        program.memo["odds"] = work
    return root, figures

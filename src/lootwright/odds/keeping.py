"""What the odds of one table leave for the next, so that a deck's shared tables are worked out only once.

It is for the plain question only: every item, with no state and no filter.
"""

from threading import Lock

from lootwright import limits
from lootwright.dealing.book import book_of
from lootwright.odds.budget import Budget
from lootwright.odds.circuit import Node
from lootwright.odds.lenses import Items
from lootwright.odds.question import Figures, Question
from lootwright.odds.relevance import Survey
from lootwright.odds.totals import Totals
from lootwright.odds.walk import Walk

_MOST_STEPS_KEPT = 500_000
_TAKING = Lock()


class _Work:
    def __init__(self, question: Question) -> None:
        self.inputs = question.inputs
        self.survey = Survey(question.plan, question.memory, None)
        self.budget = Budget(0)
        self.walk = Walk(self.survey, Items(), False, self.budget)
        self.totals = Totals(False)
        self.steps = 0


def with_kept_work(question: Question, states: int) -> tuple[Node, Figures] | None:
    """The circuit and its figures, within so many states beyond one for each new entry. None if it does not apply."""
    plan, book = question.plan, book_of(question.deck)
    is_plain = not (plan.reaches_state or plan.calls_functions or plan.has_limits or question.fractions)
    if not is_plain or question.dealer or question.guard or question.max_states < limits.ODDS_STATES:
        return None
    with _TAKING:  # another thread finds none, and one that fails leaves none
        work, book.odds = book.odds, None
    if work is None or work.inputs is not question.inputs:
        work = _Work(question)
        new = work.survey.plans
    else:
        new = work.survey.extend(plan)
    work.walk.relevance.plans.update(new)
    work.budget.renew(min(question.max_states, states + sum([len(each.rules) for each in new])))
    allowed = work.budget.steps_left
    (root,) = work.walk.rolls(plan, question.inputs, (), question.rolls).values()
    if work.walk.is_cut:
        return None
    figures = work.totals.of(root, question.budget())
    work.steps += 1 + allowed - work.budget.steps_left
    if work.steps < _MOST_STEPS_KEPT:
        work.totals.pack()
        book.odds = work
    return root, figures

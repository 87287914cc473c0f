"""Where a roll cannot be calculated, the dealer makes twins of it from the same state.

In a fair game the logged roll is as likely to be any one of them all. So their shares, with its own, are its chances.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate
from random import Random

from lootwright.balance.auditing.log import Call, flattened
from lootwright.dealing.dealer import memory_of
from lootwright.dealing.memory import Memory
from lootwright.dealing.plan import Plan
from lootwright.odds.budget import Budget
from lootwright.odds.ledger import Ledger, Pages
from lootwright.odds.lenses import Lens
from lootwright.odds.numbers import Numbers
from lootwright.odds.relevance import Survey
from lootwright.tables import Deck

Belief = tuple[tuple[Pages, float], ...]  # each state that a player's dealer may be in, with its chance

_MOST_TRIES = 20_000
_FEWEST_MATCHES, _MOST_MATCHES = 10, 200


class Twins:
    def __init__(self, deck: Deck, tables: list[Plan]) -> None:
        self._dealer = deck.dealer("audit")
        self._memory = memory_of(self._dealer)
        self._chooser = Random(0)
        self._survey = survey_of(tables, self._memory)

    def rolls(self, belief: Belief, call: Call, count: int) -> Iterator[Mapping[str, int]]:
        """The quantity of each item in each."""
        inputs, bounds = dict(call.inputs), list(accumulate(share for _, share in belief))
        for _ in range(count):
            self._load(self._chooser.choices(belief, cum_weights=bounds)[0][0] if belief[1:] else belief[0][0])
            quantities: dict[str, int] = {}
            for name, quantity, _slot in flattened(self._dealer.roll(call.table, **inputs)):
                quantities[name] = quantities.get(name, 0) + quantity
            yield quantities

    def ends(self, belief: Belief, call: Call, items: set[str]) -> dict[Pages, float]:
        """The states after twins that had the same items: a particle filter. Empty if none did."""
        ends: Counter[Pages] = Counter()
        for twin in self.rolls(belief, call, _MOST_TRIES):
            if twin.keys() == items:
                ends[start_of(self._survey)] += 1
                if ends.total() >= (_MOST_MATCHES if len(ends) > 1 or belief[1:] else _FEWEST_MATCHES):
                    break
        return dict(ends)

    def _load(self, pages: Pages) -> None:
        for plan, page in zip(self._survey.stateful, pages, strict=True):
            record = self._memory.record(plan)
            self._memory.refill(record)
            for rule, left in zip(plan.stocked, page.left, strict=True):
                if left < rule.stock:
                    record.add_hits(rule, rule.stock - left)
            record.misses = list(page.misses)
            record.kept = None if page.kept is None else [kept.drop() for kept in page.kept]


def survey_of(tables: list[Plan], memory: Memory) -> Survey:
    """Of tables that one dealer rolls in any order, with any inputs."""
    survey = Survey(tables[0], memory, None)
    for table in tables:
        survey.extend(table)
    survey.stateful = [plan for plan in survey.plans if plan.keeps_state]
    survey.has_fixed_inputs = False  # or a counter would stand still while its entry is switched off
    return survey


def start_of(survey: Survey) -> Pages:
    """The state that its memory is in."""
    return Ledger(survey, Lens(), Numbers(False, Budget(0))).start

"""Every way that a roll can go, as a circuit. It follows docs/rules.md, step for step with the dealer's Roll."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from lootwright.dealing import guards
from lootwright.dealing.guards import NO_GUARD, NOTHING_TAKEN
from lootwright.dealing.plan import Plan
from lootwright.dealing.weighing import value_key
from lootwright.odds import loops
from lootwright.odds.budget import Budget, Inexact
from lootwright.odds.circuit import BLANK, Leaf, Link, Node, Term
from lootwright.odds.giving import Giving
from lootwright.odds.ledger import Ledger, Page, Pages, full_stock
from lootwright.odds.lenses import Lens
from lootwright.odds.numbers import Numbers, Scope
from lootwright.odds.relevance import Relevance, Survey
from lootwright.odds.states import Ends, Site, State, changed, mixed, repeated
from lootwright.odds.turn import Turn

TOO_DEEP = object()  # the key of rolls that were nested too deep to follow
_DEEPEST = 300
_LEVELS_ON_THE_STACK = 32
_MOST_PASSES = 150


class _Deeper(Exception):
    """A roll that is too deep for the stack. Its arguments are that roll, and its depth."""


class Walk:
    """A table is followed once for each state that it can be rolled in, and only as far as the lens needs."""

    def __init__(self, survey: Survey, lens: Lens, fractions: bool, budget: Budget) -> None:
        self.survey = survey
        self.lens = lens
        self.budget = budget
        self.numbers = Numbers(fractions, budget)
        self.relevance = Relevance(survey, lens)
        self.ledger = Ledger(survey, lens, self.numbers)
        self.is_cut = False  # whether any way was too deep to follow
        self.giving = Giving(self)
        self._sites: dict[Hashable, Site] = {}
        self._turns: dict[Hashable, list[tuple[Turn, Any]]] = {}
        self._rolled: dict[Hashable, Ends] = {}
        self._unbounded: dict[Hashable, tuple[int, int, Ends]] = {}  # rolls that did not use up their room
        self._drafts: dict[Hashable, Ends | None] = {}  # this pass's rolls of looping tables; None while open
        self._loops: dict[Hashable, Ends] = {}
        self._opened: list[Hashable] = []  # the open drafts on the stack
        self._has_grown = False
        self._depth = self._first_depth = 0

    def rolls(self, plan: Plan, inputs: Scope, pages: Pages, count: int = 1) -> dict[Pages, Node]:
        """The pages that so many rolls can leave, with the ways to each.

        A table that reaches itself is taken to end in the states that it was last seen to end in, until a pass
        finds no more.
        """
        step = partial(self._from_the_top, plan, self.site(inputs, self.survey.guard, None))
        for _ in range(_MOST_PASSES):
            self._has_grown = False
            ends = repeated(State(pages, NOTHING_TAKEN, None, None), step, self.numbers.fixed(count).every, self.budget)
            if not self._has_grown:
                self._close_loops(ends)
                if not ends:
                    raise Inexact(loops.ENDLESS)
                return changed(ends, lambda end: end.pages)
            self._drafts.clear()
        raise Inexact("a table that reaches itself has no end of states")

    def site(self, inputs: Scope, guard: Any, mark: Any) -> Site:
        key = tuple([value_key(value) for value in inputs.values()]), guard, mark
        return self._sites.get(key) or self._sites.setdefault(key, Site(inputs, guard, mark))

    def table(self, plan: Plan, site: Site, state: State) -> Ends:
        """One roll of a table. It sees only its own share of the state, so that like cases are worked out once."""
        if plan not in self.relevance.plans:
            return {state: BLANK}
        pages, taken, room, log = state
        if pages and (site.guard is None or site.guard.ahead is None):
            pages = self.ledger.seen_from(plan, pages)
        if pages is state.pages and not log and room is None:
            return self._remembered(plan, site, state)
        ends = self._bounded(plan, site, State(pages, taken, room, log and ()))

        def widened(end: State) -> State:
            merged = tuple([new or old for new, old in zip(end.pages, state.pages, strict=True)])
            return State(merged, end.taken, end.room, (log + end.log) if log else end.log)  # type: ignore[operator]

        return ends if pages is state.pages and not log else {widened(end): node for end, node in ends.items()}

    def _from_the_top(self, plan: Plan, site: Site, state: State) -> Ends:
        """However deep the nesting: a deeper roll is done first, and those above it then start again and find it."""
        tasks: list[tuple[Callable[[], Ends], int, list[Hashable]]] = [(partial(self.table, plan, site, state), 0, [])]
        while True:
            roll, depth, opened = tasks.pop()
            for key in opened:
                del self._drafts[key]
            self._depth = self._first_depth = depth
            self._opened = opened = []
            try:
                ends = roll()
            except _Deeper as deeper:
                tasks += [(roll, depth, opened), (deeper.args[0], deeper.args[1], [])]
            else:
                if not tasks:
                    return ends

    def _bounded(self, plan: Plan, site: Site, state: State) -> Ends:
        """A roll that never used up its room is the same with any room that it does not fill."""
        if state.room is None or plan in self.survey.looping:
            return self._remembered(plan, site, state)
        key = plan, site, state.pages, state.taken, state.log
        if key in self._unbounded and self._unbounded[key][1] < state.room:
            room, _, ends = self._unbounded[key]
            return {State(*end[:2], end.room + state.room - room, end.log): node for end, node in ends.items()}  # type: ignore[operator]
        ends = self._remembered(plan, site, state)
        if least := min(end.room for end in ends):  # type: ignore[type-var]
            self._unbounded[key] = state.room, state.room - least, ends
        return ends

    def _remembered(self, plan: Plan, site: Site, state: State) -> Ends:
        if plan is self.lens.watched and not self._depth:  # its hits count, unlike those of its nested rolls
            return self._roll(plan, site, state)
        key = plan, site, state
        ends = self._rolled.get(key)
        if ends is not None:
            return ends
        is_looping = plan in self.survey.looping
        if is_looping and key in self._drafts:
            draft = self._drafts[key]
            return self._loops.setdefault(key, {}) if draft is None else draft
        if is_looping and self._depth >= _DEEPEST:
            self.is_cut = True
            return {state: Leaf(TOO_DEEP, {1: 1}, 1)}
        if self._depth >= self._first_depth + _LEVELS_ON_THE_STACK:
            raise _Deeper(partial(self._remembered, plan, site, state), self._depth)
        if not is_looping:
            ends = self._rolled[key] = self._roll(plan, site, state)
            return ends
        self._drafts[key] = None
        self._opened.append(key)
        ends = self._drafts[key] = self._roll(plan, site, state)
        self._opened.pop()
        if key in self._loops and not ends.keys() <= self._loops[key].keys():
            self._has_grown = True
            self._loops[key] = {end: Link() for end in {**self._loops[key], **ends}}
        return ends

    def _close_loops(self, last: Ends) -> None:
        for key, links in self._loops.items():
            for end, link in links.items() if key in self._drafts else ():
                link.body = (self._drafts[key] or {})[end]  # type: ignore[attr-defined]
                link.mass = 1 if len(links) == 1 else None
        if self._loops:
            roots = [node for ends in (last, *self._drafts.values()) for node in (ends or {}).values()]
            loops.settle(roots, self.numbers.fractions, self.budget)
        self._rolled.update(self._drafts)  # type: ignore[arg-type]
        self._drafts.clear()
        self._loops.clear()

    def _roll(self, plan: Plan, site: Site, state: State) -> Ends:
        self.budget.spend(1)
        record = self.survey.memory.records.get(plan)
        page: Page | None = state.pages[self.ledger.places[plan]] if plan.keeps_state else None
        self._depth += 1
        if record is not None and record.forced is not None:
            ends = self.giving.force(record.forced, site, state)
        elif page is not None and page.kept is not None:
            ends = self.giving.give_again(page.kept, site, state)
        else:
            inner = state._replace(log=()) if plan.once else state
            ends = self._entries(plan, site, inner) if plan.card is None else self.giving.card(plan, site, inner)
            if plan.once or plan.refills_when_empty:
                ends = changed(ends, partial(self._put_away, plan, state.log is not None))
        self._depth -= 1
        return ends

    def _entries(self, plan: Plan, site: Site, state: State) -> Ends:
        room = state.room
        if plan.max_drops and (room is None or plan.max_drops < room):
            state = state._replace(room=plan.max_drops)
        seen = len(state.taken.seen)
        is_plainly_distinct = site.guard is None and self.survey.is_plainly_distinct(plan)
        if guards.adds_distinct(site.guard, plan) and not is_plainly_distinct:
            guard, taken = guards.open_distinct(site.guard or NO_GUARD, state.taken, plan)
            site, state = self.site(site.inputs, guard, site.mark), state._replace(taken=taken)
        key = plan, site, plan is self.lens.watched and self._depth == 1
        if key not in self._turns:
            scopes = self.numbers.scopes(plan, site.inputs) if plan.let else [(site.inputs, 1)]
            self._turns[key] = [
                (Turn(self, plan, site, scope, key[2], is_plainly_distinct), chance) for scope, chance in scopes
            ]
        if plan.let:
            terms: dict[State, list[Term]] = defaultdict(list)
            for turn, chance in self._turns[key]:
                for end, node in turn.ends(state).items():
                    terms[end].append((chance, node, BLANK))
            ends = mixed(terms)
        else:
            ends = self._turns[key][0][0].ends(state)

        def closed(end: State) -> State:
            rest = None if room is None else room - (state.room - end.room)  # type: ignore[operator]
            return State(end.pages, end.taken._replace(seen=end.taken.seen[:seen]), rest, end.log)

        return changed(ends, closed) if plan.max_drops or plan.distinct is not None else ends

    def _put_away(self, plan: Plan, is_logged: bool, end: State) -> State:
        page = end.pages[self.ledger.places[plan]]
        if plan.refills_when_empty and not any(page.left):
            page = Page(full_stock(plan), page.misses, None)
        elif plan.once:
            page = page._replace(kept=end.log)
        return State(self.ledger.written(end.pages, plan, page), end.taken, end.room, end.log if is_logged else None)

"""A dealer's memory as a value that never changes, so that many futures can be held side by side."""

from typing import Any, NamedTuple

from lootwright.dealing import cards
from lootwright.dealing.liveness import Liveness
from lootwright.dealing.memory import Memory
from lootwright.dealing.plan import Plan, Rule
from lootwright.odds.lenses import Lens
from lootwright.odds.numbers import Numbers
from lootwright.odds.relevance import Survey
from lootwright.tables import Drop, Entry
from lootwright.tables.drop import Label, label_of, labelled
from lootwright.tables.graph import components


class Kept(NamedTuple):
    """A drop of a `once` table. The entries that it came through, below that table, have left their `mark`."""

    rule: Any
    quantity: int
    tags: frozenset[str]
    limits: tuple[Any, ...]
    mark: Any
    parts: tuple[tuple[str, tuple["Kept", ...]], ...] | None = None

    def drop(self) -> Drop:
        """As much of it as the dealer's guards look at."""
        parts = None if self.parts is None else {slot: [part.drop() for part in each] for slot, each in self.parts}
        label = Label(self.rule.item, self.rule.entry, self.tags, self.limits, self.rule.serial, parts)
        return labelled(label, self.quantity)


class Page(NamedTuple):
    """The state of one table."""

    left: tuple[int, ...]  # by shelf
    misses: tuple[int, ...]  # by counter
    kept: tuple[Kept, ...] | None


Pages = tuple[Any, ...]  # a Page for each table that keeps state; None for one that is out of reach


class Ledger:
    """Knows where each table's page is, and asks the dealer's own rules what is live, given some pages."""

    def __init__(self, survey: Survey, lens: Lens, numbers: Numbers) -> None:
        self.places = {plan: place for place, plan in enumerate(survey.stateful)}
        self.reached = _reached(survey, self.places) if self.places else {}
        self.start: Pages = tuple(_page(plan, survey.memory, lens, numbers) for plan in survey.stateful)
        self._scratch = Memory()
        self._scratch.is_overridden = survey.memory.is_overridden
        self._loaded: list[Page | None] = [None] * len(self.places)
        for plan, record in survey.memory.records.items():
            if record.overrides or record.forced is not None:
                own = self._scratch.record(plan)
                own.overrides, own.forced = record.overrides, record.forced

    def seen_from(self, plan: Plan, pages: Pages) -> Pages:
        """Only the pages of the tables that it reaches."""
        reached = self.reached[plan]
        if len(reached) == len(pages):
            return pages
        return tuple([page if place in reached else None for place, page in enumerate(pages)])

    def written(self, pages: Pages, plan: Plan, page: Page) -> Pages:
        place = self.places[plan]
        return (*pages[:place], page, *pages[place + 1 :])

    def can_give(self, rule: Rule, site: Any, scope: dict[str, Any], pages: Pages, taken: Any) -> bool:
        """Whether nothing rules out what a switched-on entry gives."""
        self._load(pages)
        return Liveness(self._scratch).entry(rule, site.inputs, scope, site.guard, taken, ())

    def must_fit(self, card: Plan, seat: cards.Seat, pages: Pages, taken: Any) -> None:
        self._load(pages)
        search = Liveness(self._scratch)
        if not search.slots(seat, taken, ()):
            raise cards.clash(card, search.blocked[1] if search.blocked else None, search.refusals or ())

    def _load(self, pages: Pages) -> None:
        for plan, place in self.places.items():
            page = pages[place]
            if page is not None and page is not self._loaded[place]:
                self._loaded[place] = page
                record = self._scratch.record(plan)
                stocked = zip(plan.stocked, page.left, strict=True)
                record.hits = {rule.index: rule.stock - left for rule, left in stocked if left < rule.stock}
                record.spent = page.left.count(0)
                record.misses = list(page.misses)
                record.kept = None if page.kept is None else [kept.drop() for kept in page.kept]


def full_stock(plan: Plan) -> tuple[int, ...]:
    return tuple([rule.stock for rule in plan.stocked])


class _Given:
    """Stands for the rule of a drop that a dealer has already kept."""

    values = ()

    def __init__(self, drop: Drop, plan: Plan) -> None:
        self.plan = plan
        self.item = drop.item if drop.entry is None else drop.entry.item
        self.entry = Entry(self.item, data=drop.data)
        self.name, self.tags, self.serial = drop.name, drop.tags, label_of(drop).serial


def _page(plan: Plan, memory: Memory, lens: Lens, numbers: Numbers) -> Page:
    record = memory.records.get(plan)
    if record is None:
        return Page(full_stock(plan), (0,) * len(plan.counters), None)
    kept = None if record.kept is None else tuple(_kept(drop, plan, lens, numbers) for drop in record.kept)
    return Page(tuple(record.left(rule) for rule in plan.stocked), tuple(record.misses), kept)


def _kept(drop: Drop, plan: Plan, lens: Lens, numbers: Numbers) -> Kept:
    rule = _Given(drop, plan)
    parts = tuple((slot, tuple(_kept(part, plan, lens, numbers) for part in each)) for slot, each in drop.parts.items())
    return Kept(rule, drop.quantity, drop.tags, label_of(drop).limits, lens.mark(rule, {}, numbers), parts or None)


def _reached(survey: Survey, places: dict[Plan, int]) -> dict[Plan, frozenset[int]]:
    reached: dict[Plan, frozenset[int]] = {}
    for group in components(survey.plans, survey.children.__getitem__):
        own = frozenset(places[plan] for plan in group if plan in places)
        below = {reached[child] for plan in group for child in survey.children[plan] if child in reached}
        reached.update(dict.fromkeys(group, own.union(*below)))
    return reached

"""The library's odds, gathered as plain values that a worker process can send back."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from lootwright import limits
from lootwright.designer.comparison import ItemChanges, Pair, item_changes, pair_entries
from lootwright.errors import DeckError, LootwrightError, RollError, UsageError
from lootwright.odds import Estimate, Odds, Route, entry_odds, odds
from lootwright.tables import Deck

_FLOW_ITEMS, _FLOW_DEPTH, _FLOW_NAMED = 200, 6, 7
_ROUTES = 12
_QUICK_STATES = 20_000
_BARS = 40
_CURVE_POINTS = 60


class Question(NamedTuple):
    deck: Deck
    table: str
    inputs: Mapping[str, Any]
    rolls: int = 1
    max_states: int = limits.ODDS_STATES

    @property
    def quick(self) -> "Question":
        """The same, but estimated if exact figures would keep the user waiting."""
        return self._replace(max_states=_QUICK_STATES)

    def odds(self) -> Odds:
        return odds(self.deck, self.table, rolls=self.rolls, inputs=self.inputs, max_states=self.max_states)


class Summary(NamedTuple):
    """Each chance is a float, or an Estimate."""

    items: dict[str, tuple[float, float]]  # chance and mean, likeliest first
    empty: float
    reason: str  # why they are estimated, if they are
    changes_over_time: bool


class Overview(NamedTuple):
    now: Summary
    saved: Summary | None
    entries: list[float]
    saved_entries: list[float]
    items: ItemChanges
    pairs: list[Pair]  # for each entry; none if there is nothing to compare with


class FlowNode(NamedTuple):
    kind: str  # "table", "item", "more" for a table's lesser items together, or "rest" for all lesser routes
    name: str
    depth: int = 0


class Flow(NamedTuple):
    """An item is as wide as its chance, which is split among its routes by their shares."""

    links: dict[tuple[FlowNode, FlowNode], float]
    more: dict[FlowNode, int]
    chances: dict[str, float]
    items_left_out: int


class ItemFigures(NamedTuple):
    chance: float
    mean: float
    routes: list[tuple[str, float]]  # the last may stand for all that are not listed
    why_no_routes: str
    quantities: list[tuple[str, float]]


class Waiting(NamedTuple):
    mean: float
    marks: dict[str, int | None]
    curve: list[tuple[int, float]]
    long_run: float | None


def is_exact(answer: object) -> bool:
    """Whether a larger budget could not improve on it."""
    if isinstance(answer, ItemFigures) and answer.why_no_routes:
        return False
    return all(map(is_exact, answer)) if isinstance(answer, tuple | list) else not isinstance(answer, Estimate)


def overview(
    top: Question,
    saved_top: Question | None,
    own: Question | None,
    saved_own: Question | None,
    last: Overview | None = None,
) -> Overview:
    """A saved deck that cannot be calculated gives nothing to compare with, and is no error.

    `last` is an earlier answer with the same saved questions, whose figures need not be calculated again.
    """
    found = Overview(_summary(top), None, _entry_chances(own), [], ItemChanges({}, set()), [])
    with suppress(LootwrightError):
        if saved_top == top:
            found = found._replace(saved=found.now)
        elif saved_top:
            saved = (last and last.saved) or _summary(saved_top)
            found = found._replace(saved=saved, items=item_changes(saved_top.deck, top.deck, top.table))
        if own and saved_own and saved_own != own:
            pairs = pair_entries(*[it.deck.tables[it.table].entries for it in (saved_own, own)])
            found = found._replace(
                saved_entries=(last and last.saved_entries) or _entry_chances(saved_own), pairs=pairs
            )
    return found


def quick_overview(*questions: Question | None, last: Overview | None = None) -> Overview:
    top, saved_top, own, saved_own = (each and each.quick for each in questions)
    assert top is not None
    return overview(top, saved_top, own, saved_own, last)


def flow(question: Question) -> Flow:
    found, tables = question.odds(), question.deck.tables
    if found.method != "exact":
        raise UsageError("there is no flow chart, since these odds are estimated", "Choose a table further down.")
    every = [name for name in found if not (name in tables and tables[name].slots)]
    items, rest = every[:_FLOW_ITEMS], [FlowNode("table", question.table), FlowNode("rest", "other paths", 1)]
    named = set(items if len(items) <= 2 * _FLOW_NAMED else items[:_FLOW_NAMED])
    links: dict[tuple[FlowNode, FlowNode], float] = defaultdict(float)
    lesser: dict[FlowNode, set[str]] = defaultdict(set)
    for item in items:
        for route, share in _routes(found, item):
            # Told apart by depth, a table that reaches itself makes no circle.
            steps = route.steps[:_FLOW_DEPTH] if route else ()
            nodes = [FlowNode("table", step.table, depth) for depth, step in enumerate(steps)] if route else [*rest]
            nodes.append(FlowNode("item", item) if item in named or not nodes else nodes[-1]._replace(kind="more"))
            lesser[nodes[-1]].add(item)
            for link in pairwise(nodes):
                links[link] += share * found[item].chance
    for start, end in [link for link in links if link[1].kind == "more" and len(lesser[link[1]]) == 1]:
        (item,) = lesser[end]
        links[start, FlowNode("item", item)] += links.pop((start, end))
    more = {node: len(names) for node, names in lesser.items()}
    chances = {item: found[item].chance for item in items}
    return Flow({link: width for link, width in links.items() if width}, more, chances, len(every) - len(items))


def item_figures(question: Question, item: str) -> ItemFigures:
    found = question.odds()
    amount, routes, why = found[item], [], found.reason
    try:
        routes = [] if why else [(str(route or "all other paths"), share) for route, share in _routes(found, item)]
    except UsageError:
        why = "there are too many"
    return ItemFigures(amount.chance, amount.mean, routes, why, _bars(amount.distribution))


def waiting(question: Question, item: str) -> Waiting:
    found = question._replace(rolls=1).odds()
    wait = found.until(item)
    last = max(wait.p99 or 2 * (wait.p90 or wait.median or 50), 4)
    rolls = sorted({round(last * point / _CURVE_POINTS) for point in range(_CURVE_POINTS + 1)})
    marks = {"half": wait.median, "90%": wait.p90, "99%": wait.p99}
    long_run = found.long_run(item) if found.changes_over_time else None
    return Waiting(wait.mean, marks, [(count, wait.chance_by(count)) for count in rolls], long_run)


def curve(question: Question, item: str, name: str, low: float, high: float) -> list[tuple[float, float, float]]:
    """The item's chance and mean over a range of one input; at whole numbers, unless the range is small."""
    values = [round(low + (high - low) * point / _CURVE_POINTS, 9) for point in range(_CURVE_POINTS + 1)]
    if high - low > 1 and low == int(low):
        values = sorted({round(value) for value in values})
    points = []
    for value in values:
        with suppress(RollError, DeckError):  # such as a division by zero, at one end of the range
            amount = question._replace(inputs={**question.inputs, name: value}).odds()[item]
            points.append((value, amount.chance, amount.mean))
            if amount.method != "exact":  # or every point would spend its whole budget, only to be estimated
                question = question.quick
    return points


def _routes(found: Odds, item: str) -> list[tuple[Route | None, float]]:
    """The largest, each with its share; then None, with the share of all the others."""
    routes = found.paths(item, _ROUTES + 1)
    listed: list[tuple[Route | None, float]] = [(route, route.share) for route in routes[:_ROUTES]]
    if routes[_ROUTES:]:
        listed.append((None, max(routes[-1].share, 1 - sum(share for _, share in listed))))
    return listed


def _summary(question: Question) -> Summary:
    found = question.odds()
    items = {name: (amount.chance, amount.mean) for name, amount in found.items()}
    return Summary(items, found.empty, found.reason, found.changes_over_time)


def _entry_chances(question: Question | None) -> list[float]:
    if question is None:
        return []
    amounts = entry_odds(question.deck, question.table, question.inputs, max_states=question.max_states)
    return [amount.chance for amount in amounts]


def _bars(distribution: dict[int, float]) -> list[tuple[str, float]]:
    """Many quantities are put in ranges of one width. A tail too thin to see is left off."""
    some = {quantity: chance for quantity, chance in distribution.items() if quantity}
    least = max(some.values(), default=0) / 10_000
    seen = [quantity for quantity, chance in some.items() if chance > least]
    if len(seen) <= _BARS:
        return [(str(quantity), some[quantity]) for quantity in seen]
    low, high = min(seen), max(seen)
    width = (high - low) // _BARS + 1
    bars = dict.fromkeys(range(low, high + 1, width), 0.0)
    for quantity, chance in some.items():
        if (start := quantity - (quantity - low) % width) in bars:
            bars[start] += chance
    return [(f"{start}–{start + width - 1}", chance) for start, chance in bars.items()]

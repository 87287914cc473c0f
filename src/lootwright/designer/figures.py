"""The library's odds, gathered as plain values that a worker process can send back."""

from collections import defaultdict
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from lootwright.designer.comparison import ItemChanges, Pair, item_changes, pair_entries
from lootwright.designer.question import Question, name_of
from lootwright.errors import LootwrightError, UsageError
from lootwright.odds import Odds, Route, entry_odds
from lootwright.purse import one_purse

_FLOW_ITEMS, _FLOW_DEPTH, _FLOW_NAMED = 200, 6, 7
_ROUTES = 12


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
            found = found._replace(saved=saved, items=item_changes(saved_top.deck, top.deck, *top.mix))
        if own and saved_own and saved_own != own:
            pairs = pair_entries(*[it.deck.tables[name_of(it.top)].entries for it in (saved_own, own)])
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
    items, rest = every[:_FLOW_ITEMS], [FlowNode("table", found.table), FlowNode("rest", "other paths", 1)]
    named = set(items if len(items) <= 2 * _FLOW_NAMED else items[:_FLOW_NAMED])
    links: dict[tuple[FlowNode, FlowNode], float] = defaultdict(float)
    lesser: dict[FlowNode, set[str]] = defaultdict(set)
    with one_purse(question.max_states):
        routes = {item: largest_routes(found, item) for item in items}
    for item in items:
        for route, share in routes[item]:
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


def long_runs(question: Question) -> list[tuple[str, float]]:
    return list(question.odds().long_runs().items())


def largest_routes(found: Odds, item: str) -> list[tuple[Route | None, float]]:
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
    amounts = entry_odds(question.deck, name_of(question.top), question.inputs, max_states=question.max_states)
    return [amount.chance for amount in amounts]

"""Lays sets of results out on one die, and checks that Foundry can follow the links between tables."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from lootwright import limits
from lootwright.formats.die_tables import laid_out
from lootwright.formats.drafts import as_whole_numbers
from lootwright.formats.foundry.fitting import Blame, Number
from lootwright.tables.graph import components, is_cycle

DEEPEST = 6  # tables inside each other; RollTable.roll throws at the next


@dataclass(eq=False)
class Result:
    """`target` is the table that it links to."""

    fields: dict[str, Any]
    blame: Blame
    target: str | None = None


Outcomes = list[tuple[Number, list[Result]]]  # each with its weight


class Draft(NamedTuple):
    """A RollTable, and the links that each of its totals follows."""

    document: dict[str, Any]
    links: Sequence[Sequence[Result]]


def on_one_die(outcomes: Outcomes, blame: Blame) -> tuple[str, list[tuple[Result, int, int]]]:
    """The formula, and each result's range. A result that neighbours share gets one range over them all."""
    if (widths := as_whole_numbers([weight for weight, _ in outcomes], limits.SIDES)) is None:
        raise blame.misfit(f"exact odds would take a die of more than {limits.SIDES:,} sides", "Round the numbers.")
    ranges: list[tuple[Result, int, int]] = []
    before: dict[tuple[Result, int], int] = {}
    for (_, results), (low, high) in zip(outcomes, laid_out(widths), strict=True):
        copies, current = Counter[Result](), {}
        for result in results:
            copies[result] += 1
            index = current[result, copies[result]] = before.get((result, copies[result]), len(ranges))
            ranges[index : index + 1] = [(result, ranges[index][1] if index < len(ranges) else low, high)]
        before = current
    return f"1d{sum(widths)}", ranges


def check_links(drafts: Mapping[str, Draft], checked: Container[str]) -> None:
    """Foundry marks results as drawn only after a whole draw, and in a nested table only those that are not links."""

    def children(name: str) -> list[str]:
        return [link.target for links in drafts[name].links for link in links if link.target]

    depths: dict[str, float] = {}
    drained: dict[str, Counter[str]] = {}  # how often one draw can reach each table that has no replacement

    def drained_by(links: Sequence[Result]) -> Counter[str]:
        return sum((drained.get(link.target or "", Counter()) for link in links), Counter[str]())

    for group in components(drafts, children):
        depths |= dict.fromkeys(group, float("inf") if is_cycle(group, children) else 0)
        for name in group:
            depths[name] = max(depths[name], 1 + max((depths[child] for child in children(name)), default=0))
            drained[name] = reduce(or_, map(drained_by, drafts[name].links), Counter[str]())
            for links in drafts[name].links if name in checked else ():
                times = drained_by(links)
                for link in links:
                    if depths[link.target or ""] >= DEEPEST:
                        why = f"Foundry stops at tables that are {DEEPEST} deep, and this may go deeper"
                        raise link.blame.misfit(why, "Merge some of the tables under it.")
                    for each in drained_by([link]):
                        if times[each] > 1:
                            raise link.blame.misfit(f'one draw may reach the stock of "{each}" twice')
                        if children(each):
                            raise link.blame.misfit(f'"{each}" has stock of a table, which is kept only at the top')
            if not drafts[name].document["replacement"]:
                drained[name][name] += 1

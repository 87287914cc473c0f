"""The chance that a circuit gives just these drops, in any order: the inside algorithm, over multisets."""

from collections import Counter
from collections.abc import Callable, Generator, Hashable, Iterator
from math import comb, inf
from typing import Any, NamedTuple

from lootwright.odds.budget import Budget
from lootwright.odds.circuit.distributions import Distributions, Shares
from lootwright.odds.circuit.nodes import BLANK, Leaf, Mix, Node, Repeat, Term, groups_under, is_loop
from lootwright.tables.graph import components, reachable

Hit = tuple[int, int]  # an item's number, and which of the distributions of its quantity the entry has
EntryHits = tuple[Hit, ...]  # sorted
Work = Generator[
    tuple[Node, EntryHits], float, float
]  # it yields what it needs, since circuits are deeper than the stack

_TINY = 5e-324  # a chance above 0 stays so
_WIDE = 8  # terms, above which a node's are indexed by item


class Stack(NamedTuple):
    """All that a roll had of one item, in so many logged `rows`."""

    item: int
    quantity: int
    rows: int


class _Span(NamedTuple):
    items: int  # a bit for each that a node can give
    fewest: int  # drops
    most: float


class Likelihood:
    """A leaf's key is its item's number.

    Without `has_quantities` a row is one drop or one unit; or, unless the log `has_repeats`, all of an item's.
    """

    def __init__(self, budget: Budget, has_quantities: bool, has_repeats: bool) -> None:
        self._budget = budget
        self._has_quantities, self.has_repeats = has_quantities, has_repeats
        self._spans: dict[Node, _Span] = {BLANK: _Span(0, 0, 0)}
        self._hits: dict[Node, Hit] = {}  # of each leaf
        self._variants: dict[int, dict[Hashable, int]] = {}  # by item
        self._leaves: dict[Hit, Leaf] = {}
        self._indexes: dict[Node, tuple[dict[Any, list[Term]], list[tuple[int, Term]]]] = {}
        self._sums: dict[Hashable, tuple[Distributions, set[Node]]] = {}
        self._ways: dict[Hashable, list[tuple[EntryHits, float]]] = {}
        self._skips: dict[Node, tuple[int, Node, float]] = {}
        self._picks: dict[Node, tuple[list[Node], set[Any]]] = {}
        self._totals: dict[EntryHits, Shares] = {}
        self._chances: dict[EntryHits, dict[Node, float]] = {}

    def read(self, roots: list[Node]) -> None:
        """Take in circuits, before they are asked about."""
        for group in groups_under(roots, self._spans):
            if len(group) > 1:
                self._spans.update(dict.fromkeys(group, _Span(0, 0, inf)))
                items = 0
                for node in group:
                    items |= self._measure(node).items
                self._spans.update(dict.fromkeys(group, _Span(items, 0, inf)))
            else:
                self._spans[group[0]] = self._measure(group[0])
                self._note_skip(group[0])

    def readings(self, root: Node, stacks: tuple[Stack, ...]) -> Iterator[list[tuple[EntryHits, float]]]:
        """The hits that the stacks may have come from, each with the chance that they add up to those quantities.

        First come those with a hit for each row, and then all of them.
        """
        for is_literal in (True, False):
            found: list[tuple[EntryHits, float]] = [((), 1.0)]
            room = self._span(root).most - len(stacks)
            for stack in stacks:
                room += 1
                ways = self.ways(root, stack, is_literal)
                found = [(a + b, p * q or _TINY) for a, p in found for b, q in ways if len(a) + len(b) <= room]
                if len(found) > _WIDE:
                    self._budget.spend(len(found))
            yield found

    def ways(self, root: Node, stack: Stack, is_literal: bool = False) -> list[tuple[EntryHits, float]]:
        """The same for one stack. A log may join the drops of an item, but does not split one."""
        key = root, stack, is_literal
        if key in self._ways:
            return self._ways[key]
        item, quantity, rows = stack
        span, found = self._span(root), []
        choices: Any = ()
        if span.items >> item & 1:
            if len(self._variants[item]) > 1 or (span.most > _WIDE and not is_literal):
                choices = filter(None, self._sum(root, item, self._as_hits, _joined))
            else:
                choices = [((item, 0),) * count for count in ([rows] if is_literal else range(1, int(span.most) + 1))]
        for hits in [hits for hits in choices if len(hits) == rows or not is_literal]:
            if not self._has_quantities and (len(hits) == rows or not self.has_repeats):
                found.append((hits, 1.0))
            elif (len(hits) >= rows or not self._has_quantities) and (chance := self._total(hits).get(quantity)):
                found.append((hits, chance))
        self._ways[key] = found
        return found

    def likeness(self, root: Node, stack: Stack) -> Hashable:
        """Equal for stacks that can take each other's place in a possible roll: the same single picks give them."""
        if root not in self._picks:

            def below(node: Any) -> list[Node]:
                terms = [] if self._span(node).most <= 1 else node.terms if type(node) is Mix else [(1, node.body)]
                return [child for term in terms for child in term[1:]]

            picks = [node for node in reachable([root], below) if self._span(node).most == 1]
            lone = {node.key for node in picks if type(node) is Leaf}
            self._picks[root] = [node for node in picks if type(node) is not Leaf], lone
        picks, lone = self._picks[root]
        if stack.item in lone or not self.ways(root, stack, True) or len(self._variants[stack.item]) > 1:
            return stack
        return stack.rows, frozenset([node for node in picks if self._spans[node].items >> stack.item & 1])

    def quantities(self, root: Node, item: int) -> Shares:
        """The distribution of an item's total quantity."""
        return self._sum(root, item, _as_amounts, None) if self._span(root).items >> item & 1 else {0: 1.0}

    def chance(self, node: Node, hits: EntryHits) -> float:
        """Given that the node happens."""
        waiting: list[tuple[Work, dict[Node, float], Node]] = []
        value: Any
        while True:
            if type(node) is Leaf:
                value = float(len(hits) == 1 and hits[0] == self._hits[node])
            elif not (span := self._spans[node]).fewest <= len(hits) <= span.most:
                value = 0.0
            elif (value := (known := self._chances.setdefault(hits, {})).get(node)) is None:
                self._budget.spend(1)
                waiting.append((self._work(node, hits, known), known, node))
            while waiting:
                try:
                    node, hits = waiting[-1][0].send(value)
                    break
                except StopIteration as result:
                    _, known, done = waiting.pop()
                    value = known[done] = result.value
            else:
                return float(value)

    def forget(self) -> None:
        """After work that was cut short, which may have left a loop's guess."""
        self._chances.clear()

    def _work(self, node: Any, hits: EntryHits, known: dict[Node, float]) -> Work:
        if type(node) is Mix:
            return self._mix(node, hits)
        return self._repeat(node, hits) if type(node) is Repeat else self._link(node, hits, known)

    def _mix(self, node: Mix, hits: EntryHits) -> Work:
        wanted, scale = sum({1 << item for item, _ in hits}), 1.0
        inner: Node = node
        while (skip := self._skips.get(inner)) and not skip[0] & wanted:
            inner, scale = skip[1], scale * skip[2]
        if inner is not node:
            return scale and scale * (yield inner, hits)
        total: float = 0.0 if hits else node.rest
        terms = self._terms(node, hits[0][0]) if hits else node.terms
        self._budget.spend(len(terms) // 2)
        for chance, first, second in terms:
            for left, right in self._splits(first, second, hits) if second is not BLANK else [(hits, ())]:
                if (after := 1.0 if second is BLANK else (yield second, right)) and (before := (yield first, left)):
                    total += chance * before * after or _TINY
        return total

    def _repeat(self, node: Repeat, hits: EntryHits) -> Work:
        """Each round takes the body that gave the first hit that is left. The bodies that are not taken are empty."""
        span = self._span(node.body)
        empty = 0.0 if span.fewest else (yield node.body, ())
        total, rests = 0.0, {hits: 1.0}
        for taken in range(max(node.counts) + 1):
            if ways := rests.pop((), 0.0):
                counts = [(count, share) for count, share in node.counts.items() if count >= taken]
                total += sum([ways * share * comb(count, taken) * empty ** (count - taken) for count, share in counts])
            shorter: dict[EntryHits, float] = {}
            for rest, ways in rests.items():
                first = rest[0]
                for others, left in self._subsets(rest[1:], span.fewest - 1, span.most - 1):
                    if chance := (yield node.body, (first, *others)):
                        share = (taken + 1) * (1 + others.count(first)) / rest.count(first)
                        shorter[left] = shorter.get(left, 0.0) + (ways * chance * share or _TINY)
            if not (rests := shorter):
                break
        return total

    def _link(self, node: Any, hits: EntryHits, known: dict[Node, float]) -> Work:
        """A loop can come back to itself with no drop in between, so its chance rises from 0 to a fixed point."""
        if not is_loop(node):
            return (yield node.body, hits)
        guess = known[node] = 0.0
        settled = len(known)
        while (value := (yield node.body, hits)) > guess * (1 + 1e-12):
            while len(known) > settled:
                known.popitem()
            guess = known[node] = value
        return value

    def _splits(self, first: Node, second: Node, hits: EntryHits) -> Iterator[tuple[EntryHits, EntryHits]]:
        a, b = self._span(first), self._span(second)
        if type(second) is Leaf:  # as most are
            if (hit := self._hits[second]) in hits:
                place = hits.index(hit)
                yield hits[:place] + hits[place + 1 :], (hit,)
            return
        self._budget.spend(1)
        groups: tuple[list[Hit], ...] = [], [], [], []  # that neither can give, only the first, only the second, both
        for hit in hits:
            groups[(a.items >> hit[0] & 1) + 2 * (b.items >> hit[0] & 1)].append(hit)
        neither, lefts, rights, shared = groups
        fewest, most = max(b.fewest, len(hits) - a.most), min(b.most, len(hits) - a.fewest)
        for right, left in () if neither else self._subsets(tuple(shared), fewest - len(rights), most - len(rights)):
            yield tuple(sorted([*lefts, *left])), tuple(sorted([*rights, *right]))

    def _subsets(self, hits: EntryHits, fewest: float, most: float) -> list[tuple[EntryHits, EntryHits]]:
        """Each that has a size in this range, with the hits that it leaves."""
        if not most or not hits:
            return [((), hits)] if fewest <= 0 <= most else []
        found: list[tuple[EntryHits, EntryHits]] = [((), ())]
        for hit, count in Counter(hits).items():
            found = [
                (inside + (hit,) * taken, outside + (hit,) * (count - taken))
                for inside, outside in found
                for taken in range(count + 1)
                if len(inside) + taken <= most and len(outside) + count - taken <= len(hits) - fewest
            ]
            self._budget.spend(len(found) // 4)
        return found

    def _terms(self, node: Mix, item: int) -> list[Term]:
        """Those that can give the item."""
        if node not in self._indexes:
            leaves: dict[Any, list[Term]] = {}
            others = []
            for term in node.terms:
                if type(term[1]) is Leaf and term[2] is BLANK:
                    leaves.setdefault(term[1].key, []).append(term)
                else:
                    others.append((self._span(term[1]).items | self._span(term[2]).items, term))
            self._indexes[node] = leaves, others
        leaves, others = self._indexes[node]
        if len(others) > _WIDE and (item,) in leaves:
            return leaves[item,]
        bit = 1 << item
        found = leaves.get(item, []) + [term for items, term in others if items & bit]
        return leaves.setdefault((item,), found) if len(others) > _WIDE else found

    def _sum(self, root: Node, item: int, read: Callable[[Leaf], Any], add: Any) -> Shares:
        """The odds' own sums, over only those nodes that are new and can give the item."""
        if (item, add) not in self._sums:
            sums = Distributions(
                lambda leaf: read(leaf) if leaf.key == item else {0: 1}, self._budget, *[add] * bool(add)
            )
            self._sums[item, add] = sums, set()
        sums, done = self._sums[item, add]
        telling: dict[Node, list[Term]] = {}

        def below(node: Any) -> list[Node]:
            terms = telling[node] = self._terms(node, item) if type(node) is Mix else [(1, node.body, BLANK)]
            children = [child for term in terms for child in term[1:] if type(child) is not Leaf and child not in done]
            return [child for child in children if self._spans[child].items >> item & 1]

        if type(root) is not Leaf and root not in done:
            groups = components([root], below)
            sums.work_out([sorted(group, key=lambda node: node.rank) for group in groups], telling)
            done.update(telling)
        return sums.value(root)

    def _as_hits(self, leaf: Leaf) -> dict[EntryHits, float]:
        return {(self._hits[leaf],): 1}

    def _total(self, hits: EntryHits) -> Shares:
        if len(hits) == 1:
            return self._leaves[hits[0]].amounts
        if hits not in self._totals:
            half = len(hits) // 2
            halves = [Leaf(None, self._total(part), 0) for part in (hits[:half], hits[half:])]
            self._totals[hits] = Distributions(_as_amounts, self._budget).of(Mix([(1, halves[0], halves[1])]))
        return self._totals[hits]

    def _span(self, node: Any) -> _Span:
        if type(node) is not Leaf:
            return self._spans[node]
        item: Any = node.key
        if node not in self._hits:
            variants = self._variants.setdefault(item, {})
            amounts = tuple(node.amounts.items()) if len(node.amounts) <= 100 else id(node.amounts)
            hit = self._hits[node] = item, variants.setdefault(amounts, len(variants))
            self._leaves[hit] = node
        return _Span(1 << item, 1, 1)

    def _note_skip(self, node: Any) -> None:
        """A table of many chances is a long chain. A link of it whose own items did not drop is only a factor."""
        if type(node) is Mix and not node.rest and len({term[1] for term in node.terms}) == 1:
            items, none = 0, 0.0
            for chance, _, second in node.terms:
                items, none = items | self._span(second).items, none + chance * self.chance(second, ())
            self._skips[node] = items, node.terms[0][1], none

    def _measure(self, node: Any) -> _Span:
        if type(node) is not Mix:
            body, counts = self._span(node.body), node.counts if type(node) is Repeat else [1]
            return _Span(body.items, body.fewest * min(counts), body.most * max(counts))
        items, sizes = 0, [(0, 0.0)] * bool(node.rest or not node.terms)
        for _, first, second in node.terms:
            a, b = self._span(first), self._span(second)
            items |= a.items | b.items
            sizes.append((a.fewest + b.fewest, a.most + b.most))
        return _Span(items, min(sizes)[0], max([most for _, most in sizes]))


def _as_amounts(leaf: Leaf) -> Shares:
    return leaf.amounts


def _joined(first: Any, second: Any) -> Any:
    """Distributions stand for no hits by 0."""
    return tuple(sorted(first + second)) if first and second else first or second

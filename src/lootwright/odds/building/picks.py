"""The picks of one roll of one table."""

from collections import defaultdict
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from lootwright.dealing.program.table import CompiledEntry
from lootwright.odds.budget import Growth
from lootwright.odds.building.states import Ends, State, mixed
from lootwright.odds.building.unique_sets import Option, all_picks
from lootwright.odds.circuit.nodes import BLANK, Node, Number, Term, mix, repeat

if TYPE_CHECKING:
    from lootwright.odds.building.table_roll import Misses, TableRoll

# A state, and what only this roll of this table needs to know:
#   counted  a bit for each counter and cooldown whose entry was hit
#   used     a bit for each unique entry that was picked
#   wasted   the cost and weight of each of those that keeps its weight
Hand = tuple[State, int, int, tuple[tuple[int, Number], ...]]
Moves = dict[tuple[int, Hand], tuple[Number, Node]]  # by what a pick costs and leads to, its chance and drops

_FEW_HANDS = 200  # more are kept in arrays
_FEW_UNIQUE = 12  # their sets are soon listed
_MOVES_REMEMBERED = 1_000


class Picks:
    def __init__(self, roll: "TableRoll", misses: "Misses") -> None:
        self._roll = roll
        self._misses = misses
        self._budget = roll.builder.budget
        costs = [entry.cost for entry in roll.weighted]
        self._cheapest, self._dearest = min(costs), max(costs)
        self._known: dict[Hashable, Moves] = {}
        self._hits: dict[CompiledEntry, Ends] = {}  # in `_hit_state`
        self._hit_state: State | None = None
        self._done: dict[Any, list[Term]] = defaultdict(list)
        self._levels: dict[int, dict[Hand, list[Term]]] = defaultdict(lambda: defaultdict(list))  # by the picks left

    def play(self, hands: dict[Any, Node], counts: dict[int, Number]) -> dict[Any, Node]:
        """From and to a state, `counted`, and the picks that `always` entries used."""
        for (state, counted, spent), before in hands.items():
            hand: Hand = (state, counted, 0, ())
            lefts: dict[int, Number] = {}
            for count, chance in counts.items():
                lefts[max(0, count - spent)] = lefts.get(max(0, count - spent), 0) + chance
            if urn := self._roll.urn(state, max(counts)):
                for end, drawn in urn.picks(self._misses, state, lefts).items():
                    self._done[end, counted, 0].append((1, before, drawn))
                continue
            node = self._walked(state, lefts) or self._repeated(hand, lefts)
            if node is not None:
                self._done[state, counted, 0].append((1, before, node))
                continue
            self._foresee(state, max(lefts))
            for left, chance in lefts.items():
                self._levels[left][hand].append((chance, before, BLANK))
        growth = Growth(self._budget) if self._levels else None
        while (
            growth and self._levels
        ):  # the most picks first, so that all the ways to a hand are in before it is played
            left = max(self._levels)
            growth.enter(len(self._levels[left]), left // self._cheapest if self._cheapest == self._dearest else 1)
            self._play_level(left, self._levels.pop(left), growth)
        return mixed(self._done)

    def _foresee(self, state: State, picks: int) -> None:
        """Give up at once if the sets of unique entries are too many. It counts only steps that are sure to come."""
        roll, most = self._roll, picks - self._cheapest
        if len(roll.unique) < _FEW_UNIQUE or state.room is not None or most < self._cheapest:
            return
        kinds: dict[Hashable, list[int]] = defaultdict(list)
        for entry in roll.weighted:
            if entry in roll.unique and roll.stays_live(entry):
                kinds[roll.twins.get(entry, entry)].append(entry.cost)
        steps_in_a_hand = 1 + len(roll.weighted) // 8
        sets = {0: (1, 0)}  # by their cost: how many leave room for another pick, and the moves that lead to them
        for costs in kinds.values():
            for cost, (count, moves) in list(sets.items()):
                for total in range(cost + costs[0], min(most, cost + sum(costs)) + 1, costs[0]):
                    old_count, old_moves = sets.get(total, (0, 0))
                    sets[total] = old_count + count, old_moves + moves + count
            self._budget.foresee(
                sum([count * steps_in_a_hand + moves for count, moves in sets.values()]) - steps_in_a_hand
            )

    def _play_level(self, left: int, level: dict[Hand, list[Term]], growth: Growth) -> None:
        for hand, terms in level.items():
            growth.step()
            before = mix(terms)
            moves = self._moves(hand, left)
            self._budget.spend(1 + len(moves))
            if len(moves) <= 1 and (node := self._repeated(hand, {left: 1})) is not None:
                self._done[hand[0], hand[1], 0].append((1, before, node))
                continue
            for (cost, after), (chance, node) in moves.items():
                if left - cost < self._cheapest:
                    self._done[after[0], after[1], 0].append((chance, before, node))
                else:
                    self._levels[left - cost][after].append((chance, before, node))

    def _repeated(self, hand: Hand, lefts: dict[int, Number]) -> Node | None:
        """All the picks that are left, if none of them changes the hand."""
        most = max(lefts)
        moves = self._moves(hand, most)
        if not moves:  # there are none, too, while no way out of a loop has yet been found
            return None if hand[0].room != 0 and self._options(hand, most) else BLANK
        (cost, after), (chance, node) = next(iter(moves.items()))
        if len(moves) > 1 or after != hand:
            return None
        times: dict[int, Number] = {}
        for left, share in lefts.items():
            times[left // cost] = times.get(left // cost, 0) + share
        return repeat(mix([(chance, node, BLANK)]), times)

    def _walked(self, state: State, lefts: dict[int, Number]) -> Node | None:
        """All the picks, if they come to many hands but change no state."""
        roll, most, builder = self._roll, max(lefts), self._roll.builder
        choices = len(roll.unique) + (self._cheapest < self._dearest)
        if not choices or most < 2 * self._cheapest or min(2**choices, choices**2 * most) * most <= _FEW_HANDS:
            return None
        if builder.numbers.fractions or not builder.observable.takes_walks or roll.table.skips_repeats:
            return None
        if roll.table in builder.graph.looping or state.room is not None or any(map(roll.noted, roll.weighted)):
            return None
        options = []
        for entry, weight, twins in self._options((state, 0, 0, ()), most):
            ends = self._hit(entry, state)
            if ends.keys() != {state}:
                return None
            is_unique = entry in roll.unique
            options.append(Option(entry.cost, weight if is_unique else weight * twins, twins * is_unique, ends[state]))
        return all_picks(options, lefts, self._budget) if options else None

    def _moves(self, hand: Hand, left: int) -> Moves:
        """What one pick can cost and lead to. After the last, what was used no longer matters."""
        if hand[0].room == 0 or left < self._cheapest:
            return {}
        is_last = left < 2 * self._cheapest
        key = hand, min(left, self._dearest), is_last
        moves = self._known.get(key)
        if moves is None:
            if len(self._known) > _MOVES_REMEMBERED:
                self._known.clear()
            moves = self._known[key] = {
                move: terms[0][:2] if len(terms) == 1 else (1, mix(terms))
                for move, terms in self._terms(hand, left, is_last).items()
            }
        return moves

    def _terms(self, hand: Hand, left: int, is_last: bool) -> dict[Any, list[Term]]:
        state, counted, used, wasted = hand
        options = self._options(hand, left)
        wastes = [(cost, weight) for cost, weight in wasted if cost <= left]
        total = sum([weight * twins for _, weight, twins in options]) + sum([weight for _, weight in wastes])
        terms: dict[Any, list[Term]] = defaultdict(list)
        for entry, weight, twins in options:
            now_used, now_wasted = (0, ()) if is_last else (used, wasted)
            if not is_last and entry in self._roll.unique:
                now_used = used | bit(entry.index)
                now_wasted = tuple(sorted((*wasted, (entry.cost, weight)))) if entry.owner.skips_repeats else ()
            for end, node in self._hit(entry, state).items():
                after = end, counted | self._roll.noted(entry), now_used, now_wasted
                terms[entry.cost, after].append((weight * twins / total, node, BLANK))
        for cost, weight in wastes:
            terms[cost, hand].append((weight / total, BLANK, BLANK))
        self._budget.spend(len(self._roll.weighted) // 6 + max(0, len(options) - len(terms)))
        return terms

    def _options(self, hand: Hand, left: int) -> list[list[Any]]:
        """Each live entry with its weight, and for how many twins it stands. So twins share their states."""
        roll, (state, counted, used, _) = self._roll, hand
        twins, dead_ends = roll.twins, roll.builder.dead_ends
        options: dict[Hashable, list[Any]] = {}
        for entry in roll.weighted:
            if entry.cost <= left and not (used and used >> entry.index & 1):
                weight = roll.live_rate(entry, self._misses, state, True)
                if weight is not None and entry in dead_ends:
                    options.setdefault(None, [entry, 0, 1])[1] += weight
                elif weight is not None:
                    key: Hashable = entry
                    if entry in twins:
                        key = twins[entry], roll.left(entry, state), bool(counted and counted & roll.noted(entry))
                    options.setdefault(key, [entry, weight, 0])[2] += 1
        return list(options.values())

    def _hit(self, entry: CompiledEntry, state: State) -> Ends:
        if state is not self._hit_state:
            self._hit_state, self._hits = state, {}
        ends = self._hits.get(entry)
        if ends is None:
            ends = self._hits[entry] = self._roll.hit(entry, self._misses, state)
        return ends


def bit(place: int) -> int:
    return 0 if place < 0 else 1 << place

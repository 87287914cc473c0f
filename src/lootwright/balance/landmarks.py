"""The values of each input at which a deck's formulas change their course."""

from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice, pairwise, product
from math import ceil
from typing import NamedTuple

from lootwright.errors import FormulaError
from lootwright.formulas import Formula, arithmetic, dates, nodes
from lootwright.formulas.changes import TESTS, Changes, Meeting, wholes_near
from lootwright.formulas.values import Number, Value
from lootwright.portable import FrozenDict
from lootwright.sampling import Stream
from lootwright.tables import Deck
from lootwright.tables.graph import reachable

_RATES = ("weight", "chance", "quantity", "picks")  # at 0 or less, nothing drops
_LADDER = sorted([0, *[sign * 4**power for power in range(16) for sign in (-1, 1)]])
_IS_AMONG = partial(arithmetic.compare, ("in",))
_HANDINGS = 3  # how many times a `let` or a `with` may hand an input on
_HANDED_TURNS = 64  # and the last
_MOST_MAPS = 128  # for one formula
_MOST_KEYS = 1_000
Scope = tuple[tuple[str, Value], ...]


class Landmarks(NamedTuple):
    """Of a number, or a date in days: the `turns` of the formulas that read it. Of text: the `words` that it is
    compared with. Of a map: for each formula, `maps` on either side of its turns.
    """

    turns: list[Number]
    words: list[str]
    maps: dict[Formula, list[FrozenDict]]


@lru_cache(maxsize=4)
def inputs_read(deck: Deck, *tables: str) -> dict[str, Landmarks]:
    """The inputs that the tables can read, in the deck's order."""
    found: dict[str, Landmarks] = defaultdict(lambda: Landmarks([], [], {}))
    handed: dict[tuple[str, Formula, Scope], None] = {}
    for name in reachable([it for it in tables if it in deck.tables], deck.children):
        table, values = deck.tables[name], {**deck.inputs, "misses": 0, "left": 1}
        for let, formula in table.let.items():
            with suppress(FormulaError):
                values[let] = formula.evaluate(values, Stream(0))
        for path, formula in table.all_formulas():
            scope = tuple((it, values[it]) for it in sorted(formula.names) if it in values)
            if scope and (path[0] == "let" or "with" in path[:-1]):
                handed[str(path[-1]), formula, scope] = None
            for read, _ in scope:
                turns, words, maps = _landmarks(formula, read, scope, path[0])
                found[read].turns.extend(turns)
                found[read].words.extend(words)
                found[read].maps.update(maps)
    for target, formula, scope in list(handed) * _HANDINGS:
        turns = sorted(set(found[target].turns))
        turns = turns[:_HANDED_TURNS] + turns[_HANDED_TURNS:][-1:]
        test = nodes.Apply(0, _IS_AMONG, formula.root, nodes.Constant(0, tuple(turns)))
        numbers = [read for read, value in scope if _is_number(value) and read != target]
        for read in numbers if turns and not formula.is_random else ():
            for meeting in Changes(test, read, dict(scope), most_steps=0).meetings:
                found[read].turns.extend(_solutions(meeting, read, scope, False) if meeting.one is formula.root else ())
        for read in [read for read, value in scope if isinstance(value, FrozenDict) and read != target]:
            found[read].maps.update(found[target].maps)
            if turns:
                found[read].maps[formula] = _maps(test, read, dict(scope))
    used = {name: found[name] for name in deck.inputs if name in found}
    return {
        name: Landmarks([*dict.fromkeys(it.turns)], [*dict.fromkeys(it.words)], it.maps) for name, it in used.items()
    }


@lru_cache(maxsize=2**14)
def _landmarks(formula: Formula, name: str, scope: Scope, key: object) -> Landmarks:
    """A turn is where a comparison flips, a min or max changes sides, a list ends, or a rate leaves zero."""
    root = nodes.Apply(0, arithmetic.largest, formula.root, nodes.Constant(0, 0)) if key in _RATES else formula.root
    if isinstance(dict(scope)[name], FrozenDict):
        return Landmarks([], [], {formula: _maps(root, name, dict(scope))})
    changes = Changes(root, name, dict(scope), most_steps=0)  # to try every step would take too long
    is_off = key in _RATES and not formula.is_random and (_gap(formula.root, 0, dict(scope)) or 0) <= 0
    turns: list[Number] = [Fraction(1, 2)] * (key == "chance" and isinstance(formula.root, nodes.Name))
    for meeting in changes.meetings if _is_number(dict(scope)[name]) else ():
        is_test = meeting.function in TESTS  # only a test against 0.5 shows that halves are meant
        turns += [it if is_test else ceil(it) for it in _solutions(meeting, name, scope, is_test or is_off)]
    return Landmarks(turns, list(changes.words), {})


def _maps(root: nodes.Node, name: str, scope: nodes.Scope) -> list[FrozenDict]:
    """The map of this name, with the keys that a formula reads and its length moved to where the formula turns."""
    default = scope[name]
    values: dict[str, dict[Value | None, None]] = {}  # by key; None leaves it out
    lengths = {0: None}
    for node in reachable([root], lambda it: it.operands):
        if name not in [each.name for each in node.operands if isinstance(each, nodes.Name)]:
            continue
        changes, function = Changes(root, node, scope, most_steps=0), getattr(node, "function", None)
        near = [it for it in wholes_near([it.at for it in changes.meetings if it.at is not None]) if it]
        if function is arithmetic.length:
            lengths |= dict.fromkeys(it for it in [1, *near] if 0 < it <= _MOST_KEYS)
            continue
        with suppress(arithmetic.NoValue):
            is_read = function is arithmetic.element  # or else it is tested with "in"
            key = arithmetic.map_key(node.operands[1 if is_read else 0].evaluate(scope, Stream(0)))
            marks: list[Value] = [*changes.words, *(it for it in near if it > 0 or min(near) < -1)] if is_read else []
            values.setdefault(key, {default.get(key): None}).update(dict.fromkeys((*marks, 1, None)))
    moves = [{key: value} for key in values for value in values[key]]
    moves += [dict(zip(values, each, strict=True)) for each in islice(product(*values.values()), _MOST_MAPS)]
    kept = [{key: it for key, it in (default | move).items() if it is not None} for move in moves]
    padded = [each | {f"other {at + 1}": 1 for at in range(length - len(each))} for length in lengths for each in kept]
    return list(dict.fromkeys(map(FrozenDict, [*padded, {}])))


def _solutions(meeting: Meeting, name: str, scope: Scope, below_zero: bool) -> list[Number]:
    """The values of the name at a meeting. Where it was not solved, they are bracketed and then found by bisection."""
    sides = [each for each in (meeting.one, meeting.other) if isinstance(each, nodes.Node)]
    if meeting.at is not None or any(isinstance(it, nodes.Random) for it in reachable(sides, lambda it: it.operands)):
        return [meeting.at] if meeting.at is not None and (below_zero or meeting.at >= 0) else []

    def gap(value: int) -> Number | None:
        return _gap(meeting.one, meeting.other, {**dict(scope), name: value})

    ladder = [value for value in _LADDER if below_zero or value >= 0]
    signs = [(value, found > 0) for value in ladder if (found := gap(value)) is not None]
    solutions: list[Number] = []
    for (low, sign), (high, next_sign) in pairwise(signs):
        while sign != next_sign and high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if ((gap(middle) or 0) > 0) == sign else (low, middle)
        solutions += [low] * (sign != next_sign)
    return [each for each in solutions if each >= 0] or solutions


def _gap(one: nodes.Node, other: nodes.Node | Number, scope: nodes.Scope) -> Number | None:
    with suppress(arithmetic.NoValue):
        theirs = other.evaluate(scope, Stream(0)) if isinstance(other, nodes.Node) else other
        return arithmetic.subtract(one.evaluate(scope, Stream(0)), theirs)
    return None


def _is_number(value: Value) -> bool:
    return type(value) in (int, Fraction) or dates.is_date(value)

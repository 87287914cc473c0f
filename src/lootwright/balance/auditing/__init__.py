"""Does a log of real drops fit the deck?"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Real
from typing import Any, NamedTuple

from lootwright import limits
from lootwright.balance.auditing.calculated import compare_rolls, compare_totals, marked
from lootwright.balance.auditing.log import Log, LoggedRoll
from lootwright.balance.auditing.replayed import Replay
from lootwright.balance.auditing.verdicts import Comparison, corrected, groups_of
from lootwright.balance.measures import changes_over_time
from lootwright.errors import UsageError, did_you_mean, whole_number
from lootwright.files import FilePath
from lootwright.formats.loading import as_deck
from lootwright.tables import Deck
from lootwright.tables.graph import components, reachable

_MOST_CALLS = 200  # sets of inputs whose odds are worked out one by one
_ENOUGH = 100  # expected drops, at which a halved rate is nearly always caught


class Audit(NamedTuple):
    """`comparisons` come worst first. `notes` say what was assumed, and what this log cannot show."""

    rolls: int
    alpha: float
    comparisons: list[Comparison]
    notes: list[str]

    @property
    def failures(self) -> list[Comparison]:
        return [each for each in self.comparisons if not each.fits]

    @property
    def passed(self) -> bool:
        return not self.failures


def audit(
    deck: Deck | FilePath,
    log: FilePath | Iterable[Any],
    table: str | None = None,
    *,
    rolls: int | None = None,
    inputs: Mapping[str, Any] | None = None,
    columns: Mapping[str, str] | None = None,
    alpha: float = 0.01,
    progress: Callable[[float], None] | None = None,
) -> Audit:
    """Test a log: a CSV, workbook or JSON Lines file, or rolls as a dealer gives them.

    `rolls` is how many were made in all, for a log that leaves out the empty ones. `inputs` stand where the log
    has no column for them. `columns` maps a heading to its role. A fair log fails at most `alpha` of the time.
    `progress` is called with the share of the work that is done.

    >>> deck = Deck({"chest": {"dust": 9, "crown": 1}})
    >>> audit(deck, [["dust"]] * 950 + [["crown"]] * 50).passed
    False
    """
    if not (isinstance(alpha, Real) and 0 < alpha < 1):
        raise UsageError(f"alpha cannot be {alpha!r}\nIt is the share of fair logs that may fail, such as 0.01.")
    rolls = None if rolls is None else whole_number("rolls", rolls, 1, limits.TRIALS)
    deck = as_deck(deck)
    case = _Case(deck, Log(deck, log, table, inputs or {}, columns or {}), rolls)
    comparisons = corrected(case.comparisons(progress or (lambda share: None)), alpha)
    if case.left_out and all(each.observed == each.expected for each in comparisons):
        raise UsageError(f"{case.log.name}: with the empty rolls left out, there is nothing to test\n{case.hint}")
    return Audit(case.size, alpha, comparisons, [*case.notes, *case.remarks(comparisons)])


class _Case:
    """Chooses the tests that are right for a deck and the shape of its log."""

    def __init__(self, deck: Deck, log: Log, rolls: int | None) -> None:
        self.deck, self.log, self.total = deck, log, rolls
        self.notes: list[str] = []
        self.left_out = False  # whether the log was judged without empty rolls that the deck would give
        self.tables: dict[str, Counter[LoggedRoll]] = defaultdict(Counter)
        for roll, times in Counter(roll for dealer in log.dealers for roll in dealer).items():
            self.tables[roll.call.table][roll] = times
        self.size = sum(map(len, log.dealers))
        self.calls = list(dict.fromkeys(roll.call for each in self.tables.values() for roll in each))
        self.hint = "Give the number of rolls that were made, with --rolls."
        if log.numbers and log.numbers[-1] > self.size:
            self.hint += f" Its roll numbers reach {log.numbers[-1]}."
        if rolls is not None and len(self.calls) > 1:
            cause = "the log has several tables or inputs, so --rolls cannot tell which rolls were empty"
            raise UsageError(f"{log.name}: {cause}\nLeave it out, or log the empty rolls too.")

    def comparisons(self, progress: Callable[[float], None]) -> Iterator[Comparison]:
        if not self.log.is_grouped and (self._is_summary() or not all(_gives_one(self.deck, it) for it in self.tables)):
            yield from self._by_totals()
            return
        missing = 0 if self.total is None else self.total - self.size
        if missing < 0:
            raise UsageError(f"{self.log.name}: it has {self.size:,} rolls, which is more than --rolls\n{self.hint}")
        thinned = {name for name, rolls in self.tables.items() if self.total is None and all(it.drops for it in rolls)}
        groups = {name: groups_of(self.deck, name) for name in self.tables}
        for name, rolls in self.tables.items():
            calls = [call for call in self.calls if call.table == name]
            if changes_over_time(self.deck, name) or len(calls) > _MOST_CALLS:
                continue
            deck = marked(self.deck, name, groups[name])
            odds = {call: deck.odds(name, inputs=dict(call.inputs)) for call in calls}
            if all(each.method == "exact" for each in odds.values()):
                self.left_out |= name in thinned and sum(odds[it.call].empty * rolls[it] for it in rolls) >= 1
                rolls = rolls + Counter({LoggedRoll(calls[0], ()): missing})
                yield from compare_rolls(
                    name, rolls, odds, groups.pop(name), name not in thinned, self.log.has_quantities
                )
        if groups:
            yield from self._by_replay(Replay(self.deck, groups, thinned), set(groups), missing, progress)
        self.size += missing

    def remarks(self, comparisons: list[Comparison]) -> Iterator[str]:
        if self.left_out:
            yield f"The log has no empty rolls, so the rate of drops as a whole was not tested. {self.hint}"
        for name in [name for name in self.log.first_lines if name not in self.deck.item_names][:10]:
            line = f" (line {self.log.first_lines[name]})" * bool(self.log.first_lines[name])
            yield f'The deck has no item "{name}"{line}. {did_you_mean(name, self.deck.item_names, "items")}'
        if self.log.first_lines and not any(name in self.deck.item_names for name in self.log.first_lines):
            yield "None of the log's items is in the deck. If they are in another column, use --log-column NAME=item."
        for name, rolls in self.tables.items():
            if (crowded := sum(rolls[roll] for roll in rolls if len(roll.drops) > 1)) and _gives_one(self.deck, name):
                yield (
                    f'A roll of "{name}" gives one drop, but the log has several in {crowded:,} of its rolls. '
                    "If a column numbers batches, such as ten-pulls, use --log-column NAME=ignore."
                )
        counted = [each for each in comparisons if each.kind == "item" and each.test in ("rate", "total")]
        if rare := [each.name for each in counted if each.fits and each.expected < _ENOUGH]:
            listed = ", ".join(rare[:5]) + (f" and {len(rare) - 5:,} more" if len(rare) > 5 else "")
            yield f"In a log of this size, even a halved rate could be missed for: {listed}."

    def _is_summary(self) -> bool:
        """Each item has one row, with its count."""
        drops = [
            (roll.drops[0], times) for rolls in self.tables.values() for roll, times in rolls.items() if roll.drops
        ]
        is_once_each = len({name for (name, _), _ in drops}) == sum(times for _, times in drops)
        return is_once_each and any(quantity > 1 for (_, quantity), _ in drops)

    def _by_totals(self) -> Iterator[Comparison]:
        table, inputs = self.calls[0]
        totals: Counter[str] = Counter()
        for roll, times in self.tables[table].items():
            totals.update({name: quantity * times for name, quantity in roll.drops})
        entries = [entry for name in reachable([table], self.deck.children) for entry in self.deck.tables[name].entries]
        stacked = {entry.name for entry in entries if entry.is_item and entry.quantity.constant != 1}
        cause = f"{self.log.name}: it does not say which roll gave each drop"
        odds = self.deck.odds(table, inputs=dict(inputs))
        if len(self.calls) > 1 or changes_over_time(self.deck, table) or odds.method != "exact":
            raise UsageError(f'{cause}\nGive a row for each drop, with its roll\'s number in a column headed "roll".')
        if self.total is None and (stacked or not _gives_one(self.deck, table)):
            raise UsageError(f'{cause}, and one roll may give several\nAdd a column headed "roll". Or: {self.hint}')
        self.size = self.total or totals.total()
        self.left_out = self.total is None and odds.empty * self.size >= 1
        untold = set() if self.log.has_quantities else stacked
        if untold:
            self.notes.append(f"The log has no quantities, so these were not tested: {', '.join(sorted(untold))}.")
        return (
            each for each in compare_totals(table, totals, self.size, odds, bool(self.total)) if each.name not in untold
        )

    def _by_replay(
        self, replay: Replay, tables: set[str], missing: int, progress: Callable[[float], None]
    ) -> Iterator[Comparison]:
        dealers = [own for rolls in self.log.dealers if (own := [roll for roll in rolls if roll.call.table in tables])]
        if missing and (len(dealers) > 1 or missing > limits.REPLAYED_EMPTY_ROLLS):
            cause = "with stock or pity, --rolls cannot stand for the empty rolls of several players, or for so many"
            raise UsageError(f"{self.log.name}: {cause}\nLeave it out, or log the empty rolls too.")
        empty, numbers, total = LoggedRoll(self.calls[0], ()), self.log.numbers, self.size + missing
        is_placed = bool(missing and numbers and numbers[-1] - min(1, numbers[0]) < total)
        if is_placed:  # the numbers tell where the empty rolls were
            known = dict(zip(numbers, dealers[0], strict=True))
            dealers[0] = [known.get(min(1, numbers[0]) + place, empty) for place in range(total)]
        else:
            dealers[0] += [empty] * missing
        yield from replay.compare(dealers, self.log.has_quantities, is_placed or not missing, progress)
        self.left_out |= replay.skipped > 0
        self.notes.append("The expected figures are estimates, from simulated logs of the same shape.")
        if any(changes_over_time(self.deck, name) for name in tables):
            whose = (
                "each player's rolls are"
                if len(dealers) > 1
                else 'the rolls are one player\'s (or add a "player" column),'
            )
            self.notes.append(
                f"Stock or pity is at work, so it was assumed that {whose} from the first, with none missing."
            )
        refills = [self.deck.tables[name].refill for name in reachable(tables, self.deck.children)]
        if events := sorted({each for each in refills if each not in (None, "empty")}, key=str):
            self.notes.append(
                f'A log cannot show the refill on "{events[0]}". Count each stretch between two as a player.'
            )


def _gives_one(deck: Deck, top: str) -> bool:
    """Whether a roll surely has at most one drop."""
    single: set[str | None] = {None}
    has_cards = False
    for name in (name for group in components([top], deck.children) for name in group):
        table = deck.tables[name]
        has_cards = has_cards or bool(table.slots)
        is_one_pick = table.picks.constant == 1 and (
            len(table.entries) == 1 or all(it.is_weighted for it in table.entries)
        )
        is_simple = all(it.table is None or (it.table in single and it.quantity.constant == 1) for it in table.entries)
        if table.max_drops == 1 or (is_simple and (table.mode or is_one_pick)):
            single.add(name)
    return top in single and not has_cards

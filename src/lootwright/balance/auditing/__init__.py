"""Does a log of real drops fit the deck?"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Real
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright import limits
from lootwright.balance.auditing.comparisons import Comparison, corrected
from lootwright.balance.auditing.log import Call, Log
from lootwright.balance.auditing.shaping import fill_gaps, gives_one, split_batches
from lootwright.balance.measures import Subject, has_state
from lootwright.errors import UsageError, did_you_mean, whole_number
from lootwright.files import FilePath
from lootwright.formats.addresses import is_connection
from lootwright.formats.loading import as_deck
from lootwright.formats.registry import FORMATS
from lootwright.purse import one_purse
from lootwright.tables import Deck
from lootwright.tables.graph import reachable

if TYPE_CHECKING:
    from lootwright.balance.auditing.filtering import Filter

_ENOUGH = 150  # expected drops, at which a halved rate is nearly always caught
_FEW_EMPTY = 7  # rolls; where more were due, a log with none has left them out
_REASONS_SHOWN = 5


class Audit(NamedTuple):
    """`rolls` were tested. `comparisons` come worst first. `notes` say what was assumed, and what it cannot show."""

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
    max_states: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> Audit:
    """Test a log: a CSV, workbook or JSON Lines file, a store's database, or rolls as a dealer gives them.

    `rolls` is how many were made in all, for a log that leaves out the empty ones. `inputs` stand where the log
    has no column for them. `columns` maps a heading to its role. A fair log fails at most `alpha` of the time,
    whenever its players stop. `progress` is called with the share of the work that is done. With more
    `max_states`, fewer chances are estimated.

    >>> deck = Deck({"chest": {"dust": 9, "crown": 1}})
    >>> audit(deck, [["dust"]] * 950 + [["crown"]] * 50).passed
    False
    """
    if not (isinstance(alpha, Real) and 0 < alpha < 1):
        raise UsageError(f"alpha cannot be {alpha!r}", "It is the share of fair logs that may fail, such as 0.01.")
    rolls = None if rolls is None else whole_number("rolls", rolls, 1, limits.TRIALS)
    deck = as_deck(deck)
    if isinstance(log, str | PathLike) and _is_database(fspath(log)):
        from lootwright.store import StoreLog

        log = StoreLog(fspath(log), deck)
    case = _Case(deck, Log(deck, log, table, inputs or {}, columns or {}), rolls)
    with one_purse(max_states):
        comparisons = corrected(case.comparisons(progress or (lambda share: None)), alpha)
    if case.left_out and all(each.observed == each.expected for each in comparisons):
        raise UsageError(f"{case.log.name}: with the empty rolls left out, there is nothing to test", case.hint)
    return Audit(case.size, alpha, comparisons, [*case.notes, *case.remarks(comparisons)])


def _is_database(name: str) -> bool:
    return is_connection(name) or Path(name).suffix.lower() in FORMATS["database"].suffixes


class _Case:
    """Chooses the tests that suit the shape of a log, and says what they take for granted."""

    def __init__(self, deck: Deck, log: Log, rolls: int | None) -> None:
        self.deck, self.log, self.total = deck, log, rolls
        self.notes: list[str] = log.notes if log.stretches is None else log.stretches.notes
        self.left_out = False  # whether the log was judged without empty rolls that the deck would give
        self.size = log.size
        self.hint = "Give the number of rolls that were made, with --rolls."
        if len(log.players) == 1 and (numbers := log.players[0].numbers) and numbers[-1] > log.size:
            self.hint += f" Its roll numbers reach {numbers[-1]}."
        if rolls is not None and len(log.calls) > 1:
            cause = "the log has several tables or inputs, so --rolls cannot tell which rolls were empty"
            raise UsageError(f"{log.name}: {cause}", "Leave it out, or log the empty rolls too.")

    def comparisons(self, progress: Callable[[float], None]) -> list[Comparison]:
        from lootwright.balance.auditing.filtering import Filter

        log, tables = self.log, {call.table for call in self.log.calls}
        if not log.is_grouped and (self._is_summary() or not all(gives_one(self.deck, it) for it in tables)):
            return list(self._by_totals())
        if self.total is not None and self.total < log.size:
            raise UsageError(f"{log.name}: it has {log.size:,} rolls, which is more than --rolls", self.hint)
        self.size = self.total or log.size
        missing = self.size - log.size
        for batch, single in ({} if missing else split_batches(self.deck, log)).items():
            self.notes.append(f'The drops of "{batch}" were taken as rolls of "{single}", in their order.')
        with_empty = {roll.call.table for roll in log.rolls if not roll.rows}
        thinned = {call.table for call in log.calls if self.total is None and log.stretches is None} - with_empty
        stateful = [call for call in log.calls if has_state(self.deck, call.table)]
        tests = Filter(self.deck, log, thinned)
        unseen = [call for call in stateful if call.table in thinned]
        unseen = [call for call in {call.table: call for call in unseen}.values() if tests.moves_unseen(call)]
        is_placed = bool((stateful and missing) or unseen) and fill_gaps(log, missing)
        self.notes += ["The gaps in the roll numbers were taken as empty rolls."] * is_placed
        if stateful and missing and not is_placed:
            cause = "with stock or pity, --rolls can stand only for the gaps in one player's roll numbers"
            raise UsageError(f"{log.name}: {cause}", "Leave it out, or log the empty rolls too.")
        if missing and not stateful:
            tests.add_empty_rolls(log.calls[0], missing)
        steps = (step for player in log.players for step in tests.follow(player))
        for done, _ in enumerate(steps):
            if not done % 100:
                progress(done / log.size)
        comparisons = tests.comparisons()
        if unseen and not is_placed and tests.left_out > _FEW_EMPTY:
            cause = "it has no empty rolls, though they move the deck's counters"
            raise UsageError(
                f"{log.name}: {cause}", "Log them too, or number each player's rolls from 1, with gaps for them."
            )
        self.size -= tests.untested
        self.left_out = tests.left_out >= 1
        self.notes += self._assumptions(tests, stateful)
        return comparisons

    def remarks(self, comparisons: list[Comparison]) -> Iterator[str]:
        if self.left_out:
            yield f"The log has no empty rolls, so the rate of drops as a whole was not tested. {self.hint}"
        for name in [name for name in self.log.first_lines if name not in self.deck.item_names][:10]:
            line = f" (line {self.log.first_lines[name]})" * bool(self.log.first_lines[name])
            yield f'The deck has no item "{name}"{line}. {did_you_mean(name, self.deck.item_names, "items")}'
        if self.log.first_lines and not any(name in self.deck.item_names for name in self.log.first_lines):
            yield "None of the log's items is in the deck. If they are in another column, use --log-column NAME=item."
        for name in dict.fromkeys(roll.call.table for roll in self.log.rolls if len(roll.rows) > 1):
            if gives_one(self.deck, name):
                crowded = sum(times for it, times in self.log.rolls.items() if it.call.table == name and it.rows[1:])
                yield (
                    f'A roll of "{name}" gives one drop, but the log has several in {crowded:,} of its rolls. '
                    "If a column numbers batches, such as ten-pulls, use --log-column NAME=ignore."
                )
        counted = [each for each in comparisons if each.kind == "item" and each.test in ("rate", "total")]
        if rare := [each.name for each in counted if each.fits and each.expected < _ENOUGH]:
            listed = ", ".join(rare[:5]) + (f" and {len(rare) - 5:,} more" if len(rare) > 5 else "")
            yield f"In a log of this size, even a halved rate could be missed for: {listed}."

    def _assumptions(self, tests: "Filter", stateful: list[Call]) -> Iterator[str]:
        yield from list(tests.reasons.values())[:_REASONS_SHOWN]
        if tests.untested:
            yield f"{tests.untested:,} later rolls were not tested: their players' stock and counters are unknown."
        if tests.sampled:
            yield f"The expected figures of {', '.join(sorted(tests.sampled))} are estimates, from simulated rolls."
        if tests.unchecked:
            yield f"{tests.unchecked:,} rolls count in the rates, but whether each is possible could not be worked out."
        if stateful and self.log.stretches is None:
            is_one = len(self.log.players) == 1
            whose = 'the rolls are one player\'s (or add a "player" column),' if is_one else "each player's rolls are"
            yield f"Stock or pity is at work, so it was assumed that {whose} from the first, with none missing."
        if self.log.lookalikes:
            yield '"{}" and "{}" were taken as two players. If they are one, spell them alike.'.format(
                *self.log.lookalikes
            )
        refills = {self.deck.tables[it].refill for it in reachable([it.table for it in stateful], self.deck.children)}
        if not self.log.has_refills and (events := sorted(refills & set(self.deck.events), key=str)):
            yield f'The log shows no refill. If there was one, put "{events[0]}" in a "refill" column of the next roll.'

    def _is_summary(self) -> bool:
        """Each item has one row, with its count."""
        rows = [row for roll in self.log.rolls for row in roll.rows]
        return set(self.log.counts.values()) == {1} and any(quantity > 1 for _, quantity, _ in rows)

    def _by_totals(self) -> Iterator[Comparison]:
        from lootwright.balance.auditing.evidence import total_p_value

        table, inputs = self.log.calls[0]
        totals: Counter[str] = Counter()
        for roll, times in self.log.rolls.items():
            totals.update({name: quantity * times for name, quantity, _ in roll.rows})
        entries = [entry for name in reachable([table], self.deck.children) for entry in self.deck.tables[name].entries]
        stacked = {entry.name for entry in entries if entry.is_item and entry.quantity.constant != 1}
        cause = f"{self.log.name}: it does not say which roll gave each drop"
        odds = self.deck.odds(table, inputs=dict(inputs))
        if len(self.log.calls) > 1 or has_state(self.deck, table) or odds.method != "exact":
            raise UsageError(cause, 'Give a row for each drop, with its roll\'s number in a column headed "roll".')
        if self.total is None and (stacked or not gives_one(self.deck, table)):
            raise UsageError(f"{cause}, and one roll may give several", f'Add a column headed "roll". Or: {self.hint}')
        self.size = self.total or totals.total()
        self.left_out = self.total is None and odds.empty * self.size >= 1
        untold = set() if self.log.has_quantities else stacked
        if untold:
            self.notes.append(f"The log has no quantities, so these were not tested: {', '.join(sorted(untold))}.")
        scale = 1.0 if self.total else 1 - odds.empty
        for name in sorted({*(Subject.item(item).name for item in odds), *totals} - untold):
            distribution = odds[name].distribution if name in odds else {}
            shares = {quantity: share / scale for quantity, share in distribution.items() if quantity and share}
            expected = self.size * sum(quantity * share for quantity, share in shares.items())
            p_value = total_p_value(shares, self.size, totals[name])
            yield Comparison(table, "item", name, "total", totals[name], expected, p_value)

"""What of a deck Foundry can express: a roll as choices that do not depend on each other."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from lootwright.errors import FormulaError, UsageError
from lootwright.formats.drafts import misfit
from lootwright.formulas import Formula
from lootwright.formulas.outcomes import TooManyOutcomes, whole_outcomes
from lootwright.tables import Deck, Entry, Table

MOST_REPEATS = 100  # picks, rolls of a nested table, or copies in a bag: each takes a result of its own
_TABLE_KEYS = {"entries", "picks", "mode", "refill", "scope", "stable", "extend", "on_repeat"}
_ENTRY_KEYS = {"item", "table", "nothing", "weight", "chance", "always", "cost", "quantity", "when"}
_ENTRY_KEYS |= {"stock", "id", "unique", "tags", "data"}
Number = int | Fraction


class Blame(NamedTuple):
    """A key of a table, or of one of its entries."""

    table: str
    key: str
    position: int | None = None
    gives: str = ""

    def misfit(self, why: str, fix: str = "Take it out, or leave that table out.") -> UsageError:
        return misfit("Foundry", self.table, self.position, self.gives, self.key, why, fix)


class Hit(NamedTuple):
    """An entry comes up. `copy` tells apart those of a bag."""

    position: int
    copy: int = 0


class Choice(NamedTuple):
    """One of the options, by weight; a number of `times`, each with its chance. One that `drains` is not put back."""

    blame: Blame
    options: list[tuple[Number, Hit | None]]
    times: dict[int, Number] = {1: 1}  # noqa: RUF012
    drains: bool = False


class Fitting:
    """One table. Raises UsageError for the first thing in it that does not fit."""

    def __init__(self, deck: Deck, name: str, may_run_out: Callable[[str], bool]) -> None:
        self.name, self.table, self.may_run_out = name, deck.tables[name], may_run_out
        self._check_keys()
        self.live = {at: entry for at, entry in enumerate(self.table.entries) if self._is_live(at, entry)}

    def blame(self, key: str, position: int | None = None) -> Blame:
        return Blame(self.name, key, position, "" if position is None else self.table.entries[position].name)

    def choices(self) -> Iterator[Choice]:
        """In the order of a roll's steps."""
        if self.table.mode:
            yield self._first_hit()
            return
        used = 0
        pool = {at: entry for at, entry in self.live.items() if entry.is_weighted}
        for at, entry in self.live.items():
            if entry.always:
                if pool:
                    self._check_lasting(at, entry)
                used += entry.cost
                yield self._own_chance(at, entry)
        if pool:
            yield self._picks(pool, self.counts(self.table.picks, self.blame("picks"), less=used))
        for at, entry in self.live.items():
            if entry.chance is not None:
                yield self._own_chance(at, entry)

    def counts(self, formula: Formula, blame: Blame, less: int = 0) -> dict[int, Number]:
        """Each whole number that it can come to, with its chance."""
        self.check_steady(formula, blame)
        counts: dict[int, Number] = {}
        try:
            for count, chance in sorted(whole_outcomes(formula, {}).items()):
                counts[max(0, count - less)] = counts.get(max(0, count - less), 0) + chance
        except (TooManyOutcomes, FormulaError):
            raise blame.misfit("it has too many outcomes to list", "Use plain dice.") from None
        if max(counts) > MOST_REPEATS:
            raise blame.misfit(f"each roll takes a result of its own, and {max(counts):,} are more than {MOST_REPEATS}")
        return counts

    def check_steady(self, formula: Formula, blame: Blame) -> None:
        if formula.names or formula.is_function:
            reads = f'it reads "{min(formula.names)}"' if formula.names else "it is a Python function"
            raise blame.misfit(f"{reads}, and a roll table reads nothing", "Write a fixed value in its place.")

    def _number(self, key: str, at: int) -> Number:
        formula = getattr(self.table.entries[at], key)
        if formula is None:
            return 1
        self.check_steady(formula, self.blame(key, at))
        value: Number = formula.evaluate({})
        return value

    def _check_keys(self) -> None:
        pieces: list[tuple[Table | Entry, int | None]] = [(self.table, None)]
        for piece, at in pieces + [(entry, at) for at, entry in enumerate(self.table.entries)]:
            for key in piece.given:
                if key not in (_TABLE_KEYS if at is None else _ENTRY_KEYS) and getattr(piece, key):
                    raise self.blame(key.rstrip("_"), at).misfit("a roll table has nothing like it")
        if self.table.refill == "empty" and any(each.stock for each in self.table.entries):
            raise self.blame("refill").misfit("a table there is reset only by hand", 'Name an event, such as "reset".')

    def _is_live(self, at: int, entry: Entry) -> bool:
        return entry.stock != 0 and bool(self._number("when", at)) and entry.weight.constant != 0

    def _check_lasting(self, at: int, entry: Entry) -> None:
        """For an entry whose absence would change the odds of others."""
        if entry.stock is not None:
            raise self.blame("stock", at).misfit("only a weight or a separate chance can be drawn without replacement")
        self._check_link(at, entry)

    def _check_link(self, at: int, entry: Entry) -> None:
        if entry.table is not None and self.may_run_out(entry.table):
            why = f'"{entry.table}" can run out, and there a link to it keeps its share even then'
            raise self.blame("table", at).misfit(why, f'Add {{nothing: true, chance: 100%}} to "{entry.table}".')

    def _first_hit(self) -> Choice:
        options: list[tuple[Number, Hit | None]] = []
        rest: Number = 1
        for at, entry in self.live.items():
            self._check_lasting(at, entry)
            options.append((rest * self._number("chance", at), Hit(at)))
            rest -= options[-1][0]
        return Choice(self.blame("mode"), [*options, (rest, None)])

    def _own_chance(self, at: int, entry: Entry) -> Choice:
        chance = self._number("chance", at)
        if entry.stock is None:
            return Choice(self.blame("chance", at), [(chance, Hit(at)), (1 - chance, None)])
        return Choice(self.blame("stock", at), self._bag(at, entry, 1), {0: 1 - chance, 1: chance}, drains=True)

    def _picks(self, pool: dict[int, Entry], times: dict[int, Number]) -> Choice:
        drains = any(entry.stock is not None for entry in pool.values())
        options: list[tuple[Number, Hit | None]] = []
        for at, entry in pool.items():
            if entry.cost != 1:
                raise self.blame("cost", at).misfit("a roll table has no budget")
            if max(times) > 1 and (entry.unique or entry.stock):
                why = "within one draw, Foundry may give the same result twice"
                raise self.blame("unique" if entry.unique else "stock", at).misfit(why, "Use one pick.")
            if len(pool) > 1 or drains:
                self._check_link(at, entry)
            options += self._bag(at, entry, None) if drains else [(self._number("weight", at), Hit(at))]
        finest = max(options, key=lambda option: (option[0].denominator, option[0]))[1]
        return Choice(self.blame("weight", finest.position if finest else None), options, times, drains)

    def _bag(self, at: int, entry: Entry, weight: Number | None) -> list[tuple[Number, Hit | None]]:
        """A result is drawn once. So a larger stock fits only where the weight falls with it, as that of a bag does."""
        if entry.stock is None:
            why = "it has none, and there either every result is put back or none is"
            raise self.blame("stock", at).misfit(why, 'Give every weighted entry "stock: 1", or none.')
        if entry.table is not None and entry.quantity.constant != 1:
            raise self.blame("quantity", at).misfit("a result that is drawn once rolls its table once")
        copies = range(1, min(entry.stock, MOST_REPEATS) + 1)
        if entry.weight.names == {"left"}:
            weight = entry.weight.evaluate({"left": 1})
            falls = weight > 0 and all(entry.weight.evaluate({"left": left}) == left * weight for left in copies)
        else:
            weight, falls = weight or self._number("weight", at), False
        if entry.stock > MOST_REPEATS or (entry.stock > 1 and not falls):
            fix = f'Use "stock: 1"; or, for a bag of up to {MOST_REPEATS} copies, "weight: left".'
            raise self.blame("stock", at).misfit("a result there is drawn once", fix)
        return [(weight, Hit(at, copy)) for copy in copies]

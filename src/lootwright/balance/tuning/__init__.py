"""Finds the weight, chance or number in a `set` that gives wanted odds."""

import json
from collections.abc import Callable, Container, Mapping, Sequence
from functools import cache, partial
from math import floor, isclose
from typing import Any, NamedTuple

from lootwright.advice import Advice
from lootwright.balance.amending import Written, has_fractions, has_whole_weights, made_whole, write_back
from lootwright.balance.measures import EXACTNESS, MEASURE_WORDS, Compound, Subject, figure, shown, subject_of
from lootwright.balance.tuning.knobs import Knob, find_knob
from lootwright.balance.tuning.search import solve
from lootwright.errors import DeckError, RollError, UsageError, whole_number
from lootwright.files import FilePath, decode, encoded_like, read_bytes
from lootwright.formats import is_deck_file
from lootwright.formats.document import JSON_LITERAL
from lootwright.formats.harvest import Harvest, owner
from lootwright.formats.loading import as_deck
from lootwright.formats.syntax import TextSource
from lootwright.purse import NotExact, one_purse
from lootwright.tables import Deck, Entry, fields
from lootwright.tables.graph import reachable
from lootwright.tables.mixes import Rolled, as_mix
from lootwright.tables.origin import Invalid, Origin
from lootwright.writing import write_atomically

_TOLERANCE = 1e-6  # relative; the answer is the shortest number that comes this near


class _TooMuch(UsageError):
    """Unlike another error, it does not show that the value which was tried is out of range."""


class Tuning(NamedTuple):
    """The `key` of the entry at `position` in `table` goes from `old` to `new`, both as a file has them.

    The `measure` then goes from `before` to `after`. `deck` has the new value, and `origin` is where it belongs.
    `also_moves` are the other tables whose odds it moves: those that have the entry, and those that roll them.
    The table's other weights are multiplied by `scale`. `untuned` is the deck as it was.
    Where the key is "set", it is that of the `variable`; and a position of -1 is the table itself.
    """

    table: str
    position: int
    entry: str
    key: str
    old: str
    new: str
    measure: str
    before: float
    after: float
    deck: Deck
    origin: Origin
    also_moves: list[str]
    scale: int
    untuned: Deck
    measured: Callable[[Deck], float]
    variable: str = ""

    @property
    def value(self) -> float | str:
        """The new value, as a number if it is one."""
        value: float | str = json.loads(self.new) if JSON_LITERAL.fullmatch(self.new) else self.new
        return value

    @property
    def needs_whole(self) -> bool:
        """Whether the new weight has a fraction, where its file holds only whole numbers."""
        return has_whole_weights(self.untuned, self.table) and has_fractions(self.deck.tables[self.table])

    def made_whole(self, way: str) -> "Tuning":
        """With the "nearest" whole weight, or with the table's weights multiplied to "scale"; if it needs that."""
        if not self.needs_whole:
            return self
        table = made_whole(self.deck.tables[self.table], way)
        pairs = zip(self.deck.tables[self.table].entries, table.entries, strict=True)
        scales = (new.weight.constant // old.weight.constant for old, new in pairs if _is_whole_weight(old))
        deck = self.deck.with_tables({**self.deck.tables, self.table: table})
        new = getattr(table.entries[self.position], self.key).text
        return self._replace(new=new, deck=deck, after=self.measured(deck), scale=next(scales, 1))

    def write(self) -> str:
        """Put the value in the file that has the entry, keeping all else as typed. Gives the file that it wrote."""
        return ", ".join(self.write_back().files)

    def write_back(self) -> Written:
        """The same, with what a user should know of the result."""
        from lootwright.formats.editing import EditedFile, count_aliases

        source = self.origin.source
        if not isinstance(source, TextSource) and any(isinstance(each, Harvest) for each in self.untuned.sources):
            return write_back(self.untuned, self.deck)
        if not isinstance(source, TextSource) or not is_deck_file(source.name):
            where = f"{source.name}: only" if source and source.name else "only"
            raise UsageError(f"{where} a file of your own can be edited", f"Set it to {self.new} by hand.")
        data = read_bytes(source.name)
        if decode(data, source.name) != source.text:
            raise UsageError.at(source.name, "it has changed since it was read, and was left alone", "Tune it again.")
        if self.new != self.old:
            text = EditedFile(source.name, source.text).set_value(self.origin.path, self.value).text
            if count_aliases(source.name, text) < count_aliases(source.name, source.text):
                fix = f"Set it to {self.new} by hand: at the anchor for all that share it, or in a copy for this table."
                raise UsageError.at(source.name, f"the {self.key} is shared through a YAML alias", fix)
            write_atomically(source.name, encoded_like(text, source.text, data))
        return Written([source.name], [])


def tune(
    deck: Deck | FilePath,
    table: Rolled = None,
    item: Any = None,
    *,
    tag: str | None = None,
    event: str | None = None,
    card: Any = None,
    given: str | None = None,
    collect: Sequence[Any] = (),
    chance: float | str | None = None,
    mean: float | str | None = None,
    until: float | str | None = None,
    long_run: float | str | None = None,
    share: float | str | None = None,
    rolls: int = 1,
    inputs: Mapping[str, Any] | None = None,
    entry: str | int | None = None,
    within: str | None = None,
    number: str | None = None,
    variable: str | None = None,
    digits: int | None = None,
    max_states: int | None = None,
) -> Tuning:
    """The weight or chance that gives an item or a tag the odds that are wanted. Nothing is written.

    In their place, give an `event` as odds.event() takes it, or a set to `collect`; and in place of the table, a mix.

    Give one target: the `chance` or the `mean` quantity in the first `rolls`, the mean number of rolls `until`
    the first, or the `long_run` rate. With a `share`, so many of the players are to be done within `until` rolls.

    With a `variable`, a number in its `set` is tuned. Otherwise the entry that gives the item is, unless `entry` (an
    id, a name or an index) and `within` (its table) name another. Of a formula, one number is tuned: the first rate in
    it, or `number`, as it is typed there. `digits` rounds the answer to so many significant digits.
    `max_states` is the budget of all its tries together.

    >>> tune(Deck({"chest": {"dust": 99, "crown": 1}}), "chest", "crown", chance="10%").new
    '11'
    """
    deck = as_deck(deck)
    mix, subject = as_mix(deck, table), subject_of(deck, item, tag, event, card, given, collect)
    measure, target = _target({"chance": chance, "mean": mean, "until": until, "long_run": long_run}, rolls)
    if share is not None:
        if measure != "until" or target % 1:
            raise UsageError("a share of players goes with a whole number of rolls", "Give those as until.")
        rolls, (measure, target) = int(target), _target({"share": share}, 1)
    digits = None if digits is None else whole_number("digits", digits, 1, 17)
    knob = find_knob(deck, list(mix), subject, entry, within, number, variable)
    # An event may name what never drops here.
    part = deck if isinstance(subject, Compound) else _part_under(deck, list(mix))
    measured = partial(_measured, mix, rolls, inputs, subject, measure)

    @cache
    def trial(text: str) -> float | None:
        try:
            return measured(knob.turned(part, text))
        except _TooMuch:
            raise
        except (DeckError, RollError, UsageError):  # such as a table that would then never end
            return None

    with one_purse(max_states):
        before = measured(deck)
        old = new = knob.formula.text
        if not isclose(before, target, rel_tol=EXACTNESS):
            is_whole = knob.key == "weight" and not knob.is_plain and has_whole_weights(deck, knob.table)
            is_whole |= bool(variable) and knob.number % 1 == 0 and not knob.after.lstrip().startswith("%")
            new = _answer(knob, trial, subject, measure, target, digits, is_whole)
        after = measured(tuned := knob.turned(deck, new))
    others = [each for each in knob.tables_moved(deck) if new != old and not _is_part_of(mix, each)]
    edit = knob.table, knob.position, knob.name, knob.key, old, new
    return Tuning(*edit, measure, before, after, tuned, knob.origin(deck), others, 1, deck, measured, knob.variable)


def _measured(
    mix: Rolled, rolls: int, inputs: Mapping[str, Any] | None, subject: Subject | Compound, measure: str, deck: Deck
) -> float:
    try:
        with one_purse() as purse, purse.exactly():
            return figure(deck, deck.odds(mix, rolls=rolls, inputs=inputs), subject, measure)
    except NotExact:
        cause = f"the {MEASURE_WORDS[measure]} of {subject} can only be estimated here, so it cannot be tuned"
        fix = Advice("Tune it in a smaller table, or for fewer rolls", Advice(", or raise max_states", page=""), ".")
        raise _TooMuch(cause, fix) from None


def _is_part_of(tables: Container[str], name: str) -> bool:
    """Whether it is one of them, or a reader added it to express one. An added table may have added ones of its own."""
    return name in tables or (owner(name) != name and _is_part_of(tables, owner(name)))


def _is_whole_weight(entry: Entry) -> bool:
    return entry.is_weighted and bool(entry.weight.constant) and entry.weight.constant % 1 == 0


def _part_under(deck: Deck, tops: list[str]) -> Deck:
    """Only the tables that they reach, which are quicker to check anew; or all, if `limits` there name others."""
    try:
        return deck.with_tables({name: deck.tables[name] for name in reachable(tops, deck.children)})
    except DeckError:
        return deck


def _target(given: dict[str, Any], rolls: int) -> tuple[str, float]:
    named = [measure for measure, value in given.items() if value is not None]
    if len(named) != 1:
        raise UsageError("say what is wanted", "Give exactly one of chance, mean, until and long-run.")
    measure = named[0]
    if rolls != 1 and measure in ("until", "long_run"):
        raise UsageError(f"a {MEASURE_WORDS[measure]} does not depend on rolls", "Leave that out.")
    written = given[measure].replace(" in ", "/") if isinstance(given[measure], str) else given[measure]
    read = (
        fields.chance
        if measure in ("chance", "long_run", "share")
        else fields.amount(fields.formula, 1e30, "Use 0 or more.").read
    )
    try:
        value = read(measure.replace("_", "-"), written).constant
    except Invalid as invalid:
        raise UsageError(invalid.problem.cause, invalid.problem.fix) from None
    if value is None or (measure == "until" and value < 1):
        fix = "Give a number of rolls, from 1 up." if measure == "until" else "Give a number, such as 2% or 1/200."
        raise UsageError(f'the {MEASURE_WORDS[measure]} cannot be "{given[measure]}"', fix)
    return measure, float(value)


def _answer(
    knob: Knob,
    trial: Callable[[str], float | None],
    subject: Subject | Compound,
    measure: str,
    target: float,
    digits: int | None,
    is_whole: bool,
) -> str:
    """With `is_whole`, the number must be whole, and the nearest will do; but a share must be reached."""
    if measure != "mean" and target == 1 and knob.key == "weight" and isinstance(subject, Subject):
        sure = Advice('Write "chance: 100%" or "always: true" in its place.', page="Give it a chance of 100% instead.")
        raise UsageError(f"no weight makes {subject} certain", sure)
    if target == 0 and knob.is_plain and knob.before:  # 1/N never gets there
        knob = knob._replace(before="", number=100 / knob.number, after="%")
    root, values = solve(
        lambda it: trial(knob.text(round(it) if is_whole and knob.variable else it)), target, knob.number, knob.range
    )
    wanted = f"gives {subject} a {MEASURE_WORDS[measure]} of {shown(measure, target)}"
    if root is None:
        other = Advice("Tune another entry", Advice(", with --entry", page=""), ".")
        if not values:
            raise UsageError(f"{knob} cannot be varied: other values make the deck invalid", other)
        low, high = (shown(measure, end(values), 4) for end in (min, max))
        fix = f"It can only go from {low} to {high}." if low != high else f"It stays at {low} with these inputs."
        if not knob.is_plain:
            choosing = Advice(": choose another with --number, or --entry", page="")
            other = Advice(f'Only the N in "{knob.before}N{knob.after}" was varied', choosing, ".")
        raise UsageError(f"no value for {knob} {wanted}", Advice(f"{fix} ", other))
    if is_whole:
        texts = [knob.text(each) for each in (floor(root) - 1, floor(root), floor(root) + 1) if each >= 0]
        misses = {text: (trial(text) or 0) - target for text in texts}
        return min(texts, key=lambda text: (measure == "share" and misses[text] < 0, abs(misses[text])))
    for length in range(1, 18):
        value = trial(knob.text(root, length))
        if value is not None and isclose(value, target, rel_tol=_TOLERANCE, abs_tol=0):
            return knob.text(root, min(length, digits or length))
    below, above = max(each for each in values if each <= target), min(each for each in values if each >= target)
    fix = f"It jumps from {shown(measure, below)} to {shown(measure, above)}: ask for one of those."
    raise UsageError(f"no value for {knob} {wanted}", fix)

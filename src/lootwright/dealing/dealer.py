"""The dealer: a game's handle on a deck."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from lootwright.dealing.book import book_of
from lootwright.dealing.hooks import Hook, Hooks
from lootwright.dealing.maker import Maker
from lootwright.dealing.memory import Memory
from lootwright.dealing.override import NO_OVERRIDE
from lootwright.dealing.plan import Plan, Rule
from lootwright.dealing.roll import Roll
from lootwright.errors import RollError, UsageError, did_you_mean
from lootwright.files import FilePath
from lootwright.sampling.stream import Seed, Stream, seed_text, system_seed
from lootwright.tables import Deck, Entry
from lootwright.tables.drop import Drop

if TYPE_CHECKING:
    from lootwright.odds import Odds

Line = tuple[Plan, Stream, str | None]  # with the name that the caller used
Function = TypeVar("Function", bound=Callable[..., object])


class Dealer:
    """Rolls a deck, and owns all that changes: streams, stock, counters and overrides. Threads may share one.

    Make one with deck.dealer(). `saved` is what save() gave, or its file. Three options make drops the game's
    own objects: an item named in `registry` is handed over as it is, one named in `templates` is a deep copy,
    and any other is what `factory(drop)` returns.

    Methods that take an `entry` accept its id, what it gives, or a Drop of it.
    """

    def __init__(
        self,
        deck: Deck,
        seed: Seed | None = None,
        saved: Mapping[str, Any] | FilePath | None = None,
        registry: Mapping[str, Any] | None = None,
        templates: Mapping[str, Any] | None = None,
        factory: Callable[[Drop], Any] | None = None,
    ) -> None:
        if seed is not None and type(seed) is not int:
            seed = seed_text(seed)
        self.seed = system_seed() if seed is None else seed
        self._book = book_of(deck)
        self._keys: tuple[str, ...] = ()
        self._streams: dict[str, Line] = {}  # also under the other ways to name a table
        self._recent: Line | None = None
        self._memory = Memory()
        if registry is not None or templates is not None or factory is not None:
            self._memory.maker = Maker({} if registry is None else registry, templates or {}, factory)
        if saved is not None:
            from lootwright.dealing.saves import restore

            restore(self, saved, seed)

    @property
    def deck(self) -> Deck:
        return self._book.deck

    def roll(self, table: str | None = None, /, *, only: Any = None, exclude: Any = None, **inputs: Any) -> list[Drop]:
        """The drops of one roll. `only` and `exclude` take tags or items. Inputs may also be given as inputs={...}."""
        return self._deal(table, inputs, only, exclude, False, False)

    def pick(self, table: str | None = None, /, *, only: Any = None, exclude: Any = None, **inputs: Any) -> Any:
        """The item of a roll that gives exactly one drop. Any other roll is an error, and is undone."""
        return self._deal(table, inputs, only, exclude, False, True)[0].item

    def explain(
        self, table: str | None = None, /, *, only: Any = None, exclude: Any = None, **inputs: Any
    ) -> list[Drop]:
        """The same roll as roll() would make, with the `path` of tables and picks behind each drop."""
        return self._deal(table, inputs, only, exclude, True, False)

    def odds(self, table: str | None = None, /, **options: Any) -> "Odds":
        """As deck.odds(), but from its present stock, counters and overrides. It stays as it is."""
        from lootwright.odds import odds

        return odds(self, table, **options)

    def fork(self, key: Seed) -> "Dealer":
        """A dealer whose streams start afresh from this key. It shares all else with this one."""
        fork: Dealer = Dealer.__new__(Dealer)
        fork.seed, fork._book, fork._memory = self.seed, self._book, self._memory
        fork._keys, fork._streams, fork._recent = (*self._keys, seed_text(key)), {}, None
        return fork

    def left(self, table: str) -> dict[str, int]:
        """How much stock each of a table's stocked entries has, by id."""
        plan = self._book.plan(table)
        with self._memory:
            record = self._memory.record(plan)
            return {rule.id: record.left(rule) for rule in plan.stocked}

    def misses(self, table: str) -> dict[str, int]:
        """A table's counters, by id."""
        plan = self._book.plan(table)
        with self._memory:
            return dict(zip([rule.id for rule in plan.counters], self._memory.record(plan).misses, strict=True))

    def put_back(self, table: str, entry: Any) -> None:
        """Return one hit to the stock of an entry of this table, or of a pool nested in it."""
        with self._memory:
            rules = self._find(table, entry, nested=True)
            for rule in rules:
                record = self._memory.record(rule.plan)
                if record.hits.get(rule.index):
                    self._memory.add_hits(record, rule, -1)
                    return
        why = "has no stock" if rules[0].stock < 0 else "has all its stock"
        raise UsageError(f'entry "{rules[0].id}" of table "{rules[0].plan.name}" {why}, so none can be put back')

    def refill(self, event: str | None = None, *, table: str | None = None) -> None:
        """Bring back the stock, and forget the kept result, of the tables that this event refills; or of one."""
        if (event is None) == (table is None):
            raise UsageError('refill needs an event or a table\nWrite refill("zone") or refill(table="rooms").')
        if event is not None and event not in self.deck.events:
            raise UsageError(f'no table refills on "{event}"\n{did_you_mean(event, self.deck.events, "events")}')
        named = None if table is None else self._book.plan(table)
        with self._memory:
            for plan, record in self._memory.records.items():
                if plan is named or (event is not None and plan.table.refill == event):
                    self._memory.refill(record)

    def override(
        self,
        table: str,
        entry: Any,
        *,
        weight: float | None = None,
        chance: float | str | None = None,
        enabled: bool | None = None,
        always: bool | None = None,
    ) -> None:
        """Change an entry for this dealer and its forks, until lift(). `enabled` takes the place of its `when`."""
        changes = {"weight": weight, "chance": chance, "enabled": enabled, "always": always}
        rules = self._find_by_ids(table, entry)
        with self._memory:
            record = self._memory.record(rules[0].plan)
            overrides = dict(record.overrides or {})
            for rule in rules:
                overrides[rule.index] = overrides.get(rule.index, NO_OVERRIDE).changed(
                    rule.plan.table, rule.entry, changes
                )
            self._memory.change(record, "overrides", overrides)
            self._memory.change(self._memory, "is_overridden", True)

    def force(self, table: str, entry: Any) -> None:
        """Make each roll of the table hit only this entry, its own or a nested table's, until lift().

        It is for tests: conditions and filters do not stop it, and it uses no stock and moves no counter.
        """
        rule = self._find_by_ids(table, entry, nested=True)[0]
        with self._memory:
            self._memory.change(self._memory.record(self._book.plan(table)), "forced", rule)
            self._memory.change(self._memory, "is_overridden", True)

    def lift(self, table: str | None = None, entry: Any = None) -> None:
        """End the overrides and the forcing of one entry, of one table, or of all tables."""
        memory = self._memory
        with memory:
            for record in list(memory.records.values()) if table is None else [memory.record(self._book.plan(table))]:
                is_forced = record.forced is not None
                rules = None if entry is None or table is None else self._find_by_ids(table, entry, is_forced)
                if rules is None or record.forced in rules:
                    memory.change(record, "forced", None)
                lifted = [rule.index for rule in rules or record.plan.rules if rule.plan is record.plan]
                remaining = dict(record.overrides or {})
                for index in lifted:
                    remaining.pop(index, None)
                memory.change(record, "overrides", remaining or None)
            in_force = [record for record in memory.records.values() if record.overrides or record.forced]
            memory.change(memory, "is_overridden", len(in_force) > 0)

    def weight(self, table: str, entry: Any, /, **inputs: Any) -> float:
        """An entry's weight (or its chance) as it stands, with overrides. 0 if it is switched off or spent."""
        rule = self._find(table, entry)[0]
        with self._memory:
            record = self._memory.record(rule.plan)
            weighing = self._memory.weighing(rule.plan, record, self._book.inputs(inputs), len(rule.plan.let) > 0)
            misses = record.misses[rule.counter] if rule.counter >= 0 else 0
            return max(0.0, weighing.rate(rule, misses, record.left(rule))) if record.left(rule) else 0.0

    def before_roll(self, function: Function, table: str | None = None) -> Function:
        """Call function(dealer, table) before each roll of one table or of all, nested rolls included."""
        return self._hook("before_roll", function, table)

    def on_hit(self, function: Function, table: str | None = None) -> Function:
        """Call function(dealer, table, entry) on each hit."""
        return self._hook("on_hit", function, table)

    def after_roll(self, function: Function, table: str | None = None) -> Function:
        """Call function(dealer, table, drops) after each roll. It may change the list."""
        return self._hook("after_roll", function, table)

    def remove_hook(self, function: Callable[..., object]) -> None:
        self._memory.hooks = Hooks([hook for hook in self._memory.hooks or () if hook.function != function]) or None

    def save(self, path: FilePath | None = None) -> dict[str, Any]:
        """Its state as plain JSON values, also written to `path` if that is given. Hooks are not part of it."""
        from lootwright.dealing.saves import save

        return save(self, path)

    @property
    def orphans(self) -> dict[str, Any]:
        """Saved state, by table, whose entry or table is gone from the deck. It stays in later saves."""
        from copy import deepcopy

        return deepcopy(self._memory.orphans or {})

    def __repr__(self) -> str:
        return f"<Dealer with seed {self.seed!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        from lootwright.dealing.saves import snapshot

        return _rebuilt, (self.deck, snapshot(self), self._memory.hooks, self._memory.maker)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Dealer":
        return _rebuilt(*self.__reduce__()[1])  # hooks and registered things are not copied

    def _deal(
        self, table: str | None, given: dict[str, Any], only: Any, exclude: Any, explaining: bool, single: bool
    ) -> list[Drop]:
        if table is None and "table" not in self._book.defaults:
            table = given.pop("table", None)
        line = self._recent
        if line is None or line[2] is not table:
            line = self._recent = (self._streams.get(table) if type(table) is str else None) or self._line(table)
        plan, stream, _ = line
        inputs = self._book.inputs(given) if given else self._book.defaults
        guard = None if only is None and exclude is None else self._book.filter(only, exclude)
        memory = self._memory
        calls_out = plan.calls_functions or memory.hooks is not None or memory.maker is not None
        is_shared = calls_out or plan.reaches_state or memory.is_overridden
        mark = memory.begin(calls_out) if is_shared else None
        a, b, c, counter = stream._a, stream._b, stream._c, stream._counter
        is_done = False
        try:
            if is_shared and memory.calls > 1:  # from a hook, so the roll around this one may yet be undone
                memory.change(stream, "state", stream.state)
            roll = Roll.__new__(Roll)  # compiled, this costs a fraction of a call
            drops = roll._run(self, memory, stream, plan, inputs, guard, explaining)
            if single and len(drops) != 1:
                raise RollError(f'table "{plan.name}" gave {len(drops)} drops, not one\nUse roll() for this table.')
            if memory.maker is not None:
                memory.maker.make(drops)
            is_done = True
        finally:
            if not is_done:
                if is_shared:
                    memory.abandon(mark)
                stream._a, stream._b, stream._c, stream._counter = a, b, c, counter
            if is_shared:
                memory.end()
        return drops

    def _line(self, table: str | None) -> Line:
        plan = self._book.plan(table)
        line = self._streams.get(plan.name)
        if line is None:
            line = self._streams.setdefault(
                plan.name, (plan, Stream(self.seed, *self._keys, plan.name), table if table == plan.name else plan.name)
            )
        return self._streams.setdefault(table, (plan, line[1], table)) if type(table) is str else (plan, line[1], table)

    def _find(self, table: str, entry: Any, nested: bool = False) -> list[Rule]:
        if isinstance(entry, Drop):
            entry = entry.entry if isinstance(entry.entry, Entry) and not entry.parts else entry.name
        return self._book.find(table, entry, nested)

    def _find_by_ids(self, table: str, entry: Any, nested: bool = False) -> list[Rule]:
        """For changes that a save must be able to file."""
        found = self._find(table, entry, nested)
        named = set(found)
        for id in dict.fromkeys([rule.id for rule in found]):
            if not named.issuperset(found[0].plan.rules_with_id(id)):
                fix = f'Give this one an "id" of its own, or name them all as "{id}".'
                raise UsageError(f'table "{found[0].plan.name}" has several entries with the id "{id}"\n{fix}')
        return found

    def _hook(self, moment: str, function: Function, table: str | None) -> Function:
        if not callable(function):
            raise UsageError(f'a hook is a function, not {function!r:.40}\nWrite {moment}(function, table="name").')
        hook = Hook(moment, None if table is None else self.deck.table_name(table), function)
        self._memory.hooks = Hooks([*(self._memory.hooks or ()), hook])
        return function


def memory_of(dealer: Dealer) -> Memory:
    """Its stock, counters, overrides and hooks: the dealer's own, not a copy."""
    return dealer._memory


def stream_of(dealer: Dealer, table: str) -> Stream:
    """The stream that its rolls of this table draw from."""
    stream: Stream = dealer._line(table)[1]
    return stream


def _rebuilt(deck: Deck, state: dict[str, Any], hooks: Hooks | None, maker: Maker | None) -> Dealer:
    from lootwright.dealing.saves import apply

    dealer = Dealer(deck)
    apply(dealer, state)
    dealer._memory.hooks, dealer._memory.maker = hooks, maker
    return dealer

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
from lootwright.tables.fields import name_of

if TYPE_CHECKING:
    from lootwright.odds import Odds

Line = tuple[Plan, Stream, str | None]  # with the name that the caller used
Function = TypeVar("Function", bound=Callable[..., object])
_NO_DEFAULT: Any = object()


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
        self._parent: Dealer | None = None  # for a fork: the dealer that keeps it, or else any that it comes from
        self._forks: dict[str, Dealer] | None = None
        self._unused_streams: dict[str, str] | None = None  # of a fork's saved tables that the deck no longer has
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

    def pick(
        self,
        table: str | None = None,
        /,
        *,
        default: Any = _NO_DEFAULT,
        only: Any = None,
        exclude: Any = None,
        **inputs: Any,
    ) -> Any:
        """The item of a roll that gives one drop.

        An empty roll counts as any other: it gives `default`, or with none is an error. A roll of several drops is an
        error, and uses no stock.
        """
        if default is not _NO_DEFAULT and "default" in self._book.defaults:  # the deck has an input of that name
            inputs["default"], default = default, _NO_DEFAULT
        drops = self._deal(table, inputs, only, exclude, False, True)
        if drops:
            return drops[0].item
        if default is _NO_DEFAULT:
            raise RollError("the roll gave 0 drops, not one\nSay what to give then, as in pick(default=None).")
        return default

    def explain(
        self, table: str | None = None, /, *, only: Any = None, exclude: Any = None, **inputs: Any
    ) -> list[Drop]:
        """The same roll as roll() would make, with the `path` of tables and picks behind each drop."""
        return self._deal(table, inputs, only, exclude, True, False)

    def odds(self, table: str | None = None, /, **options: Any) -> "Odds":
        """As deck.odds(), but from its present stock, counters and overrides. It stays as it is.

        Its hooks are called only with call_hooks=True.
        """
        from lootwright.odds import odds

        return odds(self, table, **options)

    def fork(self, key: Seed, *, keep: bool = False) -> "Dealer":
        """A dealer whose streams start afresh from this key. It shares all else with this one.

        With `keep`, this dealer keeps the fork and saves it, and gives the same one for that key from then on.
        """
        return self._kept_fork(seed_text(key)) if keep else self._fork((*self._keys, seed_text(key)), self._parent)

    @property
    def forks(self) -> dict[str, "Dealer"]:
        """The forks that it keeps, by key. Delete one to let it go."""
        with self._memory:
            if self._forks is None:
                self._forks = {}
            return self._forks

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
        """End the overrides and the forcing of one entry, of one table, or of all tables, orphans included."""
        memory = self._memory
        with memory:
            had_orphans = False
            id = None if entry is None else entry.name if isinstance(entry, Drop) else name_of(entry)
            for name in list(memory.orphans or ()):
                if table is None or table in (name, name.partition(":")[2]):
                    had_orphans |= memory.forget_orphans(name, ("overrides", "forced"), table and id)
            try:
                self._lift(table, entry)
            except UsageError:
                if not had_orphans:  # or else the deck may well not know the name
                    raise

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
        with self._memory:
            remaining = [hook for hook in self._memory.hooks or () if hook.function != function]
            self._memory.hooks = Hooks(remaining) or None

    def save(self, path: FilePath | None = None, *, force: bool = False) -> dict[str, Any]:
        """Its state as plain JSON values, also written to `path` if that is given. Hooks are not part of it.

        A file that holds something else is replaced only with `force`.
        """
        from lootwright.dealing.saves import save

        return save(self, path, force)

    @property
    def orphans(self) -> dict[str, Any]:
        """Saved state, by table, whose entry or table is gone from the deck. It stays in later saves."""
        from copy import deepcopy

        return deepcopy(self._memory.orphans or {})

    def __repr__(self) -> str:
        return f"<Dealer with seed {self.seed!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A fork goes by way of its parent, so that those which are pickled together still share their state."""
        from lootwright.dealing.saves import written_streams

        if self._parent is None:
            return _rebuilt, self._whole()
        is_kept = (self._parent._forks or {}).get(self._keys[len(self._keys) - 1]) is self
        return _refork, (self._parent, self._keys, None if is_kept else written_streams(self))

    def __copy__(self) -> "Dealer":
        return _rebuilt(*self._whole())

    def __deepcopy__(self, memo: dict[int, Any]) -> "Dealer":
        from copy import deepcopy

        if self._parent is None:
            return self.__copy__()  # hooks and registered things are not copied
        return _refork(*deepcopy(self.__reduce__()[1], memo))

    def _whole(self) -> tuple[Deck, dict[str, Any], Hooks | None, Maker | None]:
        from lootwright.dealing.saves import snapshot

        return self.deck, snapshot(self), self._memory.hooks, self._memory.maker

    def _fork(self, keys: tuple[str, ...], parent: "Dealer | None") -> "Dealer":
        fork: Dealer = Dealer.__new__(Dealer)
        fork.seed, fork._book, fork._memory = self.seed, self._book, self._memory
        fork._keys, fork._streams, fork._parent = keys, {}, self if parent is None else parent
        fork._recent = fork._forks = fork._unused_streams = None
        return fork

    def _kept_fork(self, key: str) -> "Dealer":
        forks = self.forks
        return forks.get(key) or forks.setdefault(key, self._fork((*self._keys, key), self))

    def _lift(self, table: str | None, entry: Any) -> None:
        memory = self._memory
        for record in list(memory.records.values()) if table is None else [memory.record(self._book.plan(table))]:
            is_forced = record.forced is not None
            rules = None if entry is None or table is None else self._find_by_ids(table, entry, is_forced)
            if rules is None or record.forced in rules:
                memory.change(record, "forced", None)
            remaining = dict(record.overrides or {})
            for rule in rules or record.plan.rules:
                if rule.plan is record.plan:
                    remaining.pop(rule.index, None)
                    if memory.orphans is not None:
                        memory.forget_orphans(record.plan.name, ("overrides",), rule.id)
            memory.change(record, "overrides", remaining or None)
        in_force = [record for record in memory.records.values() if record.overrides or record.forced]
        memory.change(memory, "is_overridden", len(in_force) > 0)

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
        is_done = False
        try:
            roll = Roll.__new__(Roll)  # compiled, this costs a fraction of a call
            drops = roll._run(self, memory, stream, plan, inputs, guard, explaining)
            if single and len(drops) > 1:
                raise RollError(f'table "{plan.name}" gave {len(drops)} drops, not one\nUse roll() for this table.')
            if memory.maker is not None:
                memory.maker.make(drops)
            is_done = True
        finally:
            if is_shared:
                if not is_done:  # the stream goes on, or the next call would fail in the same way
                    memory.abandon(mark)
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
        with self._memory:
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


def _refork(parent: Dealer, keys: tuple[str, ...], streams: dict[str, Any] | None) -> Dealer:
    """With no streams, it is one that the parent keeps."""
    from lootwright.dealing.saves import read_streams

    if streams is None:
        return parent._kept_fork(keys[len(keys) - 1])
    fork = parent._fork(keys, None)
    read_streams(fork, streams)
    return fork

"""The dealer: a game's handle on a deck."""

from collections import UserDict
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import TYPE_CHECKING, Any, TypeVar

from lootwright.dealing.engine.chances import Chances, chances
from lootwright.dealing.engine.interpreter import Roll
from lootwright.dealing.hooks import Hook, Hooks
from lootwright.dealing.maker import Maker
from lootwright.dealing.program.deck import Program, program_of
from lootwright.dealing.program.override import NO_OVERRIDE
from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.dealing.state.dealer_state import DealerState, TableState
from lootwright.errors import RollError, UsageError, did_you_mean
from lootwright.files import FilePath
from lootwright.portable import IN_PYTHON
from lootwright.sampling.stream import Seed, Stream, seed_text, system_seed
from lootwright.tables import Deck, Entry, Table
from lootwright.tables.deck import asks_odds
from lootwright.tables.drop import Drop
from lootwright.tables.fields import name_of
from lootwright.tables.variables import check_variable, checked_variables

if TYPE_CHECKING:
    from lootwright.odds import Odds
    from lootwright.tables.mixes import Rolled

Line = tuple[CompiledTable, Stream, str | None]  # with the name that the caller used
Function = TypeVar("Function", bound=Callable[..., object])
_NO_DEFAULT: Any = object()
_ONLY_ROLL = Roll.__new__(Roll)  # for exported code, where no roll begins inside another, and a new one is garbage


class Dealer:
    """Rolls a deck, and owns all that changes: streams, stock, counters, variables, overrides. Threads may share one.

    Make one with deck.dealer(). `saved` is what save() gave, or its file. Three options make drops the game's
    own objects: an item named in `registry` is handed over as it is, one named in `templates` is a deep copy,
    and any other is what `factory(drop)` returns. `world` is another dealer of the deck, which owns the state of the
    tables with `scope: world`.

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
        world: "Dealer | None" = None,
    ) -> None:
        self._start(program_of(deck), seed, world)
        if registry is not None or templates is not None or factory is not None:
            self._state.maker = Maker({} if registry is None else registry, templates or {}, factory)
        if saved is not None:
            from lootwright.dealing.state.save_files import restore

            restore(self, saved, seed)

    @property
    def deck(self) -> Deck:
        return self._program.deck

    def roll(self, table: str | None = None, /, *, only: Any = None, exclude: Any = None, **inputs: Any) -> list[Drop]:
        """The drops of one roll. `only` and `exclude` take tags or items. Inputs may also be given as inputs={...}."""
        return self._deal(table, inputs, only, exclude, False, False, [])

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
        if default is not _NO_DEFAULT and "default" in self._program.defaults:  # the deck has an input of that name
            inputs["default"], default = default, _NO_DEFAULT
        drops = self._deal(table, inputs, only, exclude, False, True, [])
        if drops:
            return drops[0].item
        if default is _NO_DEFAULT:
            raise RollError("the roll gave 0 drops, not one", "Say what to give then, as in pick(default=None).")
        return default

    def explain(
        self, table: str | None = None, /, *, only: Any = None, exclude: Any = None, **inputs: Any
    ) -> list[Drop]:
        """The same roll as roll() would make, with the `path` of tables and picks behind each drop."""
        return self._deal(table, inputs, only, exclude, True, False, [])

    def chances(self, table: str | None = None, /, *, only: Any = None, exclude: Any = None, **inputs: Any) -> Chances:
        """Of each item and tag in its next roll, as a game's exported dealer finds them. It calls no hooks."""
        return self._chances(table, inputs, only, exclude)

    @asks_odds
    def odds(self, table: "Rolled" = None, /, **options: Any) -> "Odds":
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
    def forks(self) -> "Forks":
        """The forks that it keeps, by key. Delete one to let it go."""
        return Forks(self)

    @property
    def variables(self) -> "Variables":
        """The deck's variables as they stand, by name. The game may assign them."""
        return Variables(self)

    def left(self, table: str) -> dict[str, int]:
        """How much stock each of a table's stocked entries has, by id."""
        compiled = self._program.table(table)
        with self._state:
            table_state = self._state.of(compiled)
            return {entry.id: table_state.left(entry) for entry in compiled.stocked}

    def misses(self, table: str) -> dict[str, int]:
        """A table's counters, by id."""
        compiled = self._program.table(table)
        with self._state:
            return dict(zip([entry.id for entry in compiled.counters], self._state.of(compiled).misses, strict=True))

    def put_back(self, table: str, entry: Any) -> None:
        """Return one hit to the stock of an entry of this table, or of a pool nested in it."""
        self._before_change()
        with self._state:
            entries = self._find(table, entry, nested=True)
            for each in entries:
                table_state = self._state.of(each.owner)
                if table_state.hits.get(each.index):
                    self._state.add_hits(table_state, each, -1)
                    return
        why = "has no stock" if entries[0].stock < 0 else "has all its stock"
        raise UsageError(f'entry "{entries[0].id}" of table "{entries[0].owner.name}" {why}, so none can be put back')

    def refill(self, event: str | None = None, *, table: str | None = None) -> None:
        """Bring back the stock, and forget the kept result, of the tables that this event refills; or of one."""
        self._before_change()
        if (event is None) == (table is None):
            raise UsageError("refill needs an event or a table", 'Write refill("zone") or refill(table="rooms").')
        if event is not None and event not in self.deck.events:
            raise UsageError(f'no table refills on "{event}"', did_you_mean(event, self.deck.events, "events"))
        with self._state:
            if table is not None:
                self._state.refill(self._own(self._program.table(table)))
            for compiled, table_state in self._state.tables.items():
                if event is not None and compiled.source.refill == event and self._state.owns(compiled):
                    self._state.refill(table_state)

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
        self._before_change()
        changes = {"weight": weight, "chance": chance, "enabled": enabled, "always": always}
        entries = self._find_by_ids(table, entry)
        with self._state:
            table_state = self._own(entries[0].owner)
            overrides = dict(table_state.overrides or {})
            for each in entries:
                overrides[each.index] = overrides.get(each.index, NO_OVERRIDE).changed(
                    each.owner.source, each.source, changes
                )
            self._state.change(table_state, "overrides", overrides)
            self._state.change(self._state, "is_overridden", True)

    def force(self, table: str, entry: Any) -> None:
        """Make each roll of the table hit only this entry, its own or a nested table's, until lift().

        It is for tests: conditions and filters do not stop it, and it uses no stock and moves no counter.
        """
        self._before_change()
        found = self._find_by_ids(table, entry, nested=True)[0]
        with self._state:
            self._state.change(self._own(self._program.table(table)), "forced", found)
            self._state.change(self._state, "is_overridden", True)

    def lift(self, table: str | None = None, entry: Any = None) -> None:
        """End the overrides and the forcing of one entry, of one table, or of all tables, orphans included."""
        self._before_change()
        state = self._state
        with state:
            had_orphans = False
            id = None if entry is None else entry.name if IN_PYTHON and isinstance(entry, Drop) else name_of(entry)
            for name in list(state.orphans or ()):
                if table is None or table in (name, name.partition(":")[2]):
                    had_orphans |= state.forget_orphans(name, ("overrides", "forced"), table and id)
            try:
                self._lift(table, entry)
            except UsageError:
                if not had_orphans:  # or else the deck may well not know the name
                    raise

    def weight(self, table: str, entry: Any, /, **inputs: Any) -> float:
        """An entry's weight (or its chance) as it stands, with overrides. 0 if it is switched off, spent or cooling."""
        found = self._find(table, entry)[0]
        with self._state:
            table_state = self._state.of(found.owner)
            weights = self._state.weights(
                found.owner,
                table_state,
                self._state.with_variables(self._program.inputs(inputs)),
                len(found.owner.let) > 0,
            )
            misses = table_state.misses[found.counter] if found.counter >= 0 else 0
            left = 0 if found.key in table_state.waits else table_state.left(found)
            return max(0.0, weights.rate(found, misses, left)) if left else 0.0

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
        with self._state:
            remaining = [hook for hook in self._state.hooks or () if hook.function != function]
            self._state.hooks = Hooks(remaining) or None

    def save(self, path: FilePath | None = None, *, force: bool = False) -> dict[str, Any]:
        """Its state as plain JSON values, also written to `path` if that is given. Hooks are not part of it.

        A file that holds something else is replaced only with `force`.
        """
        from lootwright.dealing.state.save_files import save

        return save(self, path, force)

    @property
    def orphans(self) -> dict[str, Any]:
        """Saved state, by table, whose entry or table is gone from the deck. It stays in later saves."""
        from copy import deepcopy

        return deepcopy(self._state.orphans or {})

    def __repr__(self) -> str:
        return f"<Dealer with seed {self.seed!r}>" if self._state.recorder is None else "<Dealer of a store>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A fork goes by way of its parent, so that those which are pickled together still share their state."""
        from lootwright.dealing.state.saves import written_streams

        if self._parent is None:
            return _rebuilt, (*self._whole(False), self._world)
        is_kept = (self._parent._forks or {}).get(self._keys[len(self._keys) - 1]) is self
        return _refork, (self._parent, self._keys, None if is_kept else written_streams(self))

    def __copy__(self) -> "Dealer":
        return _rebuilt(*self._whole(True))

    def __deepcopy__(self, memo: dict[int, Any]) -> "Dealer":
        from copy import deepcopy

        if self._parent is None:
            return _rebuilt(
                *self._whole(False), deepcopy(self._world, memo)
            )  # hooks and registered things are not copied
        return _refork(*deepcopy(self.__reduce__()[1], memo))

    def _start(self, program: Program, seed: Any, world: Any) -> "Dealer":
        self.seed: Seed = system_seed() if seed is None else seed if type(seed) is int else seed_text(seed)
        self._program = program
        self._keys: tuple[str, ...] = ()
        self._streams: dict[str, Line] = {}  # also under the other ways to name a table
        self._recent: Line | None = None
        self._parent: Dealer | None = None  # for a fork: the dealer that keeps it, or else any that it comes from
        self._forks: dict[str, Dealer] | None = None
        self._unused_streams: dict[str, str] | None = None  # of a fork's saved tables that the deck no longer has
        self._state = DealerState(program.variables)
        self._world: Dealer | None = None
        if world is not None:
            self._join(world)
        return self

    def _join(self, world: Any) -> None:
        if isinstance(world, Dealer):
            self._world = world
        if self._world is None or self._world._program is not self._program:
            raise UsageError("a world is another dealer of the same deck", "Make both from one loaded deck.")
        self._state.join(self._world._state, [self._program.table(name) for name in self.deck.world_tables])

    def _before_change(self) -> None:
        if IN_PYTHON and self._state.recorder is not None:
            self._state.recorder.before_change()

    def _chances(self, table: str | None, given: dict[str, Any], only: Any, exclude: Any) -> Chances:
        guard = None if only is None and exclude is None else self._program.filter(only, exclude)
        with self._state:
            found = chances(self._state, self._program.table(table), self._program.inputs(given), guard)
        return found._replace(method="without hooks") if IN_PYTHON and self._state.hooks is not None else found

    def _assign(self, values: dict[str, Any]) -> None:
        if IN_PYTHON and self._state.recorder is not None:
            self._state.recorder.before_assignment()
        checked = checked_variables(self._program.variables, values)
        with self._state:
            self._state.assign({**self._state.variables, **checked})

    def _variable(self, name: str) -> Any:
        check_variable(self._program.variables, name)
        return self._state.variables[name]

    def _own(self, table: CompiledTable) -> TableState:
        """For a change that only the owner of a table's state may make."""
        if not self._state.owns(table):
            raise UsageError(f'table "{table.name}" belongs to the world', "Make this call on the world's dealer.")
        return self._state.of(table)

    def _whole(self, with_world: bool) -> tuple[Deck, dict[str, Any], Hooks | None, Maker | None]:
        from lootwright.dealing.state.saves import as_saved

        return self.deck, as_saved(self, False, with_world), self._state.hooks, self._state.maker

    def _fork(self, keys: tuple[str, ...], parent: "Dealer | None") -> "Dealer":
        fork: Dealer = Dealer.__new__(Dealer)
        fork.seed, fork._program, fork._state = self.seed, self._program, self._state
        fork._keys, fork._streams, fork._parent = keys, {}, self if parent is None else parent
        fork._recent = fork._world = fork._forks = fork._unused_streams = None
        return fork

    def _kept_forks(self) -> dict[str, "Dealer"]:
        with self._state:
            if self._forks is None:
                self._forks = {}
            return self._forks

    def _kept_fork(self, key: str) -> "Dealer":
        self._before_change()
        forks = self._kept_forks()
        return forks.get(key) or forks.setdefault(key, self._fork((*self._keys, key), self))

    def _lift(self, table: str | None, entry: Any) -> None:
        state = self._state
        owned = [each for each in state.tables.values() if state.owns(each.table)]
        for table_state in owned if table is None else [self._own(self._program.table(table))]:
            is_forced = table_state.forced is not None
            entries = None if entry is None or table is None else self._find_by_ids(table, entry, is_forced)
            if entries is None or table_state.forced in entries:
                state.change(table_state, "forced", None)
            remaining = dict(table_state.overrides or {})
            for each in entries or table_state.table.entries:
                if each.owner is table_state.table:
                    remaining.pop(each.index, None)
                    if state.orphans is not None:
                        state.forget_orphans(table_state.table.name, ("overrides",), each.id)
            state.change(table_state, "overrides", remaining or None)
        in_force = [table_state for table_state in state.tables.values() if table_state.overrides or table_state.forced]
        state.change(state, "is_overridden", len(in_force) > 0)

    def _deal(
        self,
        name: str | None,
        given: dict[str, Any],
        only: Any,
        exclude: Any,
        explaining: bool,
        single: bool,
        out: list[Drop],
    ) -> list[Drop]:
        if IN_PYTHON and name is None and "table" not in self._program.defaults:
            name = given.pop("table", None)
        line = self._recent
        if line is None or line[2] is not name:
            line = self._recent = (self._streams.get(name) if type(name) is str else None) or self._line(name)
        table, stream, _ = line
        inputs = self._program.inputs(given) if given else self._program.defaults
        guard = None if only is None and exclude is None else self._program.filter(only, exclude)
        state = self._state
        if IN_PYTHON and state.recorder is not None:
            state.recorder.before_roll(id(out), table.name, inputs, only, exclude, self._keys)
        calls_out = table.calls_functions or state.hooks is not None or state.maker is not None
        is_shared = calls_out or table.reaches_state or state.is_overridden
        mark = state.begin(calls_out) if is_shared else None
        is_done = False
        try:
            roll = Roll.__new__(Roll) if IN_PYTHON else _ONLY_ROLL  # compiled, this costs a fraction of a call
            drops = roll._run(self, state, stream, table, inputs, guard, explaining, out)
            if single and len(drops) > 1:
                raise RollError(f'table "{table.name}" gave {len(drops)} drops, not one', "Use roll() for this table.")
            if state.maker is not None:
                state.maker.make(drops)
            is_done = True
        finally:
            if is_shared:
                if not is_done:  # the stream goes on, or the next call would fail in the same way
                    state.abandon(mark)
                state.end()
        if IN_PYTHON and state.recorder is not None:
            state.recorder.after_roll(id(out), drops)
        return drops

    def _line(self, name: str | None) -> Line:
        table = self._program.table(name)
        line = self._streams.get(table.name)
        if line is None:
            line = self._streams.setdefault(
                table.name,
                (table, Stream(self.seed, *self._keys, table.name), name if name == table.name else table.name),
            )
        return self._streams.setdefault(name, (table, line[1], name)) if type(name) is str else (table, line[1], name)

    def _find(self, table: str, entry: Any, nested: bool = False) -> list[CompiledEntry]:
        if IN_PYTHON and isinstance(entry, Drop):
            entry = entry.entry if isinstance(entry.entry, Entry) and not entry.parts else entry.name
        return self._program.find(table, entry, nested)

    def _find_by_ids(self, table: str, entry: Any, nested: bool = False) -> list[CompiledEntry]:
        """For changes that a save must be able to file."""
        found = self._find(table, entry, nested)
        named = set(found)
        for id in dict.fromkeys([each.id for each in found]):
            if not named.issuperset(found[0].owner.entries_with_id(id)):
                fix = f'Give this one an "id" of its own, or name them all as "{id}".'
                raise UsageError(f'table "{found[0].owner.name}" has several entries with the id "{id}"', fix)
        return found

    def _hook(self, moment: str, function: Function, table: str | None) -> Function:
        if not callable(function):
            raise UsageError(f"a hook is a function, not {function!r:.40}", f'Write {moment}(function, table="name").')
        hook = Hook(moment, None if table is None else self.deck.table_name(table), function)
        with self._state:
            self._state.hooks = Hooks([*(self._state.hooks or ()), hook])
        return function


class Forks(UserDict[Seed, Dealer]):
    """A dealer's own dict of them, in which 7 and "7" are one key."""

    def __init__(self, dealer: Any) -> None:
        self._dealer, self.data = dealer, dealer._kept_forks()

    def __missing__(self, key: Seed) -> Dealer:
        return self.data[seed_text(key)]

    def __contains__(self, key: Any) -> bool:
        return seed_text(key) in self.data

    def __delitem__(self, key: Seed) -> None:
        self._dealer._before_change()
        del self.data[seed_text(key)]


class Variables(MutableMapping[str, int]):
    """A dealer's own. An update that fails changes none."""

    def __init__(self, dealer: Any) -> None:
        self._dealer = dealer

    def __getitem__(self, name: str) -> int:
        value: int = self._dealer._variable(name)
        return value

    def __setitem__(self, name: str, value: int) -> None:
        self._dealer._assign({name: value})

    def __delitem__(self, name: str) -> None:
        raise UsageError("a dealer has all of its deck's variables", "Assign this one its first value.")

    def __iter__(self) -> Iterator[str]:
        return iter(list[str](self._dealer.deck.variables))

    def __len__(self) -> int:
        return len(self._dealer.deck.variables)

    def __repr__(self) -> str:
        return repr(self._dealer._state.variables)

    def update(self, values: Any = (), /, **named: int) -> None:
        self._dealer._assign(dict(values, **named))


def lone_dealer(table: Table, seed: Seed | None, inputs: Mapping[str, Any] | None) -> Dealer:
    """For a table that is rolled with no deck."""
    return Dealer(Deck({"table": table}, inputs), seed)


def _rebuilt(
    deck: Deck, state: dict[str, Any], hooks: Hooks | None, maker: Maker | None, world: Dealer | None = None
) -> Dealer:
    from lootwright.dealing.state.saves import apply

    dealer = Dealer(deck, world=world)
    apply(dealer, state)
    dealer._state.hooks, dealer._state.maker = hooks, maker
    return dealer


def _refork(parent: Dealer, keys: tuple[str, ...], streams: dict[str, Any] | None) -> Dealer:
    """With no streams, it is one that the parent keeps."""
    from lootwright.dealing.state.saves import read_streams

    if streams is None:
        return parent._kept_fork(keys[len(keys) - 1])
    fork = parent._fork(keys, None)
    read_streams(fork, streams)
    return fork

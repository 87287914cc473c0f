"""What a dealer and its forks remember, with a journal by which a failed roll is undone."""

from _thread import allocate_lock, get_ident
from collections.abc import Callable
from typing import Any

from lootwright.dealing.program.override import Override
from lootwright.dealing.program.table import CompiledEntry, CompiledTable, Scope
from lootwright.dealing.program.weights import UNUSED_STREAM, Weights
from lootwright.errors import UsageError
from lootwright.portable import IN_PYTHON, PythonOnly
from lootwright.sampling.sum_tree import SumTree
from lootwright.tables import Drop

try:
    import cython
except ImportError:
    from lootwright import uncompiled as cython  # type: ignore[no-redef]

Journal = Any  # the last change (owner, field, value), and the journal before it
_SPARE_NOTES: list[list[Any]] = []  # for exported code, where garbage makes a game stutter
_WORTH_KEEPING = 16  # entries: a smaller pool is as quickly made anew
_IDLE_POOLS = 64
_IDLE_ENTRIES = 2_000_000  # in all of one table's idle pools


class TableState:
    """The state of one table. Hits are kept rather than stock, so that a patch can raise the stock."""

    def __init__(self, table: CompiledTable) -> None:
        self.table = table
        self.hits: dict[int, int] = {}  # by the entry's index
        self.spent: int = table.never_stocked  # how many stocked entries have none left
        self.misses: list[int] = table.no_misses  # by the entry's counter; replaced, never changed in place
        self.waits: dict[int, int] = {}  # by index, the rolls that an entry still sits out; likewise
        self.kept: list[Drop] | None = None
        self.overrides: dict[int, Override] | None = None
        self.forced: CompiledEntry | None = None
        self.witness = 0  # where a live entry was last found
        self._pool: SumTree | None = None
        self._pool_weights: Weights | None = None
        self._idle: dict[Weights, tuple[SumTree, int]] | None = None  # each with how much of `_moved` it has seen
        self._moved: list[CompiledEntry] = []  # those whose stock has changed, while a pool is idle
        self._own_weights: Weights | None = None

    def left(self, entry: CompiledEntry) -> int:
        """Its stock; 1 if it is endless."""
        if entry.stock < 0:
            return 1
        hits: int = self.hits.get(entry.key, 0)
        return max(0, entry.stock - hits)

    def pool(self, weights: Weights) -> SumTree:
        """The weights of the stocked entries, by shelf."""
        if self._pool is None or self._pool_weights is not weights:
            return self._switch_pool(weights)
        return self._pool

    def _switch_pool(self, weights: Weights) -> SumTree:
        """The pools of other inputs wait, and catch up with what was drawn meanwhile."""
        size = len(self.table.stocked)
        if self._pool is not None and self._pool_weights is not None and size >= _WORTH_KEEPING:
            if self._idle is None or len(self._idle) > min(_IDLE_POOLS, _IDLE_ENTRIES // size):
                self._idle, self._moved = {}, []
            self._idle[self._pool_weights] = (self._pool, len(self._moved))
        idle = None if self._idle is None else self._idle.pop(weights, None)
        if idle is None:
            pool = SumTree(self._shelved(weights), UNUSED_STREAM)
        else:
            pool = idle[0]
            for entry in self._moved[idle[1] :]:
                pool._set(entry.shelf, weights.pool_weight(entry, self.left(entry)))
        self._pool, self._pool_weights = pool, weights
        return pool

    def _shelved(self, weights: Weights) -> list[float]:
        return [weights.pool_weight(entry, self.left(entry)) for entry in self.table.stocked]

    def reshelve(self, entry: CompiledEntry, left: int) -> int:
        if self._pool is not None and self._pool_weights is not None:
            self._pool._set(entry.shelf, self._pool_weights.pool_weight(entry, left))
        if self._idle is not None:
            self._moved.append(entry)
            if len(self._moved) > len(self.table.stocked):  # catching up would cost more than starting anew
                self._idle = None
        return 0

    def reshelve_all(self, indexes: dict[int, int]) -> int:
        for index in indexes:
            entry = self.table.entries[index]
            self.reshelve(entry, self.left(entry) if self.hits else entry.stock)
        return 0

    def add_hits(self, entry: CompiledEntry, count: int) -> int:
        before = self.hits.get(entry.key, 0)
        after = before + count
        if after:
            self.hits[entry.key] = after
        else:
            self.hits.pop(entry.key, None)
        self.spent += (after >= entry.stock) - (before >= entry.stock)
        return self.reshelve(entry, entry.stock - after)

    def overridden(self, weights: Weights) -> Weights:
        own = self._own_weights
        if own is None or own.base is not weights or own.overrides is not self.overrides:
            own = self._own_weights = Weights(self.table, weights.scope, weights.is_blind, weights, self.overrides)
        return own


class DealerState:
    """Only tables that were touched have a TableState. Change it between begin() and end(), or in a `with`."""

    def __init__(self, variables: Scope) -> None:
        self.variables = variables  # replaced, never changed in place
        self.tables: dict[CompiledTable, TableState] = {}
        self.orphans: dict[str, Any] | None = None  # saved state whose table or entry the deck no longer has
        self.is_overridden = False
        self.world: DealerState | None = None  # has the same TableState as this one, for each table of the world
        self.hooks: PythonOnly[Any] = None
        self.maker: PythonOnly[Any] = None
        self.recorder: PythonOnly[Any] = None  # a store's, which hears of each call that rolls or changes
        self.is_simulated: PythonOnly[bool] = (
            False  # a copy of it is calling the game's hooks, which must leave this one alone
        )
        self.calls = 0  # in progress: a hook may call the dealer again
        self._recent: TableState | None = None
        self._thread: PythonOnly[int | None] = None  # that holds the lock, if it may come back in
        self._waiting = 0
        self._is_locked: PythonOnly[bool] = False
        if not cython.compiled:  # where it is a cython.pymutex
            self._lock: PythonOnly[Any] = allocate_lock()
        self._journal: Journal = None

    def __enter__(self) -> None:
        self.begin(True)

    def __exit__(self, *_: object) -> None:
        self.end()

    def of(self, table: CompiledTable) -> TableState:
        table_state = self._recent
        if table_state is None or table_state.table is not table:
            table_state = self.tables.get(table)
            if table_state is None:
                table_state = self.tables[table] = TableState(table)
            self._recent = table_state
        return table_state

    def join(self, world: "DealerState", tables: list[CompiledTable]) -> None:
        self.world = world
        with world:
            for table in tables:
                self.tables[table] = world.of(table)

    def owns(self, table: CompiledTable) -> bool:
        return self.world is None or not table.is_of_world

    def weights(self, table: CompiledTable, table_state: TableState | None, scope: Scope, blind: bool) -> Weights:
        weights = Weights.of(table, scope, blind)
        return weights if table_state is None or not table_state.overrides else table_state.overridden(weights)

    def with_variables(self, scope: Scope) -> Scope:
        return {**scope, **self.variables} if scope else self.variables

    def assign(self, variables: Scope) -> int:
        """Within a call. It is as `change`, but quicker."""
        self._note(self, "variables", self.variables)
        self.variables = variables
        return 0

    def add_hits(self, table_state: TableState, entry: CompiledEntry, count: int) -> int:
        if self.calls:
            self._note(table_state, entry, count)
        return table_state.add_hits(entry, count)

    def count_misses(self, table_state: TableState, hit: Any) -> int:
        """`hit` is None, or a pair: a counter whose entry was hit, and the rest in the same form."""
        self._note(table_state, "misses", table_state.misses)
        misses = table_state.misses[:]
        for index in range(len(misses)):
            misses[index] = misses[index] + 1
        while hit is not None:
            misses[hit[0]] = 0
            hit = hit[1]
        table_state.misses = misses
        return 0

    def refill(self, table_state: TableState) -> int:
        drawn = table_state.hits
        self.change(table_state, "kept", None)
        self.change(table_state, "spent", table_state.table.never_stocked)
        self.change(table_state, "hits", {})
        if self.orphans is not None:
            self.forget_orphans(table_state.table.name, ("hits", "kept"), None)
        return table_state.reshelve_all(drawn)

    def forget_orphans(self, table: str, keys: tuple[str, ...], id: str | None) -> bool:
        """Drop these keys of a table's unused state, or only what they have under one id. True if there was any."""
        before = (self.orphans or {}).get(table, {})
        after = {}
        for key, state in before.items():
            if key not in keys:
                after[key] = state
            elif id is not None and (rest := _without(key, state, id)):
                after[key] = rest
        if after != before:
            orphans = {name: each for name, each in {**(self.orphans or {}), table: after}.items() if each}
            self.change(self, "orphans", orphans or None)
        return bool(after != before)

    def change(self, owner: Any, field: str, value: Any) -> int:
        if self.calls:
            self._note(owner, field, getattr(owner, field))
        setattr(owner, field, value)
        return 0

    def _note(self, owner: Any, field: Any, value: Any) -> int:
        if IN_PYTHON or not _SPARE_NOTES:
            self._journal = (owner, field, value, self._journal)
        else:
            note = _SPARE_NOTES.pop()
            note[0], note[1], note[2] = owner, field, value
            note[3] = self._journal
            self._journal = note
        return 0

    def begin(self, may_call_out: bool) -> Journal:
        """Wait for other threads, and return the mark to undo to.

        A mutex costs an eighth of a roll, so it is taken only once a second thread comes, as in a "fast RLock":
        compiled code holds the GIL between a test and a store. Only a call that runs the game's code can come back in,
        so only that one notes its thread.
        """
        if self.world is not None:  # first, so that no two dealers wait for each other
            self.world.begin(may_call_out)
            self.is_overridden |= self.world.is_overridden
        if IN_PYTHON and (self.calls == 0 or self._thread != get_ident()):
            if self.calls or self._waiting or not cython.compiled:
                self._wait()
            self._thread = get_ident() if may_call_out or not cython.compiled else None
        elif self.is_simulated:
            if self.world is not None:
                self.world.end()
            raise UsageError(
                "a hook used the game's own dealer while the odds were being estimated",
                "Let it use the dealer that is its first argument, which is a copy.",
            )
        self.calls += 1
        return self._journal

    def end(self) -> int:
        self.calls -= 1
        if self.calls == 0:
            while not IN_PYTHON and self._journal is not None and len(_SPARE_NOTES) < 256:
                _SPARE_NOTES.append(self._journal)
                self._journal = _SPARE_NOTES[len(_SPARE_NOTES) - 1][3]
            self._journal = self._thread = None
            if self._is_locked:
                self._is_locked = False
                self._lock.release()
        return 0 if self.world is None else self.world.end()

    def pass_to_this_thread(self) -> None:
        """Which goes on with the call in hand, while the one before waits for it."""
        if self._thread is not None:
            self._thread = get_ident()
        if self.world is not None:
            self.world.pass_to_this_thread()

    def _wait(self) -> int:
        if cython.compiled and not (self._is_locked or self._waiting):
            self._lock.acquire()  # for the thread that is inside, which will release it
            self._is_locked = True
        self._waiting += 1
        self._lock.acquire()
        self._waiting -= 1
        self._is_locked = True
        return 0

    def undo(self, mark: Journal) -> int:
        while self._journal is not mark and self._journal is not None:
            owner, field, value, self._journal = self._journal
            if isinstance(field, CompiledEntry):
                TableState.add_hits(owner, field, -value)
            else:
                setattr(owner, field, value)
                if field == "hits":
                    TableState.reshelve_all(owner, value)
        return 0

    def tentatively(self, work: Callable[[], Any]) -> Any:
        """What the work gives. All that it changed is put back."""
        mark = self.begin(True)
        try:
            return work()
        finally:
            self.undo(mark)
            self.end()

    def abandon(self, mark: Journal) -> int:
        """Undo a call that failed, perhaps in the middle of a pick that had set entries aside."""
        for table_state in self.tables.values():
            table_state._pool = table_state._idle = None
        return self.undo(mark)


def _without(key: str, state: dict[str, Any], id: str) -> dict[str, Any]:
    if key == "forced":
        return {} if state["id"] == id else state
    return {name: each for name, each in state.items() if name != id}

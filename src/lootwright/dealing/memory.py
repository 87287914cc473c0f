"""What a dealer and its forks remember, with a journal by which a failed roll is undone."""

from _thread import RLock
from time import sleep
from typing import Any

import cython

from lootwright.dealing.override import Override
from lootwright.dealing.plan import Plan, Rule
from lootwright.dealing.weighing import UNUSED_STREAM, Weighing
from lootwright.errors import UsageError
from lootwright.sampling.sum_tree import SumTree
from lootwright.tables import Drop

Journal = Any  # the last change (owner, field, value), and the journal before it


class Record:
    """The state of one table. Hits are kept rather than stock, so that a patch can raise the stock."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.hits: dict[int, int] = {}  # by the rule's index
        self.spent = plan.never_stocked  # how many stocked entries have none left
        self.misses = plan.no_misses  # by the rule's counter; replaced, never changed in place
        self.kept: list[Drop] | None = None
        self.overrides: dict[int, Override] | None = None
        self.forced: Rule | None = None
        self.witness = 0  # where a live entry was last found
        self._pool: SumTree | None = None
        self._pool_weighing: Weighing | None = None
        self._own_weighing: Weighing | None = None

    def left(self, rule: Rule) -> int:
        """Its stock; 1 if it is endless."""
        if rule.stock < 0:
            return 1
        hits: int = self.hits.get(rule.key, 0)
        return max(0, rule.stock - hits)

    def pool(self, weighing: Weighing) -> SumTree:
        """The weights of the stocked entries, by shelf."""
        if self._pool is None or self._pool_weighing is not weighing:
            weights = [weighing.pool_weight(rule, self.left(rule)) for rule in self.plan.stocked]
            self._pool, self._pool_weighing = SumTree(weights, UNUSED_STREAM), weighing
        return self._pool

    def reshelve(self, rule: Rule, left: int) -> int:
        if self._pool is not None and self._pool_weighing is not None:
            self._pool._set(rule.shelf, self._pool_weighing.pool_weight(rule, left))
        return 0

    def reshelve_all(self, indexes: Any) -> int:
        for index in indexes:
            rule = self.plan.rules[index]
            self.reshelve(rule, self.left(rule) if self.hits else rule.stock)
        return 0

    def add_hits(self, rule: Rule, count: int) -> int:
        before = self.hits.get(rule.key, 0)
        after = before + count
        if after:
            self.hits[rule.key] = after
        else:
            self.hits.pop(rule.key, None)
        self.spent += (after >= rule.stock) - (before >= rule.stock)
        return self.reshelve(rule, rule.stock - after)

    def overridden(self, weighing: Weighing) -> Weighing:
        own = self._own_weighing
        if own is None or own.base is not weighing or own.overrides is not self.overrides:
            own = self._own_weighing = Weighing(self.plan, weighing.scope, weighing.is_blind, weighing, self.overrides)
        return own


class Memory:
    """Only tables that were touched have a record. Change it between begin() and end(), or in a `with`."""

    def __init__(self) -> None:
        self.records: dict[Plan, Record] = {}
        self.orphans: dict[str, Any] | None = None  # saved state whose table or entry the deck no longer has
        self.is_overridden = False
        self.hooks: Any = None
        self.maker: Any = None
        self.is_simulated = False  # a copy of it is calling the game's hooks, which must leave this one alone
        self.calls = 0  # in progress: a hook may call the dealer again
        self._recent: Record | None = None
        self._lock = RLock()
        self._is_held_briefly = False
        self._journal: Journal = None

    def __enter__(self) -> None:
        self.begin(True)

    def __exit__(self, *_: object) -> None:
        self.end()

    def record(self, plan: Plan) -> Record:
        record = self._recent
        if record is None or record.plan is not plan:
            record = self.records.get(plan)
            if record is None:
                record = self.records[plan] = Record(plan)
            self._recent = record
        return record

    def weighing(self, plan: Plan, record: Record | None, scope: dict[str, Any], blind: bool) -> Weighing:
        weighing = Weighing.of(plan, scope, blind)
        return weighing if record is None or not record.overrides else record.overridden(weighing)

    def add_hits(self, record: Record, rule: Rule, count: int) -> int:
        if self.calls:
            self._journal = (record, rule, count, self._journal)
        return record.add_hits(rule, count)

    def count_misses(self, record: Record, hit: Any) -> int:
        """`hit` is None, or a pair: a counter whose entry was hit, and the rest in the same form."""
        self._journal = (record, "misses", record.misses, self._journal)
        misses = record.misses[:]
        for index in range(len(misses)):
            misses[index] = misses[index] + 1
        while hit is not None:
            index, hit = hit
            misses[index] = 0
        record.misses = misses
        return 0

    def refill(self, record: Record) -> int:
        drawn = record.hits
        self.change(record, "kept", None)
        self.change(record, "spent", record.plan.never_stocked)
        self.change(record, "hits", {})
        if self.orphans is not None:
            self.forget_orphans(record.plan.name, ("hits", "kept"), None)
        return record.reshelve_all(drawn)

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
            self._journal = (owner, field, getattr(owner, field), self._journal)
        setattr(owner, field, value)
        return 0

    def begin(self, may_call_out: bool) -> Journal:
        """Wait for other threads, and return the mark to undo to.

        A lock costs as much as a roll. Compiled code is never interrupted between a test and a store, so
        there a flag does for a call that cannot come back in through the game's code.
        """
        if cython.compiled and not may_call_out and self.calls == 0:
            self._is_held_briefly = True
        else:
            self._lock.acquire()
            try:
                while self._is_held_briefly:
                    sleep(1e-5)
                if self.is_simulated:
                    raise UsageError(
                        "a hook used the game's own dealer while the odds were being estimated\n"
                        "Let it use the dealer that is its first argument, which is a copy."
                    )
            except BaseException:
                self._lock.release()
                raise
        self.calls += 1
        return self._journal

    def end(self) -> int:
        self.calls -= 1
        if self._is_held_briefly:
            self._is_held_briefly = False
            self._journal = None
            return 0
        if self.calls == 0:
            self._journal = None
        self._lock.release()
        return 0

    def undo(self, mark: Journal) -> int:
        while self._journal is not mark and self._journal is not None:
            owner, field, value, self._journal = self._journal
            if isinstance(field, Rule):
                owner.add_hits(field, -value)
            else:
                setattr(owner, field, value)
                if field == "hits":
                    owner.reshelve_all(value)
        return 0

    def abandon(self, mark: Journal) -> int:
        """Undo a call that failed, perhaps in the middle of a pick that had set entries aside."""
        for record in self.records.values():
            record._pool = None
        return self.undo(mark)


def _without(key: str, state: dict[str, Any], id: str) -> dict[str, Any]:
    if key == "forced":
        return {} if state["id"] == id else state
    return {name: each for name, each in state.items() if name != id}

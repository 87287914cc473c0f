"""Undo and redo. A step takes back its own change alone, so what came from the disk since then stays."""

from collections.abc import Mapping
from typing import NamedTuple

from lootwright import limits
from lootwright.designer.merging import merge
from lootwright.errors import UsageError


class Step(NamedTuple):
    """The texts of the files that it changed."""

    label: str
    before: dict[str, str]
    after: dict[str, str]


class History:
    def __init__(self) -> None:
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._run: object = None

    def record(self, step: Step, run: object = None) -> None:
        """Steps of one `run` that follow on from each other become one."""
        if run is not None and run == self._run and self.done[-1].after == step.before:
            step = step._replace(before=self.done.pop().before)
        self.done, self.undone, self._run = [*self.done[1 - limits.UNDO_STEPS :], step], [], run

    def end_run(self) -> None:
        self._run = None

    def undo(self, texts: Mapping[str, str]) -> dict[str, str]:
        """From the files' texts now, those that change."""
        return self._reverse(self.done, self.undone, texts, "undone")

    def redo(self, texts: Mapping[str, str]) -> dict[str, str]:
        return self._reverse(self.undone, self.done, texts, "redone")

    def _reverse(self, source: list[Step], target: list[Step], texts: Mapping[str, str], verb: str) -> dict[str, str]:
        if not source:
            return {}
        self.end_run()
        step, changed = source.pop(), {}
        for name, after in step.after.items():
            changed[name], clashes = merge(after, texts[name], step.before[name])
            if clashes:
                source.clear()  # the rest build on this one
                cause = f"{step.label} cannot be {verb}, since the same lines were then changed on disk"
                raise UsageError(cause, "Change them by hand.")
        target.append(Step(step.label, {name: texts[name] for name in changed}, changed))
        return changed

"""One roll of a `stable` table: an exponential race, run as the next reaction method of Gibson and Bruck.

Each entry burns a fuse at the rate of its weight, and the first to burn out is picked and gets a new one. Every fuse,
chance and die comes from the roll's own number and the entry's id, so an entry that is not hit leaves no trace.
"""

from array import array

from lootwright.dealing.engine.picker import Picker
from lootwright.dealing.program.guards import Taken
from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.sampling.stream import Stream

_ONE_ZERO = array("d", [0.0])
_ONE_COUNT = array("q", [0])


class Race:
    def _start(self, table: CompiledTable, stream: Stream) -> int:
        self._number: int = stream._next() >> 11
        self._scratch: Stream = Stream.__new__(Stream)
        self._fuses: array[float] = _ONE_ZERO * len(table.entries)  # what is left of each; 0 until it is lit
        self._rates: array[float] = _ONE_ZERO * len(table.entries)
        self._turns: array[int] = _ONE_COUNT * len(table.entries)  # how often each has been drawn for
        return 0

    def stream_for(self, entry: CompiledEntry | None) -> Stream:
        """For one hit or chance of an entry; or with None, for the table's `let` and `picks`."""
        return self._restarted(Stream.__new__(Stream), entry)

    def pick(self, picker: Picker, budget: int, taken: Taken) -> CompiledEntry | None:
        """As Picker.pick."""
        weighted = picker.weights.weighted
        winner: CompiledEntry | None = None
        soonest = 0.0
        for entry in weighted:
            at, is_used = entry.index, picker.is_used(entry)
            if entry.cost > budget or (is_used and not entry.owner.skips_repeats):
                self._rates[at] = 0.0
            elif not is_used:  # or else it keeps the weight that it had
                self._rates[at] = picker.rate(entry)
            if self._rates[at] > 0:
                if self._fuses[at] <= 0:
                    self._fuses[at] = _exponential(self._restarted(self._scratch, entry).random())
                time = self._fuses[at] / self._rates[at]
                if (winner is None or time < soonest) and (is_used or picker.can_give(entry, taken)):
                    winner, soonest = entry, time
        for entry in weighted:
            at = entry.index
            if self._rates[at] > 0:  # one that is not live may have burnt out too
                self._fuses[at] = 0.0 if entry is winner else self._fuses[at] - self._rates[at] * soonest
        return winner

    def _restarted(self, stream: Stream, entry: CompiledEntry | None) -> Stream:
        if entry is None:
            return stream._restart(self._number, 0, 0)
        self._turns[entry.index] += 1
        return stream._restart(self._number, entry.salt, self._turns[entry.index])


def _exponential(uniform: float) -> float:
    """-log(1 - uniform), above 0. By the series of atanh, since the platforms' log() differ in the last digit."""
    rest, halvings = 1.0 - max(uniform, 1.1102230246251565e-16), 0.0
    while rest < 0.7071067811865476:
        rest *= 2.0
        halvings += 1.0
    ratio = (1.0 - rest) / (1.0 + rest)
    square, series = ratio * ratio, 0.0
    for term in range(9, -1, -1):
        series = series * square + 1.0 / (2 * term + 1)
    return halvings * 0.6931471805599453 + 2.0 * ratio * series

"""Goes through every way that some random work can go, by running it again and again with other answers."""

from typing import Any

_NEGLIGIBLE = 1e-18  # a way that is rarer is not branched any further


class TooManyWays(Exception):
    pass


class Budget:
    def __init__(self, work: int) -> None:
        self.left = work

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise TooManyWays()


class _Fork:
    """One choice. `shares` add up to the chance of coming to it."""

    def __init__(self, answers: list[Any], shares: list[float]) -> None:
        self.answers, self.shares = answers, shares
        self.taken = 0


class Chooser:
    """A stream that has one asks it, in place of drawing. `chance` is that of the way so far."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.chance = 1.0
        self._forks: list[_Fork] = []
        self._depth = 0

    def next_way(self) -> bool:
        """After a run: whether there is another to make."""
        self.chance, self._depth = 1.0, 0
        while self._forks:
            last = self._forks[-1]
            last.taken += 1
            if last.taken < len(last.answers):
                return True
            self._forks.pop()
        return False

    def is_repeating(self) -> bool:
        """Whether the next choice has been met in an earlier run, so that `again` answers it."""
        return self._depth < len(self._forks)

    def again(self) -> Any:
        fork = self._forks[self._depth]
        self._depth += 1
        self.chance = fork.shares[fork.taken]
        return fork.answers[fork.taken]

    def choose(self, answers: list[Any], weights: list[float]) -> Any:
        """None if no weight is above 0."""
        self.budget.spend(1 + len(answers) // 4)
        largest, total = max(weights) if weights else 0.0, 0.0
        fork = _Fork([], [])
        for answer, weight in zip(answers, weights, strict=True):
            if weight > 0 and (self.chance > _NEGLIGIBLE or not fork.answers):
                total += weight / largest
                fork.answers.append(answer)
                fork.shares.append(weight / largest)
        fork.shares = [self.chance * share / total for share in fork.shares]
        self._forks.append(fork if total else _Fork([None], [self.chance]))
        return self.again()

    def succeeds(self, chance: float) -> bool:
        return bool(self.again() if self.is_repeating() else self.choose([True, False], [chance, 1 - chance]))

    def dice(self, count: int, sides: int) -> int:
        """Their total."""
        if self.is_repeating():
            total: int = self.again()
            return total
        self.budget.spend(min(count * count * sides, 1_000_000) * (sides if count > 1 else 1) // 16)
        shares = [1.0]
        for _ in range(count):
            later = [0.0] * (len(shares) + sides - 1)
            for at, share in enumerate(shares):
                for face in range(sides):
                    later[at + face] += share / sides
            shares = later
        chosen: int = self.choose(list(range(count, count + len(shares))), shares)
        return chosen

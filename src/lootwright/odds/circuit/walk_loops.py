"""The inner loops of Markov chains, over arrays of floats or of fractions. Cython has no += for the latter."""

from typing import Any

Array = Any
DUST = 1e-150  # chances below it are dropped, since products that underflow are slow


def spread(
    now: Array, moving: Array, gifts: Array, chances: Array, firsts: Array, targets: Array, given: Array, rounds: Array
) -> None:
    """From the first round on: the chance of being in each state `now`, and the visits to the `gifts`."""
    for turn in range(rounds.shape[0]):
        for state in range(rounds[turn, 0], rounds[turn, 1]):
            moving[state] = now[state]
            now[state] = 0
        for state in range(rounds[turn, 0], rounds[turn, 1]):
            for move in range(firsts[state], firsts[state + 1]):
                now[targets[move]] = now[targets[move]] + moving[state] * chances[move]
                gifts[given[move]] = gifts[given[move]] + moving[state] * chances[move]


def pull_chances(
    values: Array, new: Array, gifts: Array, chances: Array, firsts: Array, targets: Array, given: Array, rounds: Array
) -> None:
    """From the last round back: for each state, the chance of each key from there on."""
    for turn in range(rounds.shape[0] - 1, -1, -1):
        for state in range(rounds[turn, 0], rounds[turn, 1]):
            for key in range(values.shape[1]):
                new[state, key] = 0
            for move in range(firsts[state], firsts[state + 1]):
                gift, target = given[move], targets[move]
                for key in range(values.shape[1]):
                    either = gifts[gift, key] + (1 - gifts[gift, key]) * values[target, key]
                    new[state, key] = new[state, key] + chances[move] * either
        for state in range(rounds[turn, 0], rounds[turn, 1]):
            for key in range(values.shape[1]):
                values[state, key] = new[state, key]


def pull_sums(
    values: Array,
    new: Array,
    shares: Array,
    chances: Array,
    firsts: Array,
    targets: Array,
    given: Array,
    rounds: Array,
    starts: Array,
    gains: Array,
    added: Array,
    widths: Array,
) -> None:
    """The same for the chance of each sum. A gift's `shares` and `gains` begin at its place in `starts`."""
    for done in range(rounds.shape[0]):
        turn = rounds.shape[0] - 1 - done
        for state in range(rounds[turn, 0], rounds[turn, 1]):
            for total in range(widths[done + 1]):
                new[state, total] = 0
            for move in range(firsts[state], firsts[state + 1]):
                target = targets[move]
                for part in range(starts[given[move]], starts[given[move] + 1]):
                    gain, share = gains[part], chances[move] * shares[part]
                    for total in range(widths[done]):
                        after = added[gain, total]
                        new[state, after] = new[state, after] + share * values[target, total]
        for state in range(rounds[turn, 0], rounds[turn, 1]):
            for total in range(widths[done + 1]):
                values[state, total] = new[state, total]


def advance(now: Array, later: Array, chances: Array, firsts: Array, targets: Array, last: Array) -> None:
    """Moves from every state, to `later` and back in turn. After each, it notes the chance of being in the `last`."""
    dust = DUST
    for turn in range(last.shape[0]):
        for state in range(now.shape[0]):
            share, now[state] = now[state], 0
            if share > dust:
                for move in range(firsts[state], firsts[state + 1]):
                    later[targets[move]] += share * chances[move]
        last[turn] = later[later.shape[0] - 1]
        now, later = later, now

"""Small programs in and near the translator's subset, full of calls that change what their neighbours read."""

from random import Random

LIBRARY = """
from array import array
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from math import isqrt
from typing import Any, NamedTuple

from lootwright.portable import IN_PYTHON, PythonOnly, Whole

class Pair(NamedTuple):
    left: int
    right: int = 7

class Stop(Exception):
    def __init__(self, code: int) -> None:
        self.code = code

class Box:
    def __init__(self, n: int) -> None:
        self.n = n
        self.log: list[int] = []
        self.xs: list[int] = [3, 1, 4, 1, 5]
        self.inner: Box | None = None

    def note(self, value: int) -> int:
        self.log.append(value)
        self.n = (self.n * 3 + value) % 11
        return self.n

    def swap(self) -> int:
        self.xs = [self.n, *self.xs[:5]]
        return 1

    def size(self) -> int:
        return 1

    @property
    def top(self) -> int:
        return self.n

    @top.setter
    def top(self, value: int) -> None:
        self.note(value)

    def __getitem__(self, at: int) -> int:
        return self.note(at) + 1

    def __contains__(self, value: int) -> bool:
        return self.note(value) > 4

    def __enter__(self) -> None:
        self.note(-1)

    def __exit__(self, *_: object) -> None:
        self.note(-2)

class Crate(Box):
    def size(self) -> int:
        return self.note(2)

def take(xs: list[int]) -> int:
    return xs.pop() if len(xs) > 3 else 2

def grow(xs: list[int], value: int) -> int:
    if len(xs) < 9:
        xs.append(value)
    return len(xs)

def mixed(first: int, second: int = 2, *, third: int = 3) -> int:
    return (first + 10 * second + 100 * third) % 1000

def total(*values: int) -> int:
    found = 0
    for value in values:
        found = (2 * found + value) % 1000
    return found

def risky(value: int) -> int:
    if value % 3 == 0:
        raise Stop(value)
    return value

def nothing(box: Box) -> None:
    box.note(9)

def noted(box: Box, xs: list[int]) -> Iterator[int]:
    for each in xs[:4]:
        if each == 8:
            return
        yield box.note(each)
    yield from (1, 2)

@lru_cache(maxsize=4)
def square(value: int) -> int:
    return value * value % 97

SQUARES = [each * each for each in range(3)]
"""
START = """
    a, b, t_2, f, flag, text = 1, -2, 3, 0.5, True, "ab"
    box, other = Box(4), Crate(5)
    xs, row = [2, 7, 1, 8, 2], (1, 2)[:]
    ys, d, s = xs, {1: 2, 3: 4}, {1, 2}
    alias, cells = s, array("q", [0]) * 3
    raw = bytearray(b"a") * 3
    v: Any = None
"""
END = "return [a, b, t_2, f * 64, flag, text, xs, ys, row, sorted(alias), list(d.items()), box.log, other.log, box.xs, box.n, v, cells[0], raw.decode()]"

# Each form is filled with others, by their kinds in braces.
FORMS = {
    "int": [
        *["({int} + {int})", "({int} - {int})", "({int} * {int} % 13)", "({int} // 3)", "({int} % -4)", "(-{int})"],
        *["({int} if {test} else {int})", "({int} or {int})", "({int} and {int})", "(a := {int})", "({int} >> 1)"],
        *[
            "{box}.note({int})",
            "{box}.note({int})",
            "take({held})",
            "grow({held}, {int})",
            "box.swap()",
            "{box}.size()",
        ],
        *["{list}[{index}]", "{held}[{index}]", "len({list})", "min({int}, {int})", "max({list})", "{box}.n"],
        *[
            "mixed({int}, third={int}, second={int})",
            "mixed(second={int}, first={int})",
            "total({int}, *{list}, {int})",
        ],
        *["Pair(right={int}, left={int}).left", "Pair({int})[1]", "d.get({int}, {int})", "d.setdefault({int}, {int})"],
        *["d.pop({int}, {int})", "({bool} + {bool})", "{list}.count({int})", "risky({int})", "cells[{index}]"],
        *[
            "len({text})",
            "len(d)",
            "len(s | {{{int}}})",
            "({int}, {int})[{index} % 2]",
            "{{1: {int}, {int}: {int}}}[1]",
        ],
        *["({int} & {int})", "({int} | {bool})", "(({int} << 33 ^ {int}) % 1000)", "abs({int})", "isqrt(abs({int}))"],
        *["sum({list})", "divmod({int}, -3)[{index} % 2]", "{list}.index({int})", "min({list}, key=lambda b: {int})"],
        *["max({list}[3:], default=5)", "next((b for b in {list} for t_2 in row if {test}), 4)", "{box}[{int}]"],
        *["Pair({int})._replace(right={int}, left={int}).left", "mixed({int}, **{{'third': {int}}})", "square({int})"],
        *["SQUARES[{index}]", "raw[{index}]", "raw[{index}:].count(97)", "len({text}.splitlines())"],
    ],
    "index": ["-1", "b % 3 - 3", "{int} % 3", "-({int} % 3)", "0"],
    "bool": [
        *["({int} < {int})", "({int} == {int})", "({int} <= {int} < {int})", "(not {test})", "({float} > {int})"],
        *["({int} in {list})", "({int} not in d)", "({int} in s)", "({int} in ({int}, {int}))", "({list} == {list})"],
        *["({bool} and {bool})", "({bool} or {bool})", "({bool} & {bool})", "({bool} and False)", "({bool} or True)"],
        *["any({test} for b in {list})", "all({test} for b in {list} for t_2 in row)", "any([{bool} for _ in row])"],
        *["isinstance({value}, int)", "({value} is None)", "({int} is None)", "bool({value})", "({text} < {text})"],
        *["({{{int}}} <= s)", "({list} < {list})", "({value} == {value})", "(type({value}) is str)"],
        *["({int} in {box})", "({text} in {text})", "{text}.startswith({text})"],
    ],
    "test": [
        "{bool}",
        "{bool}",
        "{int}",
        "{list}",
        "{value}",
        "({test} and {test})",
        "({test} or {test})",
        "box.inner",
    ],
    "float": [
        "({float} + {int})",
        "({int} / 4)",
        "(-{float})",
        "max({float}, {float})",
        "({float} if {test} else 0.25)",
    ],
    "text": [
        *['f"{{{int}}}:{{{int}}}"', "({text} + {text})", "str({int})", "{text}[{index}:]", "({text} or {text})"],
        *["{text}.strip('a😀')", "{text}.ljust({int} % 5).rstrip()", "{text}.lstrip('é1')", "chr(65 + {int} % 9)"],
    ],
    "held": ["xs", "ys", "box.xs", "{box}.xs"],
    "box": ["box", "other", "(box if {test} else other)"],
    "list": [
        *[
            "{held}",
            "{held}[:]",
            "[{int}, {int}, {int}]",
            "[*{list}, {int}]",
            "[{int}, *{held}, {int}]",
            "sorted({list})",
        ],
        *[
            "({list} + {list})",
            "({list} * 2)",
            "[{int} for a_ in {list}[:4]]",
            "({list} or {list})",
            "list(reversed({list}))",
        ],
        *["[*[b + t_2 for b in row for t_2 in {list}[:3] if {test}], 1, 2, 3]", "sorted({list}, key=lambda b: {int})"],
        *["[*d.values(), *row, {int}]", "list({int} for b in {list}[:4])", "[b * e for b, e in enumerate({list})]"],
        *["{list}[::-1]", "[*noted({box}, {list}), {int}]", "list(map(square, {list}))", "list(filter(None, {list}))"],
        *["list(range({int} % 9, {int} % 9, {index} or 2))", "[b - e for b, e in list(pairwise({list}))]"],
    ],
    "value": [
        *["v", "None", "({bool} or None)", "({int} and None)", "({bool} if {test} else {int})", "nothing({box})"],
        *["d.get({int})", "({test} and {text})", "({int}, {text})", "sum({list})", "abs({int})", "({bool} or {int})"],
    ],
}
LEAVES = {
    "int": ["a", "b", "t_2", "0", "1", "5", "-3", "box.n", "box.note(1)", "take(xs)", "len(xs)"],
    **{"index": ["-1", "0", "2"], "bool": ["flag", "True", "False"], "test": ["flag", "a"], "float": ["f", "1.5"]},
    **{"text": ["text", "''", "'é😀'"], "held": ["xs", "box.xs"], "box": ["box", "other"], "list": ["xs", "box.xs"]},
    "value": ["v", "None", "False"],
}
STATEMENTS = [
    *[
        "a = {int}",
        "b = t_2 = {int}",
        "a, b = {int}, {int}",
        "(a, b), t_2 = ({int}, {int}), a",
        "b, a = Pair({int}, a)",
    ],
    *["{held}[{index}] = {int}", "{held}[{index}] += {int}", "{box}.n = {int}", "{box}.n -= {int}", "a += {int}"],
    *[
        "a, xs[a % 3] = {int}, {int}",
        "xs[0], xs[1] = xs[1], xs[0]",
        "xs[1], b = xs[:2]",
        "box.n, other.n = other.n, box.n",
    ],
    *["d[{int}] = {int}", "d[1] = d.get(1, 0) + {int}", "s.add({int})", "xs += {list}[:2]", "box.xs += [{int}]"],
    *[
        "row += ({int},)",
        "xs = {list}",
        "ys = {list}",
        "{held}.extend({list}[:2])",
        "{held}.append({int})",
        "{int}",
        "{bool}",
    ],
    *[
        "flag = {bool}",
        "f = {float}",
        "text = {text}[:9]",
        "v = {value}",
        "cells[{index}] = {int} * 4294967296 % 9999999967",
    ],
    *["{held}[{index}:{index}] = {list}[:3]", "{held}.sort(key=lambda b: -b)", "{held}.reverse()", "s.update({list})"],
    *["{held}.remove({int})", "{box}.top = {int}", "{box}.top += {int}", "raw[{index}] = 65 + {int} % 26"],
    *["raw[:] = bytes([66 + b % 9 for b in [a] * 3])", "raw[1:] = 'xy'.encode()"],
    *["_ = {int}", "d.update({{{int}: {int}}})", "d = {{b: {int} for b in {list}}}", "d = {{**d, {int}: {int}}}"],
    *["if {test}:\n{block}", "if {test}:\n{block}\nelif {test}:\n{block}\nelse:\n{block}", "with {box}:\n{block}"],
    *[
        "for a in range({int} % 3, {int} % 5):\n{turn}",
        "for b in range(2, -2, -1):\n{turn}",
        "for t_2 in {list}[:3]:\n{turn}",
    ],
    *["for a, b in zip({list}[:2], {held}):\n{turn}", "for a, b in enumerate({list}[:3]):\n{turn}"],
    *["for b in reversed({held}):\n    take(xs)\n    box.note(b)", "for b in ys:\n    grow(ys, {int})"],
    *[
        "for a, b in d.items():\n    d[a] = b + 1\n    box.note(max(d.values()))",
        "while len(box.log) < box.note(0) + {bool}:\n{turn}",
    ],
    *["try:\n{block}\nexcept Stop as stop:\n    a = stop.code", "try:\n{block}\nfinally:\n    box.note({int})"],
]
NEAR = [
    "s |= {{{int}}}",
    "s -= {{1}}",
    "xs *= 2",
    "del xs[0]",
    "v = noted(box, xs)",
    "xs = list(s)",
    "v = reversed(xs)",
    "text = f'{{flag}}'",
]


class Writer(Random):
    def fill(self, form, depth):
        writer = self

        class Parts(dict):
            def __missing__(self, kind):
                if kind in ("block", "turn"):
                    lines = [writer.statement(depth - 1) for _ in range(writer.randint(1, 2))]
                    if kind == "turn" and writer.random() < 0.4:
                        lines.insert(1, f"if {writer.fill('{test}', 1)}:\n    {writer.choice(['break', 'continue'])}")
                    return "    " + "\n".join(lines).replace("\n", "\n    ")
                is_leaf = depth <= 0 or writer.random() < 0.25
                return writer.fill(writer.choice((LEAVES if is_leaf else FORMS)[kind]), depth - 1)

        return form.format_map(Parts())

    def statement(self, depth):
        forms = NEAR if self.random() < 0.01 else [each for each in STATEMENTS if depth > 0 or "\n" not in each]
        return self.fill(self.choice(forms), max(depth, 1))


def random_program(seed):
    """The function p<seed>."""
    writer = Writer(seed)
    body = "\n".join(writer.statement(writer.randint(1, 3)) for _ in range(writer.randint(1, 4)))
    return f"def p{seed}() -> Any:{START}    " + f"{body}\n{END}".replace("\n", "\n    ") + "\n"

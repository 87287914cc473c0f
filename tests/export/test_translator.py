"""Small programs, which must give in each language what they give in Python, or else be refused with their line."""

import json
import os
import subprocess
import warnings
from contextlib import suppress
from textwrap import indent

import pytest

from lootwright.export import csharp, javascript, lua
from lootwright.export.csharp.printer import CSharp
from lootwright.export.javascript.printer import JavaScript
from lootwright.export.lua.printer import Lua
from lootwright.export.translator import Boundary, Sources, Untranslatable, translate, tree
from tests.export.players import LUAS
from tests.export.random_programs import LIBRARY, random_program

PROGRAM = """
Nested = int | Fraction | str | tuple["Nested", ...]

def doubled(value: Nested) -> Nested:
    return tuple([doubled(each) for each in value]) if isinstance(value, tuple) else value * 2

class Named(NamedTuple):
    left: int
    right: str = "r"

class Shape:
    def __init__(self, size: int) -> None:
        self.size = size
        self.hook: PythonOnly[Any] = None

    def area(self) -> int:
        return 0 if self.hook is None else eval("1")

class Square(Shape):
    def area(self) -> int:
        return self.size * self.size

def main() -> Any:
    a, b = 1, 2
    a, b = b, a + b
    grown = [1]
    for each in grown:
        if each < 4:
            grown += [each + 1]
    counted = []
    for at in range(3):
        at += 10
        counted.append(at)
    big: Whole = 3
    keyed: dict[Any, int] = {(1, "a"): 1, Named(2): 2}
    keyed[1, "a"] += 5
    shapes: list[Shape] = [Shape(2), Square(3)]
    if IN_PYTHON:
        assert [*map(lambda: 0, ())] == []
    return [
        [a, b, -7 // 2, -7 % 2, 1 << 40, True + True, 1 < a < b <= 3, 0 or a, "" or "x", [] or [a]],
        [doubled((1, (2,))), str(doubled(Fraction(1, 3))), str(doubled(big**40))],
        [grown, counted, grown[1:-1], [x * y for x in grown if x > 2 for y in (1, 10)]],
        [str(big**40), str(-(big**40) // 7 >> 3), str(-(big**40) % 11), f"{1234567:,}"],
        [keyed[1, "a"], keyed.get((2, "r")), keyed.get((2, "s")), [shape.area() for shape in shapes]],
        [sorted(["\\uffff", "😀", "a"]), len("😀a"), "😀ab"[1:], sorted([(1, "b"), (1, "a"), (0, "c")], key=lambda it: it[0])],
    ]
"""


SHORT = [
    "a = [1, 2, 3]; s = [0, 2]; a[s.pop()] = s.pop(); return a",
    "s = [1, 1, 2]; return s.pop() in s[:]",
    "a, b = 1, 2; (a, b), c = (7, 8), a; return c",
    "box = Box(1); box.note(1) and False; return [box.note(2) > 0 and False, box.log]",
    "box = Box(1); return [any(box.note(it) for it in [0, 1, 2]), box.log]",
    "box = Box(1); return [mixed(second=box.note(1), first=box.note(2)), box.log]",
    "row: tuple[int, ...] = (); row += (1,); return [row, ()]",
    "t_2, _1, new, undefined, py_add = [1, 2, 3, 4, 5]; x, y = [6, 7]; return [t_2, _1, new, undefined, py_add, x + abs(y)]",
    "flag = len([]) > 0; return [False or None, flag or None, not flag and None, 1 if flag else True]",
    "at = -1; text = 'ab'; v: Any = [1, 2]; v[at] = 5; return [[1, 2][at], text[at], v[at - 1], v]",
    "cells = array('q', [0]) * 2; cells[-1] = 1 << 40; return cells[1]",
    "xs = [1]; ys = xs; xs.clear(); return ys",
    "v: Any = [1, 2, 3]; del v[0]; return [v.pop(-1), v]",
    "return [int(Fraction(-7, 2)), list(zip([1, 2], 'a')), [1] * -1, 5 >> 64, dict.fromkeys([1, 1]).get(1)]",
    "found = []\nfor at in range(3):\n    found.append(at)\nreturn [at, found]",
    "box = Box(1); box.xs[box.swap()] += 5; return box.xs",
    "if len([]):\n    return 1",
]


def function(name, body, parameters=""):
    return f"def {name}({parameters}) -> Any:\n" + indent(body, "    ") + "\n"


@pytest.fixture(params=["node", "mono", *LUAS])
def run_there(request, tmp_path, program, lua_program, compile_csharp):
    """Gives what each of the functions of trial.py gives."""

    def run(names):
        translated = translate(Sources(tmp_path), Boundary([f"trial:{name}" for name in names]))
        if request.param == "node":
            prelude = "".join(map(javascript._part, ("prelude.mjs", "grids.mjs")))
            calls = [f"console.log(JSON.stringify(trial_{name}()));" for name in names]
            (tmp_path / "trial.mjs").write_text("\n".join([prelude, JavaScript(translated).text(), *calls]))
            command = [program("node"), tmp_path / "trial.mjs"]
        elif request.param in LUAS:
            parts = [*map(lua.part, (*lua.PRELUDE, "grids.lua")), lua.letter_cases(), Lua(translated).text()]
            calls = [f"print(py.repr(fn.trial_{name}()))" for name in names]
            (tmp_path / "trial.lua").write_text("\n".join([*parts, *calls]))
            command = [lua_program(request.param), tmp_path / "trial.lua"]
        else:
            parts = [*[f"using {each};" for each in csharp._USED], "using static Py;"]
            parts += [
                *map(csharp._part, ("Containers.cs", "Numbers.cs", "Text.cs", "Grids.cs")),
                CSharp(translated).text(),
            ]
            calls = [f"Console.WriteLine(py_repr(trial_{name}()));" for name in names]
            (tmp_path / "Trial.cs").write_text("\n".join([*parts, "class Start { static void Main() {", *calls, "} }"]))
            command = compile_csharp(tmp_path / "Trial.cs")
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == 0, (names[done.stdout.count("\n")], done.stderr[:2000])
        return [json.loads(line) for line in done.stdout.split("\n")[:-1]]

    return run


def in_python(text, name):
    with warnings.catch_warnings(action="ignore"):
        exec(LIBRARY + text, names := {})
    return json.loads(json.dumps(names[name]()))


def test_programs_by_hand(tmp_path, run_there):
    programs = {"main": PROGRAM, **{f"p{at}": function(f"p{at}", body) for at, body in enumerate(SHORT)}}
    (tmp_path / "trial.py").write_text(LIBRARY + "".join(programs.values()), "utf-8")
    for (name, text), given in zip(programs.items(), run_there(list(programs)), strict=True):
        assert json.dumps(given) == json.dumps(in_python(text, name)), text


def test_random_programs(tmp_path, run_there):
    """Those that raise in Python are outside the subset. A bool may come back as the equal int."""
    count, programs = int(os.environ.get("LOOTWRIGHT_RANDOM_PROGRAMS", "700")), {}
    for seed in range(count):
        with suppress(Exception):
            programs[f"p{seed}"] = random_program(seed), in_python(random_program(seed), f"p{seed}")
    (tmp_path / "trial.py").write_text(LIBRARY + "".join(text for text, _ in programs.values()), "utf-8")
    sources, accepted = Sources(tmp_path), []
    for name in programs:
        with suppress(Untranslatable):
            translate(sources, Boundary([f"trial:{name}"]))
            accepted.append(name)
    assert count / 2 < len(accepted) < len(programs)
    for name, given in zip(accepted, run_there(accepted), strict=True):
        assert given == programs[name][1], programs[name][0]


@pytest.mark.parametrize("printer", [JavaScript, CSharp, Lua])
def test_each_printer_spells_every_operation(printer):
    spelled_by_code = {"apply", "cast", "cell", "cells", "choice", "element", "join", "list"}
    assert tree.OPERATIONS.keys() - printer.forms.keys() <= spelled_by_code
    assert printer.forms.keys() <= tree.OPERATIONS.keys()


ODD = """
class Odd:
    def __bool__(self) -> bool:
        return False

    def __eq__(self, other: object) -> bool:
        return True

class Shared:
    count: int = 3

def appended(value: int, to: list[int] = []) -> int:
    return len(to)

GROWN = [1]
GROWN.append(2)
"""


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("return [(yield x)]", "yield"),
        ("return anything / 2", "value / int"),
        ("return anything + 0.5", "value \\+ float"),
        ("return anything.name", "no such field"),
        ("return print(x)", "this call of print"),
        ("things.insert(0, 1)", r"\.insert\(\) on list"),
        ("return f'{x:.2f}'", "the format"),
        ("return f'{x > 1}'", "bool as text"),
        ("x = anything", "a Value in x"),
        ("x = 0.5", "float where int is wanted"),
        ("y = None", "needs an annotation"),
        ("return sorted(things, reverse=True)", "this keyword"),
        ("return things in 'abc'", "this comparison"),
        ("return [it for it in noted(Box(1), things)]", "uses it up at once"),
        ("things[1:] += [1]", "this change of a slice"),
        ("things[::2] = [1]", "::2"),
        ("return things == (1,)", "between a list and"),
        ("global z", "this global statement"),
        ("seen = {1}; seen |= {2}", "in place"),
        ("seen = {1}; seen -= {2}", "in place"),
        ("things *= 2", "in place"),
        ("del things[0]", "del things"),
        ("return list({1, 2})", "the order of a set"),
        ("return lambda y: y + x", "the name x"),
        ("later = (it for it in things)", "uses it up at once"),
        ("things.extend(reversed(things))", "uses it up at once"),
        ("return 1 if Odd() else 2", "the truth of Odd"),
        ("return Odd()", "would lose its truth"),
        ("return Odd() in [Odd()]", "a class that defines it"),
        ("return array('d', [1.5]) * 2", "array"),
        ("return {True: 1}", "bool as a key"),
        ("return sum([0.5])", "this call of sum"),
    ],
)
def test_the_rest_is_refused_with_its_line(tmp_path, line, cause):
    text = function("main", line, "x: int, things: list[int], anything: Any")
    (tmp_path / "trial.py").write_text(text + LIBRARY + ODD)
    with pytest.raises(Untranslatable, match=rf"^trial.py:2: cannot translate .*{cause}"):
        translate(Sources(tmp_path), Boundary(["trial:main"]))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Shared().count", "a value in the body"),
        ("appended(1)", "makes only once"),
        ("GROWN", "more than one expression"),
    ],
)
def test_what_python_shares_is_refused(tmp_path, line, cause):
    (tmp_path / "trial.py").write_text(LIBRARY + ODD + function("main", f"return {line}"))
    with pytest.raises(Untranslatable, match=cause):
        translate(Sources(tmp_path), Boundary(["trial:main"]))

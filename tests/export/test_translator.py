"""Small programs, which must give in each language what they give in Python, or else be refused with their line."""

import json
import subprocess
from importlib.resources import files
from textwrap import dedent, indent

import pytest

from lootwright.export import csharp
from lootwright.export.translator import Boundary, CSharp, JavaScript, Sources, Untranslatable, translate

HEAD = "from fractions import Fraction\nfrom typing import Any, NamedTuple\nfrom lootwright.portable import IN_PYTHON, PythonOnly, Whole\n"
PROGRAM = """
Nested = int | Fraction | str | tuple["Nested", ...]

def doubled(value: Nested) -> Nested:
    return tuple([doubled(each) for each in value]) if isinstance(value, tuple) else value * 2

class Pair(NamedTuple):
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
    keyed: dict[Any, int] = {(1, "a"): 1, Pair(2): 2}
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


def translated(tmp_path, text, target):
    (tmp_path / "trial.py").write_text(HEAD + text, "utf-8")
    return translate(Sources(tmp_path), target, Boundary(["trial:main"])).text


def in_python():
    exec(HEAD + PROGRAM, names := {})
    return json.loads(json.dumps(names["main"]()))


def test_in_javascript(tmp_path, program):
    prelude = files("lootwright.export.javascript").joinpath("prelude.mjs").read_text()
    script = f"{prelude}\n{translated(tmp_path, PROGRAM, JavaScript())}\nconsole.log(JSON.stringify(trial_main()));"
    assert (
        json.loads(subprocess.run([program("node")], input=script.encode(), capture_output=True, check=True).stdout)
        == in_python()
    )


def test_in_csharp(tmp_path, compile_csharp):
    parts = [
        *[f"using {each};" for each in csharp._USED],
        "using static Py;",
        *map(csharp._part, ("Containers.cs", "Numbers.cs", "Text.cs")),
    ]
    parts += [
        translated(tmp_path, PROGRAM, CSharp()),
        "class Start { static void Main() { Console.Write(py_repr(trial_main())); } }",
    ]
    (tmp_path / "Trial.cs").write_text("\n".join(parts))
    assert (
        json.loads(subprocess.run(compile_csharp(tmp_path / "Trial.cs"), capture_output=True, check=True).stdout)
        == in_python()
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("yield x", "yield"),
        ("return things[-1]", "a negative index"),
        ("return anything / 2", "value / int"),
        ("return anything + 0.5", "value \\+ float"),
        ("return anything.name", "no such field"),
        ("return print(x)", "this call of print"),
        ("things.insert(0, 1)", r"\.insert\(\) on list"),
        ("return f'{x:.2f}'", "the format"),
        ("x = anything", "a Value in x"),
        ("x = 0.5", "float where int is wanted"),
        ("y = None", "needs an annotation"),
        ("return sorted(things, reverse=True)", "this keyword"),
        ("return things in 'abc'", "this comparison"),
        ("global z", "this global statement"),
        ("return at", "the name at"),
    ],
)
@pytest.mark.parametrize("target", [JavaScript, CSharp])
def test_the_rest_is_refused_with_its_line(tmp_path, target, line, cause):
    text = "def main(x: int, things: list[int], anything: Any) -> Any:\n" + indent(
        dedent(f"for at in range(x): pass\n{line}\n"), "    "
    )
    with pytest.raises(Untranslatable, match=rf"^trial.py:6: cannot translate .*{cause}"):
        translated(tmp_path, text, target())

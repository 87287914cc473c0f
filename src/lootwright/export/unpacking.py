"""Makes the objects of a packed deck. It runs in the exported code.

A packed deck has its texts, and then for each class how many objects it has and a column of cells for each field. A
cell is a number, true, false or null; or a list, of the number of a text or an object, or of a letter and more cells.
"""

from fractions import Fraction
from functools import partial
from typing import Any

from lootwright import limits
from lootwright.dealing.program import table
from lootwright.dealing.program.deck import Program
from lootwright.dealing.program.placed_formula import PlacedFormula
from lootwright.errors import UsageError
from lootwright.formulas import Formula, arithmetic, nodes, prose
from lootwright.sampling.chooser import Budget, TooManyWays
from lootwright.tables import Deck, Entry, Table
from lootwright.tables.drop import Label
from lootwright.tables.origin import Origin

LIST = "l"
SET = "s"
DICT = "d"  # its keys, and then its values
NUMBER = "n"  # as text
FUNCTION = "f"  # its number, and any first arguments
REPEAT = "*"  # stands for so many of one cell
COUNT = "+"  # stands for so many cells that count up from one

CLASSES: list[Any] = [
    *[Program, table.CompiledTable, table.CompiledEntry, PlacedFormula, Label, Deck, Table, Entry, Formula, Origin],
    *[
        nodes.Constant,
        nodes.Name,
        nodes.Choice,
        nodes.Apply,
        nodes.DiceRoll,
        nodes.DicePool,
        nodes.Range,
        nodes.Binomial,
        nodes.Uniform,
    ],
]
FUNCTIONS: list[Any] = [
    *[table.as_weight, table.as_chance, table.as_input, arithmetic.number, arithmetic.truth, arithmetic.invert],
    *[arithmetic.add, arithmetic.subtract, arithmetic.multiply, arithmetic.divide, arithmetic.floor_divide],
    *[arithmetic.mod, arithmetic.power, arithmetic.negate, arithmetic.absolute, arithmetic.floor, arithmetic.ceil],
    *[arithmetic.round_half_up, arithmetic.smallest, arithmetic.largest, arithmetic.clamp, arithmetic.prd],
    *[arithmetic.make_list, arithmetic.element, arithmetic.compare],
    *[prose.filled, prose.join, prose.with_article, prose.capital],
    *[arithmetic.length, table.as_variable],
]


def field_names(thing: Any) -> list[str]:
    """As the language spells them, in the order of its class's members. Each prelude has its own."""
    raise NotImplementedError


def damaged() -> UsageError:
    return UsageError("this is not a pack, or it is damaged or cut short", "Export it again, with -o NAME.pack.json.")


def unpacked(packed: list[Any]) -> Program:
    things: list[Any] = list(packed[0])
    classes: list[tuple[int, list[list[Any]]]] = packed[1:]
    first, room = len(things), Budget(limits.PACK_CELLS)
    try:
        for kind, (count, columns) in enumerate(classes):
            room.spend(max(0, count) * (1 + len(columns)))
            things += [CLASSES[kind].__new__(CLASSES[kind]) for _ in range(count)]
        room = Budget(limits.PACK_CELLS)
        for count, columns in classes:
            for field, column in zip(field_names(things[first]) if count else [], columns):  # noqa: B905
                values = _values(column, things, room)
                for at in range(count):
                    setattr(things[first + at], field, values[at])
            first += count
    except TooManyWays:
        raise UsageError(
            f"the pack has more than the limit of {limits.PACK_CELLS:,} cells", "Split its deck."
        ) from None
    program: Any = things[len(packed[0])]
    if not isinstance(program, Program):
        raise damaged()
    return program


def _values(cells: list[Any], things: list[Any], room: Budget) -> list[Any]:
    values = []
    for cell in cells:
        if type(cell) is list and type(cell[0]) is str and cell[0] in (REPEAT, COUNT):
            room.spend(max(0, cell[1]))
            for step in range(cell[1]):  # each gets a list or a dict of its own
                values.append(_value(cell[2], step * (cell[0] == COUNT), things, room))
        else:
            room.spend(1)
            values.append(_value(cell, 0, things, room))
    return values


def _value(cell: Any, step: int, things: list[Any], room: Budget) -> Any:
    if type(cell) is not list:
        return cell + step if step else cell
    letter = cell[0]
    if type(letter) is int:
        return things[letter + step]
    values = _values(cell[1:], things, room)
    if letter == DICT:
        return dict(zip(values[: len(values) // 2], values[len(values) // 2 :], strict=True))
    if letter == FUNCTION:
        return partial(FUNCTIONS[values[0]], *values[1:]) if len(values) > 1 else FUNCTIONS[values[0]]
    return Fraction(values[0]) if letter == NUMBER else frozenset(values) if letter == SET else values

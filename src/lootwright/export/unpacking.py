"""Makes the objects of a packed deck. It runs in the exported code.

A packed deck has, for each class: its number, how many objects it has, and a column of values for each field. A value
is plain JSON, or a list that starts with an object's number or with one of the letters below.
"""

from fractions import Fraction
from functools import partial
from typing import Any

from lootwright.dealing.program import table
from lootwright.dealing.program.deck import Program
from lootwright.dealing.program.placed_formula import PlacedFormula
from lootwright.formulas import Formula, arithmetic, nodes
from lootwright.tables import Deck, Entry, Table
from lootwright.tables.drop import Label
from lootwright.tables.origin import Origin

LIST = "l"
SET = "s"
DICT = "d"  # keys and values, in turn
NUMBER = "n"  # as text
FUNCTION = "f"  # its number, and any first arguments
REPEAT = "*"  # in a column: a count and a value

CLASSES: list[Any] = [
    *[Program, table.CompiledTable, table.CompiledEntry, PlacedFormula, Label, Deck, Table, Entry, Formula, Origin],
    *[
        nodes.Constant,
        nodes.Name,
        nodes.Choice,
        nodes.Apply,
        nodes.DiceRoll,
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
]


def unpacked(packed: list[tuple[int, int, list[tuple[str, list[Any]]]]]) -> Program:
    objects = [CLASSES[kind].__new__(CLASSES[kind]) for kind, count, _ in packed for _ in range(count)]
    first = 0
    for _, count, columns in packed:
        for field, column in columns:
            at = first
            for cell in column:
                is_run = type(cell) is list and cell[0] == REPEAT
                for _ in range(cell[1] if is_run else 1):  # each gets a list or a dict of its own
                    setattr(objects[at], field, _value(cell[2] if is_run else cell, objects))
                    at += 1
        first += count
    program: Program = objects[0]
    return program


def _value(cell: Any, objects: list[Any]) -> Any:
    if type(cell) is not list:
        return cell
    letter = cell[0]
    if type(letter) is int:
        return objects[letter]
    if letter == NUMBER:
        return Fraction(cell[1])
    values = [_value(each, objects) for each in cell[1:]]
    if letter == DICT:
        return {values[2 * at]: values[2 * at + 1] for at in range(len(values) // 2)}
    if letter == FUNCTION:
        return partial(FUNCTIONS[values[0]], *values[1:]) if len(values) > 1 else FUNCTIONS[values[0]]
    return frozenset(values) if letter == SET else values

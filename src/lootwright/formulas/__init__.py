"""Formulas and dice: parsed once, and evaluated in exact arithmetic."""

from lootwright.formulas.arithmetic import exact, plain
from lootwright.formulas.dice import Dice
from lootwright.formulas.formula import Formula, FormulaSource, as_formula
from lootwright.formulas.parser import is_name
from lootwright.formulas.template import Template
from lootwright.formulas.values import Number, Value

__all__ = ["Dice", "Formula", "FormulaSource", "Number", "Template", "Value", "as_formula", "exact", "is_name", "plain"]

"""What a formula's value can be. There are no floats, so rounding and comparing are the same on every platform."""

from fractions import Fraction

from lootwright.portable import FrozenDict

Number = int | Fraction  # of any size
Value = Number | bool | str | tuple["Value", ...] | FrozenDict  # a list is a tuple, and a date is text

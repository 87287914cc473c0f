"""What a formula's value can be. There are no floats, so rounding and comparing are the same on every platform."""

from fractions import Fraction

Number = int | Fraction  # of any size
Value = Number | bool | str | tuple["Value", ...]  # a formula's list is a tuple

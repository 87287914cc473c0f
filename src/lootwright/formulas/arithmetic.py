"""What the operators and functions of a formula do."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Any

from lootwright import limits
from lootwright.formulas import dates, powers
from lootwright.formulas.values import Number, Value
from lootwright.portable import IN_PYTHON, FrozenDict, Whole

_LARGEST: Whole = 10**limits.DIGITS
_SMALLEST = -_LARGEST
_EXACT_BITS = 16_384  # a fraction that needs more is rounded
_LIST_VALUES = 100_000
_RAREST_PRD = Fraction(1, 100_000)
_PRD_STEPS: dict[Number, Number] = {}  # by rate
_DAYS_BETWEEN = "Compare it with a date, or count days, as in now - 2027-03-01 < 7."
_READ_A_MAP = "Take one of its values, as in levels['whip'], or its len()."


class NoValue(Exception):
    """An operation that has no result."""

    offset = 0  # of the operation, in the formula's text

    def __init__(self, cause: str, fix: str) -> None:
        self.cause, self.fix = cause, fix


def exact(value: object) -> Value:
    """A Python value as a formula's value. A float counts as the decimal that it prints as."""
    if type(value) is int:
        return _tidy(value)
    if isinstance(value, bool | str):
        return value
    if hasattr(value, "tolist"):  # NumPy
        return exact(value.tolist())
    if isinstance(value, list | tuple):
        return tuple([exact(each) for each in value])
    if isinstance(value, float | Decimal):
        if not -1.7976931348623157e308 <= float(value) <= 1.7976931348623157e308:
            raise NoValue(f"{value} is not a finite number", "Use a finite number.")
        return _tidy(Fraction(str(value)))
    if isinstance(value, int | Fraction):
        return _tidy(Fraction(value))
    if isinstance(value, Mapping):
        return _exact_map(value)
    if IN_PYTHON and isinstance(value, date):
        try:
            return dates.from_python(value)
        except (OverflowError, ValueError):
            raise not_a_date(str(value)) from None
    fix = "Use a number, text, true, false, a date, or a list or a map of them."
    raise NoValue(f"a formula cannot use {value!r:.40}", fix)


def plain(value: object) -> Any:
    """A formula's value as a game or JSON wants it."""
    if type(value) is int:
        return value
    if type(value) is Fraction:
        return float(value) if abs(value) < 1e308 else floor(value)
    if type(value) is tuple:
        return [plain(each) for each in value]
    if type(value) is FrozenDict:
        return dict([(key, plain(each)) for key, each in value.items()])  # noqa: C404
    return value


def number(value: object) -> Number:
    if type(value) is int or type(value) is Fraction:
        return value
    if isinstance(value, str):
        if dates.is_date(value):
            raise NoValue(f"{value} is a date, not a number", _DAYS_BETWEEN)
        raise NoValue(f'"{value[:40]}" is text, not a number', "Use a number here.")
    if type(value) is FrozenDict:
        raise NoValue("a map is not a number", _READ_A_MAP)
    if isinstance(value, tuple | list):
        raise NoValue("a list is not a number", "Take one of its values, as in prices[0].")
    return int(value) if isinstance(value, bool) else number(exact(value))


def truth(value: object) -> bool:
    if type(value) is bool:
        return value
    if isinstance(value, str) and value.lower() in ("true", "false", "yes", "no", "on", "off"):
        raise NoValue(f'"{value}" is text, not a condition', "Write true or false, in lower case and without quotes.")
    if isinstance(value, str | tuple):
        raise NoValue("text or a list is not a condition", 'Compare it, as in biome == "cave".')
    if type(value) is FrozenDict:
        raise NoValue("a map is not a condition", _READ_A_MAP)
    return bool(value)


def not_a_date(value: object) -> NoValue:
    if isinstance(value, str):
        return NoValue(f'"{value[:40]}" is not a date', dates.HOW)
    return NoValue(f"a date is used with {plain(value)!r:.40}, which is not a date", _DAYS_BETWEEN)


def add(left: Value, right: Value, /) -> Number:
    return _tidy(number(left) + number(right))


def subtract(left: Value, right: Value, /) -> Number:
    if isinstance(left, str) and (dates.is_date(left) or dates.is_date(right)):
        return _tidy(_days(left) - _days(right))
    return _tidy(number(left) - number(right))


def multiply(left: Value, right: Value, /) -> Number:
    return _tidy(number(left) * number(right))


def divide(left: Value, right: Value, /) -> Number:
    return _tidy(Fraction(number(left), _divisor(right)))


def floor_divide(left: Value, right: Value, /) -> Number:
    return _tidy(number(left) // _divisor(right))


def mod(left: Value, right: Value, /) -> Number:
    return _tidy(number(left) % _divisor(right))


def power(base: Value, exponent: Value, /) -> Number:
    base, exponent = number(base), number(exponent)
    if base == 0 and exponent < 0:
        _divisor(0)
    if type(exponent) is int and _bits(base) * abs(exponent) <= _EXACT_BITS:
        return _tidy(base**exponent if exponent >= 0 else Fraction(1, base**-exponent))
    if base < 0 and type(exponent) is not int:
        raise NoValue("a negative number has no fractional power", "Keep the base at 0 or above.")
    size = powers.rounded_power(absolute(base), exponent)
    return _tidy(-size if base < 0 and exponent % 2 else size)


def negate(value: Value, /) -> Number:
    return -number(value)


def invert(value: Value, /) -> bool:
    return not truth(value)


def absolute(value: Value, /) -> Number:
    return abs(number(value))  # type: ignore[return-value]  # mypy takes abs() of a union for an object


def floor(value: Value) -> Whole:
    return value if type(value) is int else number(value) // 1


def ceil(value: Value, /) -> Whole:
    return -floor(negate(value))


def round_half_up(value: Value, digits: Value = 0, /) -> Number:
    unit = power(10, floor(digits))
    return divide((2 * number(value) * unit + 1) // 2, unit)


def smallest(*values: Value) -> Number:
    return min(_numbers(values))


def largest(*values: Value) -> Number:
    return max(_numbers(values))


def clamp(value: Value, low: Value, high: Value, /) -> Number:
    if number(low) > number(high):
        raise NoValue("clamp's low end is above its high end", "Write clamp(value, low, high).")
    return min(max(number(value), number(low)), number(high))


def make_list(*values: Value) -> tuple[Value, ...]:
    waiting = list(values)
    for value in waiting:
        if type(value) is tuple:
            waiting.extend(value)
        if len(waiting) > _LIST_VALUES:
            raise NoValue(f"a list has more than the limit of {_LIST_VALUES:,} values", "Shorten it.")
    return values


def element(values: Value, index: Value, /) -> Value:
    if not isinstance(values, tuple):
        if isinstance(values, FrozenDict):
            found: Value = values.get(map_key(index), 0)
            return found
        raise NoValue("only a list or a map can be indexed", "Write a list, as in [5, 10, 20][tier].")
    at = number(index)
    if type(at) is not int or not 0 <= at < len(values):
        raise NoValue(
            f"a list of {len(values)} has no index {plain(index)}",
            f"Indexes are whole numbers from 0 to {len(values) - 1}.",
        )
    return values[at]


def length(values: Value, /) -> Number:
    if not isinstance(values, tuple | FrozenDict):
        raise NoValue("len() needs a list or a map", "Give the input a default such as [] or {}.")
    return len(values)


def map_key(key: object) -> str:
    """Keys are text, as in JSON. An object, such as an enum's member, is known by its name, as an item is."""
    if isinstance(key, str):
        return str.__str__(key)
    if IN_PYTHON and isinstance(name := getattr(key, "name", getattr(key, "__name__", None)), str):
        return name
    if type(key) is not int:
        raise NoValue(f"a map cannot have the key {plain(key)!r:.40}", "Use text or a whole number.")
    return str(exact(key))


def compare(operators: tuple[str, ...], *values: Value) -> bool:
    """A chain of comparisons, as in 1 <= level < 10."""
    for index, symbol in enumerate(operators):
        left, right = values[index], values[index + 1]
        if symbol.endswith("in"):
            holds = _is_in(left, right) == (symbol == "in")
        elif symbol in ("==", "!="):
            holds = _are_equal(left, right) == (symbol == "==")
        else:
            if (isinstance(left, str) or isinstance(right, str)) and (dates.is_date(left) or dates.is_date(right)):
                left, right = _days(left), _days(right)
            left, right = number(left), number(right)
            holds = symbol.endswith("=") if left == right else (left < right) == (symbol[0] == "<")
        if not holds:
            return False
    return True


def prd(rate: Value, misses: Number, /) -> Number:
    """The chance after so many misses, when it rises in equal steps and its long-run rate is `rate`."""
    rate = number(rate)
    step = _PRD_STEPS.get(rate)
    if step is None:
        if len(_PRD_STEPS) >= 1024:
            _PRD_STEPS.clear()
        step = _PRD_STEPS[rate] = _prd_step(rate)
    return _tidy(min(1, step * (misses + 1)))


def _exact_map(given: Mapping[Any, Any]) -> Value:
    found: dict[str, Value] = {}
    for key, value in given.items():
        name = map_key(key)
        if name in found:
            raise NoValue(f'a map has the key "{name}" twice', "Keep one.")
        found[name] = exact(value)
    return FrozenDict(found)


def _is_in(value: Value, values: Value) -> bool:
    if not isinstance(values, tuple):
        if isinstance(values, FrozenDict):
            return map_key(value) in values
        raise NoValue('"in" needs a list or a map after it', 'Write a list, as in biome in ["cave", "mine"].')
    if len(values) > 0 and (dates.is_date(value) or dates.is_date(values[0])):
        return _has_equal(values, value)
    return value in values


def _has_equal(values: tuple[Value, ...], value: Value) -> bool:
    return any(_are_equal(value, each) for each in values)


def _are_equal(left: Value, right: Value) -> bool:
    if isinstance(left, str) and isinstance(right, str):
        return left == right or (dates.is_date(left) and dates.days(left) == dates.days(right))
    if isinstance(left, str) or isinstance(right, str):
        if dates.is_date(left) or dates.is_date(right):
            raise not_a_date(right if isinstance(left, str) else left)
        raise NoValue("text is compared with something that is not text", "Check the quotes.")
    if (type(left) is FrozenDict) != (type(right) is FrozenDict):
        raise NoValue("a map is compared with something that is not a map", _READ_A_MAP)
    return left == right


def _days(value: Value) -> Number:
    days = dates.days(value)
    if days is None:
        raise not_a_date(value)
    return days


def _tidy(value: Number) -> Number:
    """A whole Fraction as an int, and no number so long that arithmetic on it would be slow."""
    if type(value) is not int:
        if value.denominator == 1:
            value = value.numerator
        elif _bits(value) > _EXACT_BITS and _SMALLEST < value < _LARGEST:
            return _tidy(powers.rounded(value, powers.WORKING_DIGITS))
    if not _SMALLEST < value < _LARGEST:
        raise NoValue(f"a number has more than the limit of {limits.DIGITS:,} digits", "Cap it with min().")
    return value


def _bits(value: Number) -> Whole:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _divisor(value: Value) -> Number:
    if number(value) == 0:
        raise NoValue("division by zero", "Keep the divisor away from 0, as in max(1, level).")
    return number(value)


def _numbers(values: tuple[Value, ...]) -> list[Number]:
    if len(values) == 1 and isinstance(values[0], tuple) and values[0]:
        values = values[0]
    return [number(value) for value in values]


def _prd_step(rate: Number) -> Number:
    if rate <= 0:
        return 0
    if rate < _RAREST_PRD:
        raise NoValue("prd() needs a rate of at least 0.001%", "Use a plain chance for rarer drops.")
    if 3 * rate >= 2:  # the second roll is certain
        return 2 - Fraction(1, min(rate, 1))
    return Fraction(_solve_prd(float(rate)))


def _solve_prd(rate: float) -> float:
    """By bisection. The step lies between rate squared and pi / 2 times that."""
    low = rate * rate
    high = 1.6 * low
    for _ in range(53):
        middle = (low + high) * 0.5
        waiting = 1.0
        rolls = step = 0.0
        while waiting > 1e-19:
            rolls += waiting
            step += 1
            waiting *= 1 - middle * step
        if rolls * rate > 1:
            low = middle
        else:
            high = middle
    return high

"""Powers that are not exact, worked out in whole numbers: the platforms' pow() differ in the last digit.

The base, the exponent and the result are each rounded to 60 digits, and the result then to 50, so that 8 ** (1/3) is 2.
Of a number that is very near 1, those are the digits of its distance from 1, which a formula may go on to use.
"""

from fractions import Fraction

from lootwright import limits
from lootwright.formulas.values import Number
from lootwright.portable import Whole

WORKING_DIGITS = 60
_RESULT_DIGITS = 50
_BITS = 300  # after the point, which leaves 25 digits to spare
_MOST_EXTRA_BITS = 240  # an exponent that needs more gives 0, 1 or a number that is too large
_NEAR_BITS = 66  # 20 digits
_MOST_DOUBLINGS = 4 * limits.DIGITS
_ONE: Whole = 1


def rounded_power(base: Number, exponent: Number) -> Number:
    """For a base from 0 up. A result far past the limit of digits is cut down, and is still past it."""
    base, exponent = rounded(base, WORKING_DIGITS), significant(exponent, WORKING_DIGITS)
    if exponent == 0:
        return 1
    if base == 0:
        return 0 if exponent > 0 else _ONE << _MOST_DOUBLINGS
    zeros = _zeros(base - 1) + _zeros(exponent)
    extra = min(zeros, _MOST_DOUBLINGS) if zeros > _NEAR_BITS else 0
    bits = _BITS + extra + min(abs(exponent // 1).bit_length(), _MOST_EXTRA_BITS + extra)
    log_2 = _log(2, 1, bits) if extra else _LOG_2 >> (_BITS + _MOST_EXTRA_BITS - bits)
    shift = base.numerator.bit_length() - base.denominator.bit_length()
    logarithm = shift * log_2 + _log(base.numerator << max(0, -shift), base.denominator << max(0, shift), bits)
    logarithm = logarithm * exponent.numerator // exponent.denominator
    doublings: int = max(-_MOST_DOUBLINGS, min(logarithm // log_2, _MOST_DOUBLINGS))
    result = Fraction(_exp(logarithm % log_2, bits) << max(0, doublings), _ONE << (bits + max(0, -doublings)))
    return rounded(rounded(result, WORKING_DIGITS), _RESULT_DIGITS)


def rounded(value: Number, digits: int) -> Number:
    return 1 + significant(value - 1, digits) if _zeros(value - 1) > _NEAR_BITS else significant(value, digits)


def significant(value: Number, digits: int) -> Number:
    """Rounded to so many decimal digits, with a half going to the even side. The smallest numbers keep fewer."""
    top, bottom = abs(value.numerator), value.denominator
    place = (top.bit_length() - bottom.bit_length() - 1) * 30_103 // 100_000 - 1  # of its first digit, or below
    while top * 10 ** max(0, -place - 1) >= bottom * 10 ** max(0, place + 1):
        place += 1
    last = max(place, -limits.DIGITS) - digits + 1
    up, down = 10 ** max(0, -last), 10 ** max(0, last)
    whole, twice_rest = top * up // (bottom * down), 2 * (top * up % (bottom * down))
    whole += twice_rest > bottom * down or (twice_rest == bottom * down and whole % 2 == 1)
    return Fraction((whole if value > 0 else -whole) * down, up)


def _zeros(value: Number) -> int:
    """About how many bits after the point are 0."""
    count: int = value.denominator.bit_length() - abs(value.numerator).bit_length()
    return max(0, count)


def _log(top: Whole, bottom: Whole, bits: int) -> Whole:
    """Of a ratio from 1/2 to 2, by the series of atanh."""
    term = (abs(top - bottom) << bits) // (top + bottom)
    square = term * term >> bits
    total: Whole = 0
    odd = 1
    while term:
        total += term // odd
        term = term * square >> bits
        odd += 2
    return 2 * total if top > bottom else -2 * total


def _exp(power: Whole, bits: int) -> Whole:
    """Of a number from 0 to 1, by Taylor's series."""
    total = term = _ONE << bits
    count = 1
    while term:
        term = (term * power >> bits) // count
        total += term
        count += 1
    return total


_LOG_2 = _log(2, 1, _BITS + _MOST_EXTRA_BITS)

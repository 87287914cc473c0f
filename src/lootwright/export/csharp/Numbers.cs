// Python's numbers. A whole one is a long, or a BigInteger where that is too small.

internal sealed class PyFraction {
  internal BigInteger top, bottom;
}

internal static partial class Py {
  // Boxed once, so that they make no garbage, and `is` holds for them as it does in Python.
  static readonly object yes = true, no = false;
  static readonly object[] small = Enumerable.Range(-128, 128 + 4096).Select(each => (object)(long)each).ToArray();
  internal static object py_box(bool value) => value ? yes : no;
  internal static object py_box(long value) => value >= -128 && value < 4096 ? small[value + 128] : value;
  internal static object py_box(double value) => value;

  internal static bool py_is_whole(object value) => value is long || value is BigInteger;
  static bool IsNumber(object value) => value is long || value is double || value is PyFraction || value is bool || value is BigInteger;
  internal static object Tidy(BigInteger big) => big >= long.MinValue && big <= long.MaxValue ? py_box((long)big) : big;
  internal static BigInteger Top(object value) => value is PyFraction ? ((PyFraction)value).top : value is BigInteger ? (BigInteger)value : py_int(value);
  static BigInteger Bottom(object value) => value is PyFraction ? ((PyFraction)value).bottom : BigInteger.One;
  static object Ratio(BigInteger above, BigInteger below) {
    if (below.IsOne) return Tidy(above);
    BigInteger shared = BigInteger.GreatestCommonDivisor(above, below) * below.Sign;
    return below == shared ? Tidy(above / shared) : new PyFraction { top = above / shared, bottom = below / shared };
  }
  static object PowerOf(int radix, int power) => power < 0 ? Ratio(1, BigInteger.Pow(radix, -power)) : Tidy(BigInteger.Pow(radix, power));

  internal static object py_fraction(object value, object divisor = null) {
    if (divisor != null) return Ratio(Top(value) * Bottom(divisor), Bottom(value) * Top(divisor));
    if (value is string) {
      string[] ratio = ((string)value).Split('/'), scaled = ratio[0].Split('e', 'E'), digits = scaled[0].Split('.');
      int power = (scaled.Length > 1 ? int.Parse(scaled[1], plainly) : 0) - (digits.Length > 1 ? digits[1].Length : 0);
      object whole = Ratio(BigInteger.Parse(string.Concat(digits), plainly), ratio.Length > 1 ? BigInteger.Parse(ratio[1], plainly) : 1);
      return py_multiply(whole, PowerOf(10, power));
    }
    if (!(value is double)) return value is bool ? py_box(py_int(value)) : value;
    long bits = BitConverter.DoubleToInt64Bits((double)value), exponent = bits >> 52 & 0x7ff;
    long significand = (bits & (1L << 52) - 1) + (exponent > 0 ? 1L << 52 : 0);
    return py_multiply(py_box(bits < 0 ? -significand : significand), PowerOf(2, (int)Math.Max(exponent, 1) - 1075));
  }
  [MethodImpl(MethodImplOptions.AggressiveInlining)]
  internal static long py_int(object value) => value is long ? (long)value : Clamped(value);
  static long Clamped(object value) => value is bool ? ((bool)value ? 1 : 0) : ((BigInteger)value).Sign * long.MaxValue;
  [MethodImpl(MethodImplOptions.AggressiveInlining)]
  internal static double py_float(object value) => value is double ? (double)value : Nearest(value);
  static double Nearest(object value) {
    if (value is long || value is bool) return py_int(value);
    BigInteger above = BigInteger.Abs(Top(value)), below = Bottom(value), rest;
    int power = Bits(above) - Bits(below);
    if (power >= 0 ? above < below << power : above << -power < below) power--;
    if (power > 1023) return Top(value).Sign * double.PositiveInfinity;
    int last = Math.Max(power - 52, -1074);
    if (last < 0) above <<= -last; else below <<= last;
    long digits = (long)BigInteger.DivRem(above, below, out rest);
    if (2 * rest > below || (2 * rest == below && digits % 2 == 1)) digits++;
    return Top(value).Sign * BitConverter.Int64BitsToDouble(((long)(last + 1074) << 52) + digits);
  }
  static int Bits(BigInteger size) {
    byte[] bytes = size.ToByteArray();
    int count = 8 * (bytes.Length - 1);
    for (int highest = bytes[bytes.Length - 1]; highest > 0; highest >>= 1) count++;
    return count;
  }
  internal static object py_whole(object value) => value is double ? Tidy(new BigInteger((double)value)) : value is PyFraction ? Tidy(Top(value) / Bottom(value)) : py_fraction(value);
  internal static object py_numerator(object value) => Tidy(Top(value));
  internal static object py_denominator(object value) => Tidy(Bottom(value));
  internal static long py_bit_length(object value) => Bits(BigInteger.Abs(Top(value)));
  internal static object py_abs(object value) => py_compare(value, py_box(0)) < 0 ? py_subtract(py_box(0), value) : value;

  internal static long py_lesser(long a, long b) => b < a ? b : a;
  internal static long py_greater(long a, long b) => b > a ? b : a;
  internal static double py_lesser(double a, double b) => b < a ? b : a;
  internal static double py_greater(double a, double b) => b > a ? b : a;
  internal static long py_quotient(long a, long b) => a % b != 0 && (a < 0) != (b < 0) ? a / b - 1 : a / b;
  internal static long py_remainder(long a, long b) => a - py_quotient(a, b) * b;

  static bool AreSmall(object a, object b) => a is long && b is long && (long)a == unchecked((int)(long)a) && (long)b == unchecked((int)(long)b);
  internal static object py_add(object a, object b) =>
    AreSmall(a, b) ? py_box((long)a + (long)b) : Ratio(Top(a) * Bottom(b) + Top(b) * Bottom(a), Bottom(a) * Bottom(b));
  internal static object py_subtract(object a, object b) =>
    AreSmall(a, b) ? py_box((long)a - (long)b) : Ratio(Top(a) * Bottom(b) - Top(b) * Bottom(a), Bottom(a) * Bottom(b));
  internal static object py_multiply(object a, object b) =>
    AreSmall(a, b) ? py_box((long)a * (long)b) : Ratio(Top(a) * Top(b), Bottom(a) * Bottom(b));
  internal static object py_floor_divide(object a, object b) {
    if (AreSmall(a, b)) return py_box(py_quotient((long)a, (long)b));
    BigInteger below = Bottom(a) * Top(b), rest, whole = BigInteger.DivRem(Top(a) * Bottom(b), below, out rest);
    return Tidy(rest.Sign * below.Sign < 0 ? whole - 1 : whole);
  }
  internal static object py_modulo(object a, object b) => py_subtract(a, py_multiply(b, py_floor_divide(a, b)));
  internal static object py_power(object a, object b) {
    BigInteger above = BigInteger.Pow(Top(a), (int)py_int(b)), below = BigInteger.Pow(Bottom(a), (int)py_int(b));
    return below.IsOne ? Tidy(above) : new PyFraction { top = above, bottom = below };
  }
  internal static object py_shift_left(object a, object b) => Tidy(Top(a) << (int)py_int(b));
  internal static object py_shift_right(object a, object b) => Tidy(Top(a) >> (int)py_int(b));
  internal static object py_and(object a, object b) => a is long && b is long ? py_box((long)a & (long)b) : Tidy(Top(a) & Top(b));
  internal static object py_or(object a, object b) => a is long && b is long ? py_box((long)a | (long)b) : Tidy(Top(a) | Top(b));
  internal static object py_xor(object a, object b) => Tidy(Top(a) ^ Top(b));

  internal static long py_compare(object a, object b) {
    if (a == b) return 0; // a sort may compare a thing with itself
    if (a is long && b is long) return ((long)a).CompareTo((long)b);
    if (a is long && b is BigInteger) return -((BigInteger)b).Sign;
    if (a is BigInteger && b is long) return ((BigInteger)a).Sign;
    if (a is string) return CompareTexts((string)a, (string)b);
    if (a is PyList) {
      PyList one = (PyList)a, other = (PyList)b;
      for (long at = 0; at < one.length && at < other.length; at++) {
        long order = py_compare(one[at], other[at]);
        if (order != 0) return order;
      }
      return one.length.CompareTo(other.length);
    }
    if (a is double || b is double) {
      int order = py_float(a).CompareTo(py_float(b));
      if (order != 0 || (a is double && b is double)) return order;
      a = py_fraction(a);
      b = py_fraction(b);
    }
    return Math.Sign((Top(a) * Bottom(b)).CompareTo(Top(b) * Bottom(a)));
  }

  // The fewest digits that read back as this number. The runtimes' own formats differ on that.
  static string Shortest(double value, bool isSingle = false) {
    if (double.IsNaN(value) || double.IsInfinity(value) || value == 0) return value.ToString(plainly);
    object size = py_fraction(Math.Abs(value));
    for (int power = (int)Math.Floor(Math.Log10(Math.Abs(value))) - (isSingle || Math.Abs(value) < 3e-308 ? -1 : 13); ; power--) {
      object unit = PowerOf(10, power), units = py_fraction(size, unit), below = py_floor_divide(units, py_box(1));
      long side = py_compare(py_multiply(py_subtract(units, below), py_box(2)), py_box(1));
      long nearer = side > 0 || (side == 0 && !Top(below).IsEven) ? 1 : 0;
      foreach (long up in new[] { nearer, 1 - nearer }) {
        object whole = py_add(below, py_box(up));
        double back = py_float(py_multiply(whole, unit));
        if ((isSingle ? (float)back : back) == Math.Abs(value)) return (value < 0 ? "-" : "") + Decimals(py_str(whole), power);
      }
    }
  }
  static string Decimals(string whole, int power) {
    string digits = whole.TrimEnd('0');
    int point = whole.Length + power;
    if (point < -3 || point > 16) return digits + "e" + (point - digits.Length).ToString(plainly);
    return point <= 0 ? "0." + new string('0', -point) + digits : digits.PadRight(point + 1, '0').Insert(point, ".");
  }
}

// Python's text, which counts and sorts by code point; and JSON.

internal static partial class Py {
  internal static readonly CultureInfo plainly = CultureInfo.InvariantCulture;

  static int CodeAt(string text, int at) => char.IsSurrogatePair(text, at) ? char.ConvertToUtf32(text, at) : text[at];
  static PyList Letters(string text) {
    var letters = new PyList();
    for (int at = 0, width; at < text.Length; at += width) letters.push(text.Substring(at, width = CodeAt(text, at) > 0xffff ? 2 : 1));
    return letters;
  }
  static int CompareTexts(string a, string b) {
    for (int at = 0; at < a.Length && at < b.Length; at++) if (CodeAt(a, at) != CodeAt(b, at)) return CodeAt(a, at).CompareTo(CodeAt(b, at));
    return a.Length.CompareTo(b.Length);
  }
  internal static string py_str(object value) => value as string ?? py_repr(value);
  internal static string py_grouped(object whole) => py_int(whole).ToString("N0", plainly);
  internal static string py_join(object between, object texts) => string.Join((string)between, Listed(texts).Cast<string>());
  internal static PyList py_split(object text, object between) => PyList.Of(((string)text).Split(new[] { (string)between }, StringSplitOptions.None));
  internal static string py_replace(object text, object old, object fresh) => ((string)text).Replace((string)old, (string)fresh);
  internal static string py_lower(object text) => ((string)text).Replace("\u0130", "i\u0307").Replace('\u212a', 'k').ToLowerInvariant(); // which leaves those two
  internal static string py_upper(object text) => ((string)text).ToUpperInvariant();
  internal static bool py_endswith(object text, object end) => ((string)text).EndsWith((string)end, StringComparison.Ordinal);
  internal static bool py_fullmatch(object pattern, object text) => Regex.IsMatch((string)text, @"\A(?:" + pattern + @")\z");
  internal static PyList py_partition(object text, object between) =>
    Parted((string)text, (string)between, ((string)text).IndexOf((string)between, StringComparison.Ordinal)) ?? Three(text, "", "");
  internal static PyList py_rpartition(object text, object between) =>
    Parted((string)text, (string)between, ((string)text).LastIndexOf((string)between, StringComparison.Ordinal)) ?? Three("", "", text);
  static PyList Parted(string text, string between, int at) =>
    at < 0 ? null : Three(text.Substring(0, at), between, text.Substring(at + between.Length));
  internal static PyList Three(object first, object second, object third) => Pair(first, second).push(third);

  internal static long packs_letters_in(string text) => text.Length;
  internal static object packs_parsed(string text) {
    try { return PyJsonReader.Read(text); } catch (FormatException) { return null; }
  }

  // As JSON, where it is.
  internal static string py_repr(object value) {
    if (value is string) return "\"" + Regex.Replace((string)value, @"[^ !#-\[\]-~]", odd => "\\u" + ((int)odd.Value[0]).ToString("x4")) + "\"";
    if (value is PyList) return "[" + string.Join(", ", ((PyList)value).Select(py_repr)) + "]";
    if (value is PyDict) return "{" + string.Join(", ", py_list(value).Select(key => py_repr(py_str(key)) + ": " + py_repr(py_item(value, key)))) + "}";
    if (value is PyFraction) return py_repr(py_numerator(value)) + "/" + py_repr(py_denominator(value));
    if (value is bool) return (bool)value ? "true" : "false";
    return value == null ? "null" : value is double ? Shortest((double)value) : ((IFormattable)value).ToString(null, plainly);
  }
}

// It throws FormatException.
internal sealed class PyJsonReader {
  static readonly Regex number = new Regex(@"\G-?(0|[1-9][0-9]{0,4299})(\.[0-9]{1,1100})?([eE][-+]?[0-9]{1,3})?");
  string text;
  int at;

  internal static object Read(string text) {
    var reader = new PyJsonReader { text = text ?? "" };
    object value = reader.Value(0);
    reader.Expect(!reader.Takes("") || reader.at == reader.text.Length);
    return value;
  }
  void Expect(bool holds) { if (!holds) throw new FormatException(); }
  bool Takes(string word) {
    while (at < text.Length && " \t\r\n\ufeff".IndexOf(text[at]) >= 0) at++;
    if (string.CompareOrdinal(text, at, word, 0, word.Length) != 0) return false;
    at += word.Length;
    return true;
  }
  object Value(int depth) {
    Expect(depth < 600);
    if (Takes("\"")) return Text();
    if (Takes("[")) {
      var list = new PyList();
      if (Takes("]")) return list;
      do list.push(Value(depth + 1)); while (Takes(","));
      Expect(Takes("]"));
      return list;
    }
    if (Takes("{")) {
      var dict = new PyDict();
      if (Takes("}")) return dict;
      do {
        Expect(Takes("\""));
        string key = Text();
        Expect(Takes(":"));
        dict.set(key, Value(depth + 1));
      } while (Takes(","));
      Expect(Takes("}"));
      return dict;
    }
    return Number() ?? (Takes("null") ? null : Takes("true") ? py_box(true) : Takes("false") ? py_box(false) : throw new FormatException());
  }
  object Number() {
    int end = at;
    long whole = 0;
    for (; end < text.Length && end < at + 18 && text[end] >= '0' && text[end] <= '9'; end++) whole = 10 * whole + (text[end] - '0');
    if (end > at && end < text.Length && ",]}".IndexOf(text[end]) >= 0) { // most are this plain
      at = end;
      return py_box(whole);
    }
    Match found = number.Match(text, at);
    if (!found.Success) return null;
    at += found.Length;
    object exact = py_fraction(found.Value);
    return found.Groups[2].Success || found.Groups[3].Success ? py_float(exact) : exact;
  }
  string Text() {
    var letters = new StringBuilder();
    for (; ; at++) {
      Expect(at < text.Length);
      if (text[at] == '"') break;
      if (text[at] != '\\') { letters.Append(text[at]); continue; }
      Expect(++at < text.Length);
      int escape = "\"\\/bfnrt".IndexOf(text[at]);
      if (escape >= 0) { letters.Append("\"\\/\b\f\n\r\t"[escape]); continue; }
      Expect(text[at] == 'u' && at + 4 < text.Length);
      letters.Append((char)int.Parse(text.Substring(at + 1, 4), NumberStyles.AllowHexSpecifier, plainly));
      at += 4;
    }
    at++;
    return letters.ToString();
  }
}

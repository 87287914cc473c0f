// The primitives that only dungeons need. Bytes are ASCII.

internal static partial class Py {
  internal static long[] py_filled(long[] cells, long filling) {
    for (int at = 0; at < cells.Length; at++) cells[at] = filling;
    return cells;
  }
  internal static byte[] py_filled(byte[] cells, long filling) {
    for (int at = 0; at < cells.Length; at++) cells[at] = (byte)filling;
    return cells;
  }
  internal static byte[] py_bytes(object cells) =>
    cells is byte[] ? (byte[])((byte[])cells).Clone() : ((PyList)cells).Select(each => (byte)py_int(each)).ToArray();
  internal static object py_cells_between(object cells, object start, object stop) {
    long length = ((Array)cells).Length, first = End(start, 0, length), count = Math.Max(0, End(stop, length, length) - first);
    Array part = cells is byte[] ? (Array)new byte[count] : new long[count];
    Array.Copy((Array)cells, first, part, 0, count);
    return part;
  }
  internal static long py_count_bytes(object bytes, object one) => ((byte[])bytes).Count(each => each == (long)one);
  internal static string py_decode(object bytes) => Encoding.ASCII.GetString((byte[])bytes);
  internal static byte[] py_encode(object text) => Encoding.ASCII.GetBytes((string)text);
  internal static string py_chr(object code) => char.ConvertFromUtf32((int)py_int(code));

  internal static long py_index(object list, object thing) {
    long at = 0;
    while (!py_equal(((PyList)list)[at], thing)) at++;
    return at;
  }
  internal static void py_include_all(object set, object things) { ((PySet)set).update(py_set(things)); }
  internal static void py_splice(object whole, object start, object stop, object fresh) {
    long length = whole is byte[] ? ((byte[])whole).Length : ((PyList)whole).length, first = End(start, 0, length);
    if (whole is byte[]) { ((byte[])fresh).CopyTo((byte[])whole, first); return; }
    PyList rest = py_concatenated(fresh, py_slice(whole, py_box(Math.Max(first, End(stop, length, length))), null));
    ((PyList)whole).length = first;
    py_extend(whole, rest);
  }

  internal static long py_isqrt(object whole) {
    long root = (long)Math.Sqrt((long)whole);
    return root * root > (long)whole ? root - 1 : root;
  }

  internal static string py_ljust(object text, object length) => text + new string(' ', (int)Math.Max(0, (long)length - py_len(text)));
  internal static bool py_startswith(object text, object start) => ((string)text).StartsWith((string)start, StringComparison.Ordinal);
  internal static string py_strip(object text, object letters, object atStart, object atEnd) {
    IEnumerable<object> all = Letters((string)text);
    Func<object, bool> goes = py_set(letters).has;
    if ((bool)atStart) all = all.SkipWhile(goes);
    return string.Concat((bool)atEnd ? all.Reverse().SkipWhile(goes).Reverse() : all);
  }
  internal static PyList py_splitlines(object text) {
    PyList lines = PyList.Of(Regex.Split((string)text, "\r\n|[\n-\r\u001c-\u001e\u0085\u2028\u2029]"));
    if ((string)lines[lines.length - 1] == "") lines.pop();
    return lines;
  }
}

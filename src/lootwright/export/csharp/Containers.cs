// Python's containers. A tuple is a PyList too, and each holds any object.

internal interface IPyFields {
  string Names { get; }
  object Get(string name);
  void Set(string name, object value);
}

public abstract class PyError : Exception {
  string text;
  internal void set_message(string message) { text = message; }
  public override string Message => text;
}

internal delegate object PyFunction(PyArguments args);

// One or two arguments are handed over with no list to collect.
internal struct PyArguments {
  object first, second;
  PyList all;
  internal long length;
  internal PyArguments(object only) : this() { first = only; length = 1; }
  internal PyArguments(object one, object other) : this() { first = one; second = other; length = 2; }
  internal static PyArguments All(PyList list) => new PyArguments { all = list, length = list.length };
  internal object this[long at] => all != null ? all[at] : at == 0 ? first : second;
}

internal sealed class PyList : IEnumerable<object> {
  struct Cell { internal object held; } // a store to an object[] would check the type
  static readonly Cell[] none = new Cell[0];
  Cell[] cells;
  internal long length;
  internal PyList() { cells = none; }
  internal PyList(long room) { cells = new Cell[room]; }
  internal object this[long at] {
    [MethodImpl(MethodImplOptions.AggressiveInlining)] get { return cells[at].held; }
    [MethodImpl(MethodImplOptions.AggressiveInlining)] set { cells[at].held = value; }
  }
  [MethodImpl(MethodImplOptions.AggressiveInlining)]
  internal PyList push(object item) {
    if (length == cells.Length) Grow();
    cells[length++].held = item;
    return this;
  }
  void Grow() {
    var more = new Cell[Math.Max(4, 2 * length)];
    for (long at = 0; at < length; at++) more[at].held = cells[at].held;
    cells = more;
  }
  internal object pop() => cells[--length].held;
  internal static PyList Of(IEnumerable things) {
    var list = new PyList();
    foreach (object each in things) list.push(each);
    return list;
  }
  public IEnumerator<object> GetEnumerator() { for (long at = 0; at < length; at++) yield return cells[at].held; }
  IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

// It keeps the order in which keys came. A small one is searched, and has no index.
internal class PyDict {
  static readonly object gone = new object();
  PyList cells = new PyList(); // keys and values, in turn
  Dictionary<Key, long> index;
  internal long size;

  struct Key : IEquatable<Key> {
    internal object value;
    public bool Equals(Key other) => py_equal(value, other.value);
    public override int GetHashCode() => Hash(value);
  }
  sealed class Keys : IEqualityComparer<Key> { // the default one would need reflection
    internal static readonly Keys only = new Keys();
    public bool Equals(Key one, Key other) => one.Equals(other);
    public int GetHashCode(Key key) => key.GetHashCode();
  }

  long Find(object key) {
    long at;
    if (index != null) return index.TryGetValue(new Key { value = key }, out at) ? at : -1;
    for (at = 0; at < cells.length; at += 2) if (cells[at] == key) return at;
    if (key is IPyFields) return -1; // equal only to itself
    for (at = 0; at < cells.length; at += 2) if (py_equal(cells[at], key)) return at;
    return -1;
  }
  internal bool has(object key) => Find(key) >= 0;
  internal object get(object key, object otherwise) {
    long at = Find(key);
    return at < 0 ? otherwise : cells[at + 1];
  }
  internal PyDict set(object key, object value) {
    long at = Find(key);
    if (at >= 0) cells[at + 1] = value; else Append(key, value);
    return this;
  }
  void Append(object key, object value) {
    cells.push(key);
    cells.push(value);
    size++;
    if (index != null) index[new Key { value = key }] = cells.length - 2;
    else if (cells.length > 16) {
      index = new Dictionary<Key, long>(Keys.only);
      for (long at = 0; at < cells.length; at += 2) if (cells[at] != gone) index[new Key { value = cells[at] }] = at;
    }
  }
  internal bool delete(object key) {
    long at = Find(key);
    if (at < 0) return false;
    index?.Remove(new Key { value = key });
    cells[at] = gone;
    if (4 * --size < cells.length) { // in place, with no garbage
      long count = cells.length;
      cells.length = size = 0;
      index = null;
      for (at = 0; at < count; at += 2) if (cells[at] != gone) Append(cells[at], cells[at + 1]);
    }
    return true;
  }
  internal void clear() { cells = new PyList(); index = null; size = 0; }
  internal PyDict update(PyDict other) { Take(other.cells); return this; }
  void Take(PyList pairs) {
    bool areNew = size == 0;
    for (long at = 0; at < pairs.length; at += 2) {
      if (pairs[at] == gone) continue;
      if (areNew) Append(pairs[at], pairs[at + 1]); else set(pairs[at], pairs[at + 1]);
    }
  }
  internal long after(long at) { // the place of the next key, or -1
    for (at = at < 0 ? 0 : at + 2; at < cells.length; at += 2) if (cells[at] != gone) return at;
    return -1;
  }
  internal object key(long at) => cells[at];
  internal object value(long at) => cells[at + 1];
  internal PyList column(int side) {
    var found = new PyList(size);
    for (long at = 0; at < cells.length; at += 2) if (cells[at] != gone) found.push(cells[at + side]);
    return found;
  }
  internal long count_among(PyDict other) {
    long count = 0;
    for (long at = 0; at < cells.length; at += 2) if (cells[at] != gone && other.has(cells[at])) count++;
    return count;
  }
}

internal sealed class PySet : PyDict {
  internal void add(object key) { set(key, null); }
}

internal static partial class Py {
  internal static readonly PyList py_nothing = new PyList();
  internal static Exception py_unreachable() => new InvalidOperationException("unreachable");
  internal static void py_set_message(object error, object text) { ((PyError)error).set_message((string)text); }
  internal static PyList unpacking_field_names(object thing) => py_split(((IPyFields)thing).Names, " ");
  internal static object py_getattr(object owner, object name) => ((IPyFields)owner).Get((string)name);
  internal static void py_setattr(object owner, object name, object value) { ((IPyFields)owner).Set((string)name, value); }
  internal static PyFunction py_partial(object call, object first) =>
    rest => ((PyFunction)call)(PyArguments.All(py_concatenated(first, py_rest(rest, 0))));
  internal static PyList py_rest(PyArguments args, long start) {
    var list = new PyList();
    for (long at = start; at < args.length; at++) list.push(args[at]);
    return list;
  }

  internal static string py_type(object value) =>
    value is long ? "int" : value is string ? "str" : value is bool ? "bool" : value is PyList ? "list"
    : value is PyFraction ? "Fraction" : value is double ? "float" : value is BigInteger ? "int"
    : value is PySet ? "set" : value is PyDict ? "dict" : value == null ? "null" : "object";

  [MethodImpl(MethodImplOptions.AggressiveInlining)]
  internal static bool py_has_items(PyList list) => list != null && list.length > 0;
  [MethodImpl(MethodImplOptions.AggressiveInlining)]
  internal static bool py_has_keys(PyDict dict) => dict != null && dict.size > 0;
  internal static bool py_truth(object value) =>
    value is bool ? (bool)value : value is string ? (string)value != "" : value is PyList ? ((PyList)value).length > 0
    : value is PyDict ? ((PyDict)value).size > 0 : IsNumber(value) ? py_compare(value, py_box(0)) != 0 : value != null;

  internal static bool py_equal(object a, object b) {
    if (a == b) return true;
    if (a is string) return (string)a == b as string;
    if (a is long && b is long) return (long)a == (long)b;
    if (a is PyList) {
      PyList one = (PyList)a, other = b as PyList;
      if (other == null || one.length != other.length) return false;
      for (long at = 0; at < one.length; at++) if (!py_equal(one[at], other[at])) return false;
      return true;
    }
    if (a is PyDict && b is PyDict) return AreEqual((PyDict)a, (PyDict)b);
    return IsNumber(a) && IsNumber(b) && py_compare(a, b) == 0;
  }
  static bool AreEqual(PyDict one, PyDict other) =>
    one.size == other.size && one.count_among(other) == one.size
    && (one is PySet || one.column(0).All(key => py_equal(one.get(key, null), other.get(key, null))));
  internal static int Hash(object value) {
    int hash = 0;
    if (value is PyList) for (long at = 0; at < ((PyList)value).length; at++) hash = unchecked(hash * 1000003 + Hash(((PyList)value)[at]));
    else if (value is PySet) foreach (object each in py_list(value)) hash ^= Hash(each);
    else if (value is PyDict) foreach (object pair in py_items(value)) hash ^= Hash(pair);
    else if (value is BigInteger && BigInteger.Abs((BigInteger)value) > (BigInteger)1e30) hash = (int)((BigInteger)value % 2147483629);
    else if (value != null) hash = IsNumber(value) ? (py_float(value) * 1.000000119).GetHashCode() : value.GetHashCode();
    return hash;
  }

  internal static PyList py_list(object things = null) {
    if (things is PyDict) return ((PyDict)things).column(0);
    if (things is string) return Letters((string)things);
    return things == null ? new PyList() : (PyList)py_slice(things, null, null);
  }
  internal static PyList py_listed(object things) => things == null ? null : Listed(things);
  static PyList Listed(object things) => things as PyList ?? py_list(things);
  internal static PySet py_set(object things = null) {
    var set = new PySet();
    PyList list = Listed(things);
    for (long at = 0; at < list.length; at++) set.add(list[at]);
    return set;
  }
  internal static PyDict py_dict(object pairs) {
    var dict = new PyDict();
    if (pairs is PyDict) return dict.update((PyDict)pairs);
    foreach (PyList pair in (PyList)pairs) dict.set(pair[0], pair[1]);
    return dict;
  }
  internal static long py_len(object sized) => sized is PyDict ? ((PyDict)sized).size : Listed(sized).length;
  internal static object py_item(object holder, object key) => holder is PyDict ? ((PyDict)holder).get(key, null) : Listed(holder)[py_from_start(py_int(key), py_len(holder))];
  [MethodImpl(MethodImplOptions.AggressiveInlining)]
  internal static long py_from_start(long at, long length) => at < 0 ? at + length : at;
  internal static object py_slice(object whole, object start, object stop) {
    PyList list = Listed(whole);
    long first = End(start, 0, list.length), last = End(stop, list.length, list.length);
    var part = new PyList(Math.Max(0, last - first));
    for (long at = first; at < last; at++) part.push(list[at]);
    return whole is string ? py_join("", part) : (object)part;
  }
  static long End(object end, long otherwise, long length) =>
    end == null ? otherwise : Math.Max(0, Math.Min(length, py_int(end) < 0 ? length + py_int(end) : py_int(end)));
  internal static bool py_contains(object holder, object thing) => holder is PyDict ? ((PyDict)holder).has(thing) : py_count(holder, thing) > 0;
  internal static long py_count(object holder, object thing) {
    if (holder is string) return (string)thing == "" ? py_len(holder) + 1 : py_split(holder, thing).length - 1;
    long count = 0;
    for (long at = 0; at < ((PyList)holder).length; at++) if (py_equal(((PyList)holder)[at], thing)) count++;
    return count;
  }
  internal static PyList py_extend(object list, object more) {
    PyList added = Listed(more);
    for (long at = 0, count = added.length; at < count; at++) ((PyList)list).push(added[at]);
    return (PyList)list;
  }
  static PyList Pair(object first, object second) => new PyList(2).push(first).push(second);
  internal static PyList py_concatenated(object first, object second) => py_extend(py_list(first), second);
  internal static PyList py_repeated(object list, object times) => Enumerable.Repeat(list, (int)Math.Max(0, py_int(times))).Aggregate(new PyList(), py_extend);
  internal static PyList py_reversed(object things) => PyList.Of(Listed(things).Reverse());
  internal static PyList py_enumerate(object things) => PyList.Of(Listed(things).Select((each, at) => Pair(py_box(at), each)));
  internal static PyList py_zip(object first, object second) {
    PyList pairs = py_list(first), others = Listed(second);
    pairs.length = Math.Min(pairs.length, others.length);
    for (long at = 0; at < pairs.length; at++) pairs[at] = Pair(pairs[at], others[at]);
    return pairs;
  }
  internal static PyDict py_fromkeys(object keys) => new PyDict().update(py_set(keys));
  internal static object py_sum(object things) => Listed(things).Aggregate(py_box(0), py_add);
  internal static object py_min_of(object best, object other) => py_compare(other, best) < 0 ? other : best;
  internal static object py_max_of(object best, object other) => py_compare(other, best) > 0 ? other : best;
  internal static object py_min(object things) => Listed(things).Aggregate(py_min_of);
  internal static object py_max(object things) => Listed(things).Aggregate(py_max_of);
  static readonly IComparer<object> ascending = Comparer<object>.Create((a, b) => (int)py_compare(a, b));
  internal static PyList py_sorted(object things, object keys = null) =>
    PyList.Of(keys == null ? Listed(things).OrderBy(each => each, ascending)
      : py_zip(keys, things).Cast<PyList>().OrderBy(pair => pair[0], ascending).Select(pair => pair[1]));

  internal static PyList py_items(object dict) => py_zip(dict, py_values(dict));
  internal static PyList py_values(object dict) => ((PyDict)dict).column(1);
  internal static void py_clear(object holder) { if (holder is PyList) ((PyList)holder).length = 0; else ((PyDict)holder).clear(); }
  internal static bool py_has(object holder, object key) => ((PyDict)holder).has(key);
  internal static PyDict py_put(object holder, object key, object value) {
    if (holder is PyList list) list[py_from_start(py_int(key), list.length)] = value;
    return (holder as PyDict)?.set(key, value);
  }
  internal static void py_include(object set, object key) { ((PySet)set).add(key); }
  internal static object py_get(object dict, object key, object otherwise = null) => ((PyDict)dict).get(key, otherwise);
  internal static object py_pop(object holder, object key, object otherwise = null) {
    if (holder is PyList list) {
      object taken = py_item(list, key);
      for (long at = py_from_start(py_int(key), list.length) + 1; at < list.length; at++) list[at - 1] = list[at];
      list.pop();
      return taken;
    }
    object found = py_get(holder, key, otherwise);
    ((PyDict)holder).delete(key);
    return found;
  }
  internal static object py_setdefault(object dict, object key, object value) => py_get(py_has(dict, key) ? dict : py_put(dict, key, value), key, null);
  internal static PyDict py_update(object dict, object more) => ((PyDict)dict).update((PyDict)more);
  static PySet AsSet(object things) => things as PySet ?? py_set(things);
  internal static PySet py_union(object set, object more) => (PySet)new PySet().update((PySet)set).update(AsSet(more));
  internal static PySet py_intersection(object set, object other) => py_set(PyList.Of(py_list(set).Where(((PySet)other).has)));
  internal static PySet py_difference(object set, object other) => py_set(PyList.Of(py_list(set).Where(each => !((PySet)other).has(each))));
  internal static bool py_issuperset(object set, object things) => AsSet(things).count_among((PySet)set) == AsSet(things).size;
  internal static bool py_isdisjoint(object set, object things) => ((PySet)set).size == 0 || AsSet(things).count_among((PySet)set) == 0;
}

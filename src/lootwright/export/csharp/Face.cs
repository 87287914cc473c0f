// What a game calls. It only turns arguments and results from one language's ways to the other's.

/// <summary>It never changes.</summary>
public sealed class Deck {
  /// <summary>The one that this file was exported with.</summary>
  public static readonly Deck Own = new Deck { deck = GameDeck_init(new PyGameDeck(), PyJsonReader.Read(PyPacked.text)) };
  internal PyGameDeck deck;
  Deck() { }

  /// <summary>From the text of a pack.</summary>
  public static Deck Load(string pack) {
    try { return new Deck { deck = packs_loaded(pack, PyPacked.version) }; }
    catch (Exception error) when (!(error is LootwrightError)) { throw unpacking_damaged(); }
  }
  /// <summary>Another deck, with more entries in one table.</summary>
  public Deck Extend(string table, params Entry[] entries) => Extended(table, entries == null ? null : PyList.Of(entries.Select(entry => entry?.keys())));
  internal Deck Extended(string table, object entries) { using (PyTurn.Take()) return new Deck { deck = GameDeck_extended(deck, table, entries) }; }
}

/// <summary>It has an Item or a Table, and at most one of Weight and Chance: a number, or text such as "1/3" or "5%".</summary>
public sealed class Entry {
  public string Item, Table;
  public object Weight, Chance, Data;
  public long? Quantity, Stock;
  public bool Unique;
  public IEnumerable<string> Tags;
  internal PyDict keys() => py_named("item table weight chance data quantity stock unique tags", Item, Table, Weight, Chance, Data, Quantity, Stock, Unique, Tags);
}

/// <summary>The chance of at least one of each that can drop, likeliest first.</summary>
public sealed class Chances {
  /// <summary>"exact" or "estimated".</summary>
  public string Method { get; internal set; }
  public IReadOnlyDictionary<string, double> Items { get; internal set; }
  public IReadOnlyDictionary<string, double> Tags { get; internal set; }
}

/// <summary>Rolls the deck, and owns all that changes. Threads may share one. An entry is named by its id, or by what it gives.</summary>
public sealed class Dealer {
  static readonly PyDict noInputs = new PyDict();
  static readonly PyList dealt = new PyList();
  static readonly Drop[] noDrops = new Drop[0];
  internal readonly PyDealer dealer;

  /// <summary>With a seed from the system.</summary>
  public Dealer() : this(Started(null, null, null)) { }
  /// <summary>42 and "42" are the same seed. A world owns the state of the tables with "scope: world".</summary>
  public Dealer(long seed, Dealer world = null, Deck deck = null) : this(Started(py_box(seed), world, deck)) { }
  public Dealer(string seed, Dealer world = null, Deck deck = null) : this(Started(seed, world, deck)) { }
  static PyDealer Started(object seed, Dealer world, Deck deck) {
    using (PyTurn.Take()) return Dealer__start(new PyDealer(), GameDeck_program((deck ?? Deck.Own).deck), seed, world?.dealer);
  }
  internal Dealer(PyDealer inner) { dealer = inner; inner.face = this; }

  /// <summary>Goes on from a save of any language.</summary>
  public static Dealer Restore(string json, Dealer world = null, Deck deck = null) => new Dealer(0, world, deck).Resume(json);
  internal Dealer Resume(string json) {
    object state;
    try { state = PyJsonReader.Read(json); } catch (FormatException) { throw save_format_not_json(""); }
    save_format_check_save(state, "");
    using (PyTurn.Take()) Warnings = Texts(saves_resume(dealer, (PyDict)state, ""));
    return this;
  }
  /// <summary>Its state, as JSON.</summary>
  public string Save() { using (PyTurn.Take()) return py_repr(saves_as_saved(dealer, true, false)); }
  public string Seed => py_str(dealer.seed);
  /// <summary>What Restore found that this deck does not use. That state stays in later saves.</summary>
  public IReadOnlyList<string> Warnings { get; private set; } = Texts(py_nothing);

  /// <summary>The drops of one roll. The filters take tags or items.</summary>
  public Drop[] Roll(string table = null, Inputs inputs = null, IEnumerable<string> only = null, IEnumerable<string> exclude = null) =>
    Deal(table, inputs, only, exclude, false);
  /// <summary>The item of a roll that gives one drop, or null if it gives none.</summary>
  public string Pick(string table = null, Inputs inputs = null, IEnumerable<string> only = null, IEnumerable<string> exclude = null) {
    Drop[] drops = Deal(table, inputs, only, exclude, true);
    return drops.Length == 0 ? null : drops[0].Item;
  }
  /// <summary>Of its next roll. It changes nothing.</summary>
  public Chances Chances(string table = null, Inputs inputs = null, IEnumerable<string> only = null, IEnumerable<string> exclude = null) {
    PyList found, allowed = only == null ? null : PyList.Of(only), barred = exclude == null ? null : PyList.Of(exclude);
    PyDict given = inputs?.current() ?? noInputs;
    using (PyTurn.Take()) found = Dealer__chances(dealer, table, given, allowed, barred);
    return new Chances { Method = (string)found[0], Items = Mapped((PyDict)found[1], py_float), Tags = Mapped((PyDict)found[2], py_float) };
  }
  Drop[] Deal(string table, Inputs inputs, IEnumerable<string> only, IEnumerable<string> exclude, bool isSingle) {
    PyList allowed = only == null ? null : PyList.Of(only), barred = exclude == null ? null : PyList.Of(exclude);
    PyDict given = inputs?.current() ?? noInputs;
    using (PyTurn.Take()) {
      dealt.length = 0;
      if (inputs?.program == dealer._program) dealer._program._recent_inputs = inputs.recent; // so that it need not look them up
      Dealer__deal(dealer, table, given, allowed, barred, false, isSingle, dealt);
      if (inputs != null) { inputs.program = dealer._program; inputs.recent = dealer._program._recent_inputs; }
      return AsDrops(dealt);
    }
  }

  /// <summary>A dealer whose streams start afresh from this key, and which shares all else. With keep, it is saved too.</summary>
  public Dealer Fork(string key, bool keep = false) {
    using (PyTurn.Take()) {
      PyDealer fork = Dealer_fork(dealer, key, keep);
      return fork.face ?? new Dealer(fork);
    }
  }
  public Dealer Fork(long key, bool keep = false) => Fork(key.ToString(plainly), keep);
  /// <summary>The keys of the forks that it keeps.</summary>
  public IReadOnlyList<string> Forks { get { using (PyTurn.Take()) return Texts(Dealer__kept_forks(dealer)); } }
  public bool DeleteFork(string key) { using (PyTurn.Take()) return Dealer__kept_forks(dealer).delete(key); }

  /// <summary>The deck's variables as they stand. The game may assign them.</summary>
  public Variables Variables => new Variables { dealer = dealer };
  /// <summary>Each stocked entry's stock, by id.</summary>
  public Dictionary<string, long> Left(string table) { using (PyTurn.Take()) return Mapped(Dealer_left(dealer, table), py_int); }
  /// <summary>Each counter, by id.</summary>
  public Dictionary<string, long> Misses(string table) { using (PyTurn.Take()) return Mapped(Dealer_misses(dealer, table), py_int); }
  public void PutBack(string table, string entry) { using (PyTurn.Take()) Dealer_put_back(dealer, table, entry); }
  public void Refill(string eventName) { using (PyTurn.Take()) Dealer_refill(dealer, eventName, null); }
  public void RefillTable(string table) { using (PyTurn.Take()) Dealer_refill(dealer, null, table); }

  /// <summary>Changes an entry until Lift. A rate is a number, or text such as "1/3" or "5%".</summary>
  public void Override(string table, string entry, object weight = null, object chance = null, bool? enabled = null, bool? always = null) {
    using (PyTurn.Take()) Dealer_override(dealer, table, entry, Inward(weight), Inward(chance), Inward(enabled), Inward(always));
  }
  public void Force(string table, string entry) { using (PyTurn.Take()) Dealer_force(dealer, table, entry); }
  /// <summary>Ends the overrides and the forcing of one entry, of one table, or of all.</summary>
  public void Lift(string table = null, string entry = null) { using (PyTurn.Take()) Dealer_lift(dealer, table, entry); }
  public double Weight(string table, string entry, Inputs inputs = null) { using (PyTurn.Take()) return Dealer_weight(dealer, table, entry, inputs?.current() ?? noInputs); }

  internal static Drop[] AsDrops(PyList list) {
    Drop[] drops = list.length == 0 ? noDrops : new Drop[list.length];
    for (int at = 0; at < drops.Length; at++) drops[at] = (Drop)list[at];
    return drops;
  }
}

// One call at a time, since all dealers share what the deck remembers. A `lock` would cost a sixth of a roll.
internal struct PyTurn : IDisposable {
  static int taken;
  internal static PyTurn Take() {
    for (var wait = new SpinWait(); Interlocked.CompareExchange(ref taken, 1, 0) != 0;) wait.SpinOnce();
    return new PyTurn();
  }
  public void Dispose() { Volatile.Write(ref taken, 0); }
}

internal sealed partial class PyDealer {
  internal Dealer face;
}

/// <summary>An item and its quantity. A card's drop is named after the card, and has parts.</summary>
public sealed partial class Drop {
  public string Item => (string)_label.item;
  public string Text => _label.text ?? Item;
  /// <summary>It throws OverflowException for one that only ExactQuantity can hold.</summary>
  public long Quantity => quantity is long ? (long)quantity : (long)ExactQuantity;
  public BigInteger ExactQuantity => Top(quantity);
  public IReadOnlyList<string> Tags => Texts(py_sorted(_label.tags));
  /// <summary>Its entry's data, with its values: each a bool, long, double, BigInteger, string, list, dictionary or null.</summary>
  public IReadOnlyDictionary<string, object> Data =>
    AnyData as Dictionary<string, object> ?? throw new InvalidOperationException($"The data of {Item} is not a map. Read AnyData.");
  /// <summary>The same, with a property for each key that the deck has. One that this drop lacks is null.</summary>
  public Values Values => new Values { data = Drop_data(this) as PyDict };
  /// <summary>The same, for data that is not a map.</summary>
  public object AnyData => py_outward(Drop_data(this));
  /// <summary>Each slot's drops. Empty unless this is a card.</summary>
  public IReadOnlyDictionary<string, Drop[]> Parts => Mapped(_label.parts ?? new PyDict(), parts => Dealer.AsDrops((PyList)parts));
  public override string ToString() => py_equal(quantity, py_box(1)) ? Text : Text + " x" + py_str(quantity);
}

public sealed partial class Values {
  internal PyDict data;
}

public partial class LootwrightError {
  public string Cause => cause;
  public string Fix => fix;
}

/// <summary>Any number. As in a deck, 0.1 is exactly a tenth, whether it is a float, a double or a decimal.</summary>
public struct Number {
  internal object value;
  public static implicit operator Number(long number) => new Number { value = Inward(number) };
  public static implicit operator Number(float number) => new Number { value = Inward(number) };
  public static implicit operator Number(double number) => new Number { value = Inward(number) };
  public static implicit operator Number(decimal number) => new Number { value = Inward(number) };
  public static explicit operator double(Number number) => py_float(number.value ?? py_box(0));
  public override string ToString() => py_str(arithmetic_plain(value ?? py_box(0)));
}

/// <summary>A date, or its text such as "2027-03-01T12:00". It is in UTC unless it has an offset, or its Kind is Local.</summary>
public struct Date {
  internal object value;
  public static implicit operator Date(string text) => new Date { value = text };
  public static implicit operator Date(DateTime moment) => new Date { value = Inward(moment) };
  public static implicit operator Date(DateTimeOffset moment) => new Date { value = Inward(moment) };
  public override string ToString() => (string)value;
}

/// <summary>A dealer's variables, each as a property and by its name in the deck.</summary>
public sealed partial class Variables {
  internal PyDealer dealer;
  [IndexerName("by_name")] // or no variable could be called "item"
  public long this[string name] {
    get { using (PyTurn.Take()) return py_int(Dealer__variable(dealer, name)); }
    set { using (PyTurn.Take()) Dealer__assign(dealer, new PyDict().set(name, py_box(value))); }
  }
}

/// <summary>The deck's inputs. Those that are not set have their defaults. A dictionary is read again at each call.</summary>
public sealed partial class Inputs {
  internal PyDict given = new PyDict();
  /// <summary>By its name in the deck, as for an input that only a pack has.</summary>
  [IndexerName("by_name")]
  public object this[string name] { set => py_set_input(this, name, value); }
  internal PyProgram program;
  internal PyList recent;
  internal bool hasMaps; // they are kept as the game's own, which it may change
  internal PyDict current() => !hasMaps ? given : py_dict(py_zip(given, PyList.Of(py_values(given).Select(each => each is IDictionary ? Inward(each) : each))));
}

internal static partial class Py {
  // These have no capital, so that no input's name can hide them.
  internal static object py_input(Inputs inputs, string name) {
    using (PyTurn.Take()) return inputs.given.get(name, GameDeck_program(Deck.Own.deck).defaults.get(name, null));
  }
  internal static object py_datum(Values values, string key) => py_outward(values.data?.get(key, null));
  internal static double? py_maybe_number(object value) => IsNumber(value) && !(value is bool) ? py_float(value) : (double?)null;
  internal static void py_set_input(Inputs inputs, string name, object value) {
    inputs.hasMaps |= value is IDictionary;
    inputs.given = py_dict(inputs.given).set(name, value as IDictionary ?? Inward(value)); // a new one, since a dealer remembers the old
  }
  internal static PyDict py_named(string names, params object[] values) => py_dict(py_zip(py_split(names, " "), Inward(values)));
  internal static string[] Texts(object things) => Listed(things).Cast<string>().ToArray();
  internal static Dictionary<string, T> Mapped<T>(PyDict dict, Func<object, T> each) =>
    py_list(dict).ToDictionary(py_str, key => each(dict.get(key, null)));
  internal static object py_outward(object value) =>
    value is PyDict ? Mapped((PyDict)value, py_outward) : value is PyList ? ((PyList)value).Select(py_outward).ToList() : arithmetic_plain(value);
  internal static object Inward(object value) => Inward(value, 0);
  static object Inward(object value, int depth) {
    if (depth > 200) throw LootwrightError_init(new UsageError(), "a value holds itself, or is nested too deep", "Give plain data.");
    if (value == null || value is string || value is double) return value;
    if (value is long || value is int) return py_box(value is int ? (int)value : (long)value);
    if (value is bool) return py_box((bool)value);
    if (value is Number) return ((Number)value).value ?? py_box(0);
    if (value is Date) return ((Date)value).value;
    if (value is DateTimeOffset) return Inward(((DateTimeOffset)value).UtcDateTime);
    if (value is DateTime moment) {
      return dates_shortest((moment.Kind == DateTimeKind.Local ? moment.ToUniversalTime() : moment).ToString("yyyy-MM-ddTHH:mm:ss.fffffff", plainly));
    }
    if (value is IDictionary map) return py_dict(py_zip(Inward(map.Keys, depth), Inward(map.Values, depth)));
    if (value is IEnumerable) return PyList.Of(((IEnumerable)value).Cast<object>().Select(each => Inward(each, depth + 1)));
    if (value is Enum || value is char) return value.ToString();
    if (value is float && (float.IsNaN((float)value) || float.IsInfinity((float)value))) return (double)(float)value;
    if (value is float) return py_float(py_fraction(Shortest((float)value, true)));
    if (value is decimal || value is BigInteger || value is short || value is ushort || value is uint || value is ulong || value is byte || value is sbyte) {
      return py_fraction(((IFormattable)value).ToString(null, plainly));
    }
    throw LootwrightError_init(new UsageError(), $"a deck cannot use {value}", "Use a number, text, true, false, a date, or a list or a map of them.");
  }
}

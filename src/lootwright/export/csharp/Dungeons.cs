// What a game calls to dig. As above, it only turns arguments and results.

/// <summary>Those that are not set have their defaults. A share is a number from 0 to 1, or text such as "1/3" or "5%".</summary>
public sealed class DigOptions {
  /// <summary>"rooms", "caves", "maze", "halls" or "cycles".</summary>
  public string Style;
  /// <summary>The style's shares, and each pool's in an ordinary room.</summary>
  public IDictionary Options, Pools;
  public int? Rooms, Floors, Locks, Loops, Secrets;
  /// <summary>An array of two numbers, or text: "80x50" for the size, "2d4+2" for the sides, and "2..6" or "off" for the difficulty.</summary>
  public object Size, Sides, Difficulty;
  /// <summary>A name or a template, a list of those, or a dictionary of their weights.</summary>
  public object Shapes;
  public IEnumerable<Vault> Vaults;
  public Inputs Inputs;
  /// <summary>It stocks the rooms, and shares its stock with them.</summary>
  public Dealer Dealer;
  /// <summary>It stocks the rooms afresh. By default, Deck.Own.</summary>
  public Deck Deck;
  public bool Empty;
  internal PyDict keys() => py_named("style options pools rooms floors locks loops secrets size sides difficulty shapes empty",
      Style, Options, Pools, Rooms, Floors, Locks, Loops, Secrets, Size, Sides, Difficulty, Shapes, Empty)
    .set("vaults", Vaults == null ? null : PyList.Of(Vaults.Select(vault => vault?.keys())))
    .set("inputs", Inputs?.current()).set("dealer", Dealer?.dealer).set("deck", Deck?.deck);
}

/// <summary>A room that is drawn by hand. The legend gives a character "door", or a dictionary with a "table" or a "terrain".</summary>
public sealed class Vault {
  public string Plan, Name, Text;
  public IDictionary Legend;
  public double? Chance;
  public bool? Turn;
  internal PyDict keys() => py_named("plan name text legend chance turn", Plan, Name, Text, Legend, Chance, Turn);
}

/// <summary>Floors count from 0, and Y runs down.</summary>
public struct Cell : IEquatable<Cell> {
  public readonly int Floor, X, Y;
  public Cell(int floor, int x, int y) { Floor = floor; X = x; Y = y; }
  public bool Equals(Cell other) => this == other;
  public override bool Equals(object other) => other is Cell && this == (Cell)other;
  public override int GetHashCode() => unchecked((Floor * 2003 + Y) * 2003 + X);
  public static bool operator ==(Cell a, Cell b) => a.Floor == b.Floor && a.X == b.X && a.Y == b.Y;
  public static bool operator !=(Cell a, Cell b) => !(a == b);
  public override string ToString() => py_repr(listed());
  internal PyList listed() => Three(py_box(Floor), py_box(X), py_box(Y));
  internal static Cell Of(object place) => new Cell((int)py_int(((PyList)place)[0]), (int)py_int(((PyList)place)[1]), (int)py_int(((PyList)place)[2]));
}

/// <summary>A lock, or a key, and the name that the two share.</summary>
public struct Keyed {
  public Cell Cell { get; private set; }
  public string Name { get; private set; }
  internal static Keyed Of(object pair) => new Keyed { Cell = Cell.Of(((PyList)pair)[0]), Name = (string)((PyList)pair)[1] };
}

/// <summary>A drop that stands in a room, and the table that it came from.</summary>
public struct Content {
  public Cell Cell { get; private set; }
  public string Pool { get; private set; }
  public Drop Drop { get; private set; }
  internal static Content Of(object row) => new Content { Cell = Cell.Of(((PyList)row)[0]), Pool = (string)((PyList)row)[1], Drop = (Drop)((PyList)row)[2] };
}

/// <summary>What a dungeon still has. A game takes out what is picked up, opened or found. A loop sees them as they were at its start.</summary>
public sealed class Things<T> : IReadOnlyList<T> {
  readonly PyList list;
  readonly Func<object, T> shown;
  internal Things(PyList things, Func<object, T> each) { list = things; shown = each; }
  public int Count => (int)list.length;
  public T this[int at] => at >= 0 && at < Count ? shown(list[at]) : throw new ArgumentOutOfRangeException(nameof(at));
  public bool Remove(T thing) {
    using (PyTurn.Take()) {
      int at = list.Select(shown).ToList().IndexOf(thing);
      return at >= 0 && py_pop(list, py_box(at)) != null;
    }
  }
  public IEnumerator<T> GetEnumerator() => list.Select(shown).ToList().GetEnumerator();
  IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

/// <summary>Its box holds all its floor cells.</summary>
public sealed class Room {
  internal PyRoom room;
  public int Id => (int)room.id;
  public int Floor => (int)room.floor;
  public int X => (int)room.x;
  public int Y => (int)room.y;
  public int Width => (int)room.width;
  public int Height => (int)room.height;
  public int Elevation => (int)room.elevation;
  public int Depth => (int)room.depth;
  public string Shape => room.shape;
  /// <summary>"start", "goal", "main", "side", "dead_end", "vault" or "secret".</summary>
  public string Role => room.role;
  public string Name => room.name;
  public string Text => room.text;
  public Things<Content> Contents => new Things<Content>(room.contents, Content.Of);
}

/// <summary>A hallway or stairs, between the rooms with the ids First and Second.</summary>
public sealed class Link {
  public int First { get; private set; }
  public int Second { get; private set; }
  /// <summary>From the first room to the second: a hallway's from wall to wall, and of stairs the top and the bottom.</summary>
  public IReadOnlyList<Cell> Cells { get; private set; }
  /// <summary>The look of a hallway's doors.</summary>
  public string Text { get; private set; }
  internal static Link Of(object inner) {
    PyHallway hallway = inner as PyHallway;
    PyList cells = hallway == null ? new PyList(2).push(((PyStairs)inner).top).push(((PyStairs)inner).bottom) : Hallway_cells(hallway);
    return new Link { First = (int)((PyLink)inner).first, Second = (int)((PyLink)inner).second, Cells = cells.Select(Cell.Of).ToArray(), Text = hallway?.text ?? "" };
  }
}

/// <summary>A level that can be won. A cell that is off the map is a DungeonError.</summary>
public sealed class Dungeon {
  readonly PyDungeon dungeon;
  Dungeon(PyDungeon inner) {
    dungeon = inner;
    Rooms = inner.rooms.Select(room => new Room { room = (PyRoom)room }).ToArray();
  }
  /// <summary>42 and "42" are the same seed. With none, one comes from the system.</summary>
  public static Dungeon Dig(string seed = null, DigOptions options = null) {
    PyDict given = options?.keys();
    using (PyTurn.Take()) return new Dungeon(digging_dug(seed, given, Deck.Own.deck));
  }
  public static Dungeon Dig(long seed, DigOptions options = null) => Dig(seed.ToString(plainly), options);
  /// <summary>From the text of a dungeon file.</summary>
  public static Dungeon Load(string json) => new Dungeon(digging_loaded(json));
  /// <summary>As a dungeon file.</summary>
  public string Save() { using (PyTurn.Take()) return py_repr(json_file_to_json(dungeon)); }

  public string Seed => py_str(dungeon.seed);
  public string Name => dungeon.name;
  public string Style => dungeon.style;
  public int Width => (int)dungeon.width;
  public int Height => (int)dungeon.height;
  public int Floors => (int)dungeon.floors;
  public Cell Start => Cell.Of(dungeon._start);
  public Cell Goal => Cell.Of(dungeon._goal);
  /// <summary>On the rim, where the way in begins. With none, stairs lead from outside to the start.</summary>
  public Cell? Entrance => dungeon.entrance == null ? (Cell?)null : Cell.Of(dungeon.entrance);
  public IReadOnlyList<Room> Rooms { get; }
  /// <summary>The ids of the rooms from the start to the goal.</summary>
  public IReadOnlyList<int> MainPath => dungeon.main_path.Select(id => (int)py_int(id)).ToArray();
  public IReadOnlyList<Link> Hallways => dungeon.hallways.Select(Link.Of).ToArray();
  public IReadOnlyList<Link> Stairs => dungeon.stairs.Select(Link.Of).ToArray();
  public Things<Keyed> Locks => new Things<Keyed>(dungeon.locks, Keyed.Of);
  public Things<Keyed> Keys => new Things<Keyed>(dungeon.keys, Keyed.Of);
  public Things<Cell> Secrets => new Things<Cell>(dungeon.secrets, Cell.Of);
  /// <summary>The doors that open only from their hallway.</summary>
  public Things<Cell> Barred => new Things<Cell>(dungeon.barred, Cell.Of);

  public bool Contains(Cell cell) => DungeonMap_contains(dungeon, cell.listed());
  /// <summary>A space for rock, '.' for a room, '#' for a hallway and '+' for a door.</summary>
  public char this[Cell cell] => Layout_getitem(dungeon, cell.listed())[0];
  /// <summary>"water", "rubble", "chasm", "lava" or null.</summary>
  public string TerrainAt(Cell cell) => Layout_terrain_at(dungeon, cell.listed());
  /// <summary>Or null.</summary>
  public Room RoomAt(Cell cell) => Rooms.ElementAtOrDefault((int)digging_room_id_at(dungeon, cell.listed()));
  /// <summary>By [x, y], the cells of its floor that show, and are nearer than the radius. Doors are open, but for secret and closed ones.</summary>
  public bool[,] FieldOfView(Cell origin, int? radius = null, IEnumerable<Cell> closed = null, bool allClosed = false) {
    byte[] cells = sight_cells_in_view(dungeon, origin.listed(), Inward(radius), Shut(closed, allClosed));
    var shows = new bool[Width, Height];
    for (int at = 0; at < cells.Length; at++) if (cells[at] != 0) shows[at % Width, at / Width] = true;
    return shows;
  }
  public bool LineOfSight(Cell origin, Cell target, int? radius = null, IEnumerable<Cell> closed = null, bool allClosed = false) =>
    sight_line_of_sight(dungeon, origin.listed(), target.listed(), Inward(radius), Shut(closed, allClosed));
  /// <summary>A shortest walk, with both ends; or null. Given the names of keys, other locks bar the way, as do secret and barred doors.</summary>
  public Cell[] Path(Cell origin, Cell target, IEnumerable<string> keys = null) =>
    DungeonMap_path(dungeon, origin.listed(), target.listed(), keys == null ? null : PyList.Of(keys))?.Select(Cell.Of).ToArray();
  static object Shut(IEnumerable<Cell> closed, bool all) => all || closed == null ? py_box(all) : PyList.Of(closed.Select(cell => cell.listed()));
}

// Reads a trip on each line: see diggers.py.
using System;
using System.IO;
using System.Linq;
using System.Text;
using Game;
using static Game.Py;

static class Digger {
  static PyList List(params object[] things) => PyList.Of(things);

  static object Answers(Dungeon dungeon, PyList asked) {
    Cell origin = Cell.Of(asked[0]), target = Cell.Of(asked[1]);
    var radius = (int?)(long?)asked[2];
    var closed = (asked[3] as PyList)?.Select(Cell.Of);
    bool all = true.Equals(asked[3]);
    bool[,] view = dungeon.FieldOfView(origin, radius, closed, all);
    var shown = Enumerable.Range(0, view.Length).Where(at => view[at % dungeon.Width, at / dungeon.Width]);
    Cell[] path = dungeon.Path(origin, target, (asked[4] as PyList)?.Cast<string>());
    return List(Inward(dungeon[origin]), dungeon.TerrainAt(origin), Inward(dungeon.RoomAt(origin)?.Id), Inward(shown),
      dungeon.LineOfSight(origin, target, radius, closed, all), path == null ? null : PyList.Of(path.Select(cell => cell.listed())));
  }

  static DigOptions Options(PyDict given, Deck deck, Dealer dealer) {
    var options = new DigOptions();
    foreach (PyList pair in py_items(given)) {
      string name = (string)pair[0];
      object value = py_outward(pair[1]);
      if (name == "source") {
        options.Deck = "deck".Equals(value) ? deck : null;
        options.Dealer = "dealer".Equals(value) ? dealer : null;
        options.Empty = "empty".Equals(value);
      } else if (name == "inputs") {
        options.Inputs = new Inputs();
        foreach (PyList input in py_items(pair[1])) options.Inputs[(string)input[0]] = py_outward(input[1]);
      } else if (name == "vaults") options.Vaults = ((PyList)pair[1]).Cast<PyDict>().Select(AsVault);
      else Set(options, name, value);
    }
    return options;
  }
  static Vault AsVault(PyDict given) {
    var vault = new Vault();
    foreach (PyList pair in py_items(given)) Set(vault, (string)pair[0], py_outward(pair[1]));
    return vault;
  }
  static void Set(object holder, string name, object value) {
    var field = holder.GetType().GetField(char.ToUpper(name[0]) + name.Substring(1));
    Type number = Nullable.GetUnderlyingType(field.FieldType);
    field.SetValue(holder, number == null ? value : Convert.ChangeType(value, number));
  }

  static void Main() {
    var input = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8);
    for (string line; (line = input.ReadLine()) != null; ) {
      var trip = (PyList)PyJsonReader.Read(line);
      Deck deck = Deck.Load((string)trip[0]);
      Dealer dealer = new Dealer(1, deck: deck);
      var seen = new PyList();
      foreach (PyList level in (PyList)trip[1]) {
        try {
          var given = (PyDict)level[1];
          Dungeon dungeon = given.has("file") ? Dungeon.Load((string)given.get("file", null)) : Dungeon.Dig(py_str(level[0]), Options(given, deck, dealer));
          Dungeon again = Dungeon.Load(dungeon.Save());
          var answers = ((PyList)level[2]).Select((each, at) => Answers(at % 2 == 1 ? again : dungeon, (PyList)each));
          seen.push(List(PyJsonReader.Read(dungeon.Save()), PyJsonReader.Read(again.Save()), PyList.Of(answers)));
        } catch (LootwrightError error) { seen.push(error.Cause); }
        catch (Exception error) { throw new Exception(py_repr(level[0]) + py_repr(level[1]), error); }
      }
      Console.WriteLine(py_repr(List(seen, PyJsonReader.Read(dealer.Save()))));
    }
  }
}

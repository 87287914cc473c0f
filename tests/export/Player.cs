// See players.py.
using System;
using System.Linq;
using Game;
using static Game.Py;

static class Player {
  static Deck deck;
  static Dealer dealer, world;

  static object Written(Drop[] drops) => PyList.Of(drops.Select(drop => PyList.Of(new object[] {
    drop.Item, drop.ExactQuantity, Drop_data(drop), PyList.Of(drop.Tags),
    PyList.Of(drop.Parts.Select(slot => PyList.Of(new[] { slot.Key, Written(slot.Value) }))), drop.Text,
  })));

  static Dealer Seeded(object seed, Dealer world) => new Dealer(Dealer__start(new PyDealer(), GameDeck_program(deck.deck), seed, world?.dealer));

  static object Call(string method, PyList args, PyDict keywords) {
    string first = args.length > 0 ? py_str(args[0]) : null, second = args.length > 1 ? args[1] as string : null;
    Func<string, object> taken = name => py_pop(keywords, name, null);
    object only = taken("only"), exclude = taken("exclude");
    string[] allowed = only == null ? null : Texts(only), barred = exclude == null ? null : Texts(exclude);
    var inputs = new Inputs { given = keywords };
    switch (method) {
      case "restore":
        dealer = Dealer.Restore(first ?? dealer.Save(), world, deck);
        return PyList.Of(dealer.Warnings);
      case "join":
        world = world ?? dealer;
        dealer = Seeded(args[0], world);
        return PyJsonReader.Read(world.Save());
      case "extend": dealer = Dealer.Restore(dealer.Save(), null, deck = deck.Extended(first, args[1])); return null;
      case "chances":
        var found = dealer.Chances(first, inputs, allowed, barred);
        return PyList.Of(new[] { found.Method, Inward(found.Items), Inward(found.Tags) });
      case "fork": dealer = dealer.Fork(first, py_truth(taken("keep"))); return null;
      case "roll in kept fork": return Written(dealer.Fork(first, keep: true).Roll(second));
      case "roll each": return PyList.Of(Texts(args[0]).Select(table => Written(dealer.Roll(table))));
      case "roll": case "explain": case "pick":
        return method == "pick" ? dealer.Pick(first, inputs, allowed, barred) : Written(dealer.Roll(first, inputs, allowed, barred));
      case "refill": if (first == null) dealer.RefillTable((string)taken("table")); else dealer.Refill(first); return null;
      case "assign": dealer.Variables[first] = (long)args[1]; return dealer.Variables[first];
      case "put_back": dealer.PutBack(first, second); return null;
      case "override": dealer.Override(first, second, taken("weight"), taken("chance"), (bool?)taken("enabled"), (bool?)taken("always")); return null;
      case "force": dealer.Force(first, second); return null;
      case "lift": dealer.Lift(first, second); return null;
      case "weight": return dealer.Weight(first, second, inputs);
      default:
        var counts = method == "left" ? dealer.Left(first) : dealer.Misses(first);
        return counts.Aggregate(new PyDict(), (dict, pair) => dict.set(pair.Key, pair.Value));
    }
  }

  static void Main() {
    for (string line; (line = Console.ReadLine()) != null;) {
      var game = (PyList)PyJsonReader.Read(line);
      deck = Deck.Load((string)game[0]);
      dealer = Seeded(game[1], null);
      world = null;
      var steps = ((PyList)game[2]).Cast<PyList>().Select(call => {
        object given;
        try { given = Call((string)call[0], (PyList)call[1], (PyDict)call[2]); }
        catch (LootwrightError error) { given = new PyDict().set("error", error.GetType().Name); }
        return $"[{py_repr(given)}, {dealer.Save()}]";
      });
      Console.WriteLine($"[{string.Join(", ", steps)}]");
    }
  }
}

// Digs a level, and walks it: to each key in turn, and then to the goal.
//
//   lootwright export examples/depths.yaml --dungeons -o Depths.cs
//   mcs -r:System.Numerics examples/csharp/Walk.cs Depths.cs -out:walk.exe && mono walk.exe
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Depths;

static class Walk {
  static void Main() {
    var dealer = new Dealer(42);
    var level = Dungeon.Dig(7, new DigOptions { Style = "caves", Size = "60x30", Locks = 2, Dealer = dealer });
    var held = new List<string>();
    Cell here = level.Start;

    foreach (Keyed key in level.Keys) {
      here = Go(level, here, key.Cell, held);
      level.Keys.Remove(key);
      held.Add(key.Name);
      Console.WriteLine($"The {key.Name} key lies in room {level.RoomAt(here).Id}.");
    }
    here = Go(level, here, level.Goal, held);
    Console.WriteLine($"From the goal, {level.FieldOfView(here, radius: 8).Cast<bool>().Count(shows => shows)} cells show.");
    File.WriteAllText("level.json", level.Save());
  }

  static Cell Go(Dungeon level, Cell from, Cell to, List<string> keys) {
    Cell[] path = level.Path(from, to, keys);
    foreach (Room room in path.Select(level.RoomAt).Where(room => room != null).Distinct()) {
      foreach (Content content in room.Contents.Where(content => content.Pool == Tables.Treasure)) {
        room.Contents.Remove(content);
        Console.WriteLine($"Picked up {content.Drop}.");
      }
    }
    return path.Last();
  }
}

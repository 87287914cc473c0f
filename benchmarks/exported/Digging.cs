// Prints a line for each size: the least seconds that a dig takes, over several rounds.
using System;
using System.Diagnostics;
using Dungeons;

static class Digging {
  static void Main() {
    foreach (string size in new[] { "80x50", "200x200" }) {
      double best = double.MaxValue;
      for (int round = 0; round < 12; round++) {
        var clock = Stopwatch.StartNew();
        for (int seed = 0; seed < 20; seed++) Dungeon.Dig(seed, new DigOptions { Size = size, Locks = 3 });
        best = Math.Min(best, clock.Elapsed.TotalSeconds / 20);
      }
      Console.WriteLine(FormattableString.Invariant($"{size} {best}"));
    }
  }
}

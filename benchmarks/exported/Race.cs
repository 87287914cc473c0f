// Prints a line for each piece of work: its name, its least seconds over rounds that are taken in turn, and its garbage.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;

sealed class HandDrop {
  public string Item;
  public long Quantity;
}

static class Race {
  static readonly Random random = new Random(1);
  static readonly int[] top = { 40, 60, 80, 100 }, sums = Enumerable.Range(1, 20).Select(at => at * (at + 1) / 2).ToArray();
  static readonly string[][] pools = Enumerable.Range(0, 3).Select(pool => Enumerable.Range(0, 20).Select(at => $"item {pool}.{at}").ToArray()).ToArray();
  public static object last;

  static int Draw(int[] totals) {
    int target = random.Next(totals[totals.Length - 1]), at = 0;
    while (totals[at] <= target) at++;
    return at;
  }
  static List<HandDrop> ByHand() {
    var drops = new List<HandDrop>();
    for (int pick = 0; pick < 3; pick++) {
      int pool = Draw(top);
      if (pool > 0) drops.Add(new HandDrop { Item = pools[pool - 1][Draw(sums)], Quantity = 1 });
    }
    return drops;
  }

  static void Main() {
    var dealer = new Game.Dealer(1);
    var levels = Enumerable.Range(1, 8).Select(level => new Game.Inputs { Level = level }).ToArray();
    var works = new Dictionary<string, Action<int>> {
      ["peer"] = count => { while (count-- > 0) last = ByHand(); },
      ["nested"] = count => { while (count-- > 0) last = dealer.Roll("top"); },
      ["inputs"] = count => { while (count-- > 0) last = dealer.Roll("scaled", levels[count & 7]); },
      ["pity"] = count => { while (count-- > 0) last = dealer.Roll("pull"); },
      ["pool"] = count => { while (count-- > 0) last = dealer.Roll("pool"); },
      ["card"] = count => { while (count-- > 0) last = dealer.Roll("monster"); },
      ["pull_chances"] = count => { while (count-- > 0) last = dealer.Chances("banner"); },
      ["hard_chances"] = count => { while (count-- > 0) last = dealer.Chances("squad"); },
      ["fork"] = count => { while (count-- > 0) last = dealer.Fork(count).Roll("top"); },
      ["save"] = count => { while (count-- > 0) last = Game.Dealer.Restore(dealer.Save()); },
    };
    var best = works.Keys.ToDictionary(name => name, name => 1.0);
    for (int round = 0; round < 12; round++) {
      foreach (var work in works) {
        int count = 1 + (int)(0.04 / best[work.Key]);
        long bytes = GC.GetAllocatedBytesForCurrentThread();
        var clock = Stopwatch.StartNew();
        work.Value(count);
        best[work.Key] = Math.Min(best[work.Key], clock.Elapsed.TotalSeconds / count);
        if (round == 11) Console.WriteLine(FormattableString.Invariant($"{work.Key} {best[work.Key]} {(GC.GetAllocatedBytesForCurrentThread() - bytes) / count}"));
      }
    }
  }
}

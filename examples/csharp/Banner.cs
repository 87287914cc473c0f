// Ten pulls on a banner whose pity lasts from run to run. With Mono, in this folder:
//   lootwright export ../gacha.yaml -o Gacha.cs
//   mcs -r:System.Numerics Banner.cs Gacha.cs && mono Banner.exe
using System;
using System.IO;
using Gacha;

static class Banner {
  const string SaveFile = "player.json";

  static void Main() {
    Dealer dealer = File.Exists(SaveFile) ? Dealer.Restore(File.ReadAllText(SaveFile)) : new Dealer(42);
    foreach (Drop drop in dealer.Roll(Tables.TenPull)) Console.WriteLine($"{drop.Item} ({string.Join(", ", drop.Tags)})");
    Console.WriteLine($"Pity {dealer.Misses(Tables.Pull)["five star"]}");
    File.WriteAllText(SaveFile, dealer.Save());
  }
}

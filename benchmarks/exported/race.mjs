// Prints a line for each piece of work: its name, and its least seconds over rounds that are taken in turn.
import { Chance } from "chance";
import { Dealer } from "./game.mjs";

const chance = new Chance(1), dealer = new Dealer(1);
const weights = Array.from({ length: 20 }, (_, at) => at + 1), top = [40, 20, 20, 20];
const pools = [null, ...[0, 1, 2].map((pool) => weights.map((_, at) => `item ${pool}.${at}`))];
let last, level = 0;

const works = {
  peer(count) {
    while (count--) {
      const drops = [];
      for (let pick = 0; pick < 3; pick++) {
        const pool = chance.weighted(pools, top);
        if (pool) drops.push({ item: chance.weighted(pool, weights), quantity: 1 });
      }
      last = drops;
    }
  },
  nested(count) { while (count--) last = dealer.roll("top"); },
  inputs(count) { while (count--) last = dealer.roll("scaled", { level: 1 + (level++ & 7) }); },
  pity(count) { while (count--) last = dealer.roll("pull"); },
  pool(count) { while (count--) last = dealer.roll("pool"); },
  card(count) { while (count--) last = dealer.roll("monster"); },
  pull_chances(count) { while (count--) last = dealer.chances("banner"); },
  hard_chances(count) { while (count--) last = dealer.chances("squad"); },
  fork(count) { while (count--) last = dealer.fork(count).roll("top"); },
  save(count) { while (count--) last = Dealer.restore(dealer.save()); },
};
const best = {}, counts = {};
for (let round = 0; round < 12; round++) {
  for (const name in works) {
    const count = counts[name] ?? 5, start = performance.now();
    works[name](count);
    const seconds = (performance.now() - start) / 1000 / count;
    counts[name] = Math.ceil(0.04 / seconds);
    best[name] = Math.min(best[name] ?? Infinity, seconds);
  }
}
for (const name in best) console.log(name, best[name]);

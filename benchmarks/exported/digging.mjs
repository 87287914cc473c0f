// Prints a line for each piece of work: its name, and its least seconds over rounds that are taken in turn.
import ROT from "rot-js";
import { dig } from "./dungeons.mjs";

let last, seed = 0;
const into = (width, height) => {
  const grid = (last = new Uint8Array(width * height));
  ROT.RNG.setSeed(++seed);
  return (x, y, value) => { grid[y * width + x] = value; };
};
const works = {};
for (const size of [[80, 50], [200, 200]]) {
  const name = size.join("x");
  works[`Digger_${name}`] = () => new ROT.Map.Digger(...size).create(into(...size));
  works[`Cellular_${name}`] = () => {
    const put = into(...size), map = new ROT.Map.Cellular(...size);
    map.randomize(0.5);
    for (let step = 0; step < 4; step++) map.create();
    map.connect(put, 1);
  };
  for (const style of ["rooms", "caves", "maze", "halls", "cycles"]) {
    works[`${style}_${name}`] = () => { last = dig(++seed, { style, size, locks: 3, empty: true }); };
  }
  works[`stocked_${name}`] = () => { last = dig(++seed, { size, locks: 3 }); };
}
const level = dig(1, { locks: 3, empty: true });
works.view = () => { last = level.fieldOfView(level.start, { radius: 10 }); };
works.path = () => { last = level.path(level.start, level.goal, { keys: level.keys }); };

const best = {}, counts = {};
for (let round = 0; round < 12; round++) {
  for (const name in works) {
    const count = counts[name] ?? 2, start = performance.now();
    for (let left = count; left--; ) works[name]();
    const seconds = (performance.now() - start) / 1000 / count;
    counts[name] = Math.max(2, Math.ceil(0.06 / seconds));
    best[name] = Math.min(best[name] ?? Infinity, seconds);
  }
}
for (const name in best) console.log(name, best[name]);

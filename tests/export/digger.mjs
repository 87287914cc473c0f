// Reads a trip on each line: see diggers.py.
import { createInterface } from "node:readline";
import { Deck, Dealer, Dungeon, LootwrightError, dig } from "./game.mjs";

const cell = ([floor, x, y]) => ({ floor, x, y });
const answers = (dungeon, [origin, target, radius, closed, keys]) => [
  dungeon.at(origin),
  dungeon.terrainAt(cell(origin)),
  dungeon.roomAt(origin)?.id ?? null,
  [...dungeon.fieldOfView(origin, { radius, closed })].flatMap((shows, at) => (shows ? [at] : [])),
  dungeon.lineOfSight(cell(origin), target, { radius, closed: closed.map?.(cell) ?? closed }),
  dungeon.path(origin, cell(target), { keys })?.map(Object.values) ?? null,
];

for await (const line of createInterface({ input: process.stdin })) {
  const [pack, levels] = JSON.parse(line), deck = Deck.load(pack), dealer = new Dealer(1, { deck });
  const seen = levels.map(([seed, { source, ...options }, questions]) => {
    try {
      const dungeon = options.file === undefined ? dig(seed, { ...options, [source]: { deck, dealer, empty: true }[source] }) : Dungeon.load(options.file);
      const again = Dungeon.load(JSON.stringify(dungeon));
      return [dungeon, again, questions.map((each, at) => answers(at % 2 ? again : dungeon, each))];
    } catch (error) {
      if (!(error instanceof LootwrightError)) throw new Error(JSON.stringify([seed, options]), { cause: error });
      return error.cause;
    }
  });
  console.log(JSON.stringify([seen, dealer.save()]));
}

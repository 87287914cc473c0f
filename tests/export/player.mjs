// See players.py.
import { readFileSync } from "node:fs";
import { Dealer, Deck, LootwrightError } from "./game.mjs";

const written = (drop) => [drop.item, drop.quantity, drop.data, drop.tags, Object.entries(drop.parts).map(([slot, parts]) => [slot, parts.map(written)]), drop.text];
// So that Python reads a bigint as an int, and any other large number as a float.
const marked = (_, each) => (typeof each === "bigint" ? `<${each}>` : typeof each === "number" && Math.abs(each) >= 2 ** 53 ? `<${each.toExponential()}>` : each);
const asJson = (value) => JSON.stringify(value, marked).replace(/"<([-+.e\d]+)>"/g, "$1");

for (const line of readFileSync(0, "utf8").split("\n")) {
  const [pack, seed, calls] = JSON.parse(line);
  let deck = Deck.load(pack), dealer = new Dealer(seed, { deck }), world;
  const steps = calls.map(([method, args, keywords]) => {
    const { only, exclude, ...inputs } = keywords;
    let given = null;
    try {
      if (method === "restore") given = (dealer = Dealer.restore(JSON.parse(JSON.stringify(args.length ? args[0] : dealer.save())), { world, deck })).warnings;
      else if (method === "join") [given, dealer] = [(world ??= dealer).save(), new Dealer(args[0], { world, deck })];
      else if (method === "extend") dealer = Dealer.restore(dealer.save(), { deck: (deck = deck.extend(...args)) });
      else if (method === "chances") given = Object.values(dealer.chances(args[0], inputs, { only, exclude }));
      else if (method === "fork") dealer = dealer.fork(args[0], keywords);
      else if (method === "roll in kept fork") given = dealer.fork(args[0], { keep: true }).roll(args[1]).map(written);
      else if (method === "roll each") given = args[0].map((table) => dealer.roll(table).map(written));
      else if (method === "roll" || method === "explain") given = dealer.roll(args[0], inputs, { only, exclude }).map(written);
      else if (method === "pick") given = dealer.pick(args[0], inputs, { only, exclude });
      else if (method === "assign") given = Object.assign(dealer.variables, { [args[0]]: args[1] })[args[0]];
      else if (method === "refill" && keywords.table) dealer.refillTable(keywords.table);
      else if (method === "put_back") dealer.putBack(...args);
      else if (method === "override" || method === "weight") given = dealer[method](...args, keywords) ?? null;
      else given = dealer[method](...args) ?? null;
    } catch (error) {
      if (!(error instanceof LootwrightError)) throw error;
      given = { error: error.name };
    }
    return [given, dealer.save()];
  });
  console.log(asJson(steps));
}

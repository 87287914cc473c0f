// What a game calls. It only turns arguments and results from one language's ways to the other's.

const PROGRAM = unpacking_unpacked(PACKED);
const NO_INPUTS = new Map(), NO_TAGS = Object.freeze([]), NO_PARTS = Object.freeze({});
const faces = new WeakMap();
const dealt = []; // empty between calls, and kept since a new one would have to grow

const inward = (value) => {
  if (typeof value !== "object" || value === null) return typeof value === "bigint" ? tidy(value) : (value ?? null);
  if (Symbol.iterator in value && !(value instanceof Map)) return Array.from(value, inward);
  const dict = new Map();
  for (const key of value instanceof Map ? value.keys() : Object.keys(value)) {
    const each = value instanceof Map ? value.get(key) : value[key];
    if (each !== undefined) dict.set(key, inward(each));
  }
  return dict;
};
const outward = (value) => {
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, each]) => [key, outward(each)]));
  return Array.isArray(value) ? value.map(outward) : value instanceof Drop ? shown(value) : value;
};
const options = (given, what, names) => {
  const dict = given === undefined || given === null ? NO_INPUTS : inward(given);
  const stray = dict instanceof Map ? names && [...dict.keys()].find((name) => !names.includes(name)) : py_repr(dict);
  if (stray) {
    const fix = names ? `Give an object with any of: ${names.join(", ")}.` : "Give an object, as in { level: 20 }.";
    throw LootwrightError_init(new UsageError(), `${stray} is not among the ${what}`, fix);
  }
  return dict;
};
const shown = (drop) => {
  const label = drop._label, hasData = drop._data !== null || (label.entry !== null && label.entry.data !== null);
  return {
    item: label.item,
    quantity: drop.quantity,
    data: hasData ? outward(Drop_data(drop)) : {},
    tags: label.tags.size === 0 ? NO_TAGS : py_sorted(label.tags),
    text: label.item,
    parts: label.parts === null ? NO_PARTS : outward(label.parts),
  };
};

const deal = (dealer, table, inputs, filters, isSingle) => {
  const given = inputs === undefined ? NO_INPUTS : options(inputs, "inputs", null);
  const filter = filters === undefined ? null : options(filters, "filters", ["only", "exclude"]);
  try {
    return Dealer__deal(dealer, table ?? null, given, filter?.get("only") ?? null, filter?.get("exclude") ?? null, false, isSingle, dealt);
  } catch (error) {
    dealt.length = 0;
    throw error;
  }
};

export class Dealer {
  #dealer;
  warnings = [];

  constructor(seed) {
    this.#dealer = seed instanceof PyDealer ? seed : Dealer__start(new PyDealer(), PROGRAM, inward(seed));
  }
  static restore(saved) {
    const dealer = new Dealer(0);
    try {
      const state = inward(typeof saved === "string" ? JSON.parse(saved) : saved);
      save_format_check_save(state, "");
      dealer.warnings = saves_resume(dealer.#dealer, state, "");
    } catch (error) {
      throw error instanceof SyntaxError || error instanceof RangeError ? save_format_not_json("") : error;
    }
    return dealer;
  }
  save() { return outward(saves_as_saved(this.#dealer, true)); }
  get seed() { return this.#dealer.seed; }
  get orphans() { return outward(this.#dealer._state.orphans ?? new Map()); }

  roll(table, inputs, filters) {
    const drops = new Array(deal(this.#dealer, table, inputs, filters, false).length);
    for (let at = drops.length; at--; ) drops[at] = shown(dealt.pop());
    return drops;
  }
  pick(table, inputs, filters) { return deal(this.#dealer, table, inputs, filters, true).pop()?._label.item ?? null; }

  fork(key, settings) {
    const fork = Dealer_fork(this.#dealer, inward(key), !!options(settings, "options", ["keep"]).get("keep"));
    return faces.get(fork) ?? faces.set(fork, new Dealer(fork)).get(fork);
  }
  get forks() { return py_list(Dealer__kept_forks(this.#dealer)); }
  deleteFork(key) { return Dealer__kept_forks(this.#dealer).delete(stream_seed_text(inward(key))); }

  left(table) { return outward(Dealer_left(this.#dealer, table ?? null)); }
  misses(table) { return outward(Dealer_misses(this.#dealer, table ?? null)); }
  putBack(table, entry) { Dealer_put_back(this.#dealer, table ?? null, entry); }
  refill(event) { Dealer_refill(this.#dealer, event ?? null, null); }
  refillTable(table) { Dealer_refill(this.#dealer, null, table ?? null); }

  override(table, entry, changes) {
    const names = ["weight", "chance", "enabled", "always"], given = options(changes, "changes", names);
    Dealer_override(this.#dealer, table ?? null, entry, ...names.map((name) => given.get(name) ?? null));
  }
  force(table, entry) { Dealer_force(this.#dealer, table ?? null, entry); }
  lift(table, entry) { Dealer_lift(this.#dealer, table ?? null, entry ?? null); }
  weight(table, entry, inputs) { return Dealer_weight(this.#dealer, table ?? null, entry, options(inputs, "inputs", null)); }
}

export { LootwrightError, UsageError, RollError, EndlessRoll, SaveError };

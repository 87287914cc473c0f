// What a game calls. It only turns arguments and results from one language's ways to the other's.

const OWN = GameDeck_init(new PyGameDeck(), PACKED);
const NO_INPUTS = new Map(), NO_TAGS = Object.freeze([]), NO_PARTS = Object.freeze({});
const faces = new WeakMap();
const dealt = []; // empty between calls, and kept since a new one would have to grow

const inward = (value) => {
  if (typeof value !== "object" || value === null) return typeof value === "bigint" ? tidy(value) : (value ?? null);
  if (value instanceof Dealer || value instanceof Deck) return value;
  if (value instanceof Date) return isNaN(value) ? String(value) : dates_shortest(value.toISOString().slice(0, -1));
  if (Symbol.iterator in value && !(value instanceof Map)) return Array.from(value, inward);
  const dict = new Map();
  for (const key of value instanceof Map ? value.keys() : Object.keys(value)) {
    const each = value instanceof Map ? value.get(key) : value[key];
    if (each !== undefined) dict.set(key, inward(each));
  }
  return dict;
};
const outward = (value) => {
  if (typeof value !== "object") return value;
  if (!(value instanceof Map)) return Array.isArray(value) ? value.map(outward) : value instanceof Drop ? shown(value) : value;
  const plain = value.has("__proto__") ? { ["__proto__"]: null } : {}; // a key of its own, or assigning it would set the prototype
  value.forEach((each, key) => { plain[key] = outward(each); });
  return plain;
};
const packs_parsed = (text) => {
  try {
    const value = JSON.parse(text.trim());
    return Array.isArray(value) ? value : inward(value);
  } catch { return null; }
};
const options = (given, what, names, inputs) => {
  const dict = given === undefined || given === null ? NO_INPUTS : inward(given);
  if (dict instanceof Map && dict !== NO_INPUTS && given.constructor !== Object) { // a class may have getters
    for (const name of names ?? inputs.keys()) if (given[name] !== undefined && !(given instanceof Map)) dict.set(name, inward(given[name]));
  }
  const stray = dict instanceof Map ? names && [...dict.keys()].find((name) => !names.includes(name)) : py_repr(dict);
  if (stray) {
    const fix = names ? `Give an object with any of: ${names.join(", ")}.` : "Give an object, as in { level: 20 }.";
    throw LootwrightError_init(new UsageError(), `${stray} is not among the ${what}`, fix);
  }
  return dict;
};
const withCertainty = (keys) => keys instanceof Map && keys.get("chance") === 1 && keys.set("chance", "100%"); // there is no 1.0 here
const shown = (drop) => {
  const label = drop._label, hasData = drop._data !== null || (label.entry !== null && label.entry.data !== null);
  return {
    item: label.item,
    quantity: drop.quantity,
    data: hasData ? outward(Drop_data(drop)) : {},
    tags: label.tags.size === 0 ? NO_TAGS : py_sorted(label.tags),
    text: label.text ?? label.item,
    parts: label.parts === null ? NO_PARTS : outward(label.parts),
  };
};

const deal = (dealer, table, inputs, filters, isSingle) => {
  const given = inputs === undefined ? NO_INPUTS : options(inputs, "inputs", null, dealer._program.defaults);
  const filter = filters === undefined ? null : options(filters, "filters", ["only", "exclude"]);
  try {
    return Dealer__deal(dealer, table ?? null, given, filter?.get("only") ?? null, filter?.get("exclude") ?? null, false, isSingle, dealt);
  } catch (error) {
    dealt.length = 0;
    throw error;
  }
};

export class Deck {
  constructor(inner = OWN) {
    if (!(inner instanceof PyGameDeck)) throw LootwrightError_init(new UsageError(), "new Deck() takes nothing", "For a pack, write Deck.load(text).");
    this._inner = () => inner;
  }
  static load(pack) {
    try {
      return new Deck(packs_loaded(inward(pack), VERSION));
    } catch (error) {
      throw error instanceof LootwrightError ? error : unpacking_damaged();
    }
  }
  extend(table, entries) {
    try {
      const given = inward(entries);
      if (Array.isArray(given)) given.forEach(withCertainty);
      return new Deck(GameDeck_extended(this._inner(), table ?? null, given));
    } catch (error) {
      throw error instanceof RangeError ? LootwrightError_init(new UsageError(), "a value holds itself, or is nested too deep", "Give plain data.") : error;
    }
  }
}

export class Dealer {
  warnings = [];

  constructor(seed, settings) {
    const given = options(settings, "options", ["world", "deck"]), world = given.get("world"), deck = given.get("deck");
    if (deck && !(deck instanceof Deck)) throw LootwrightError_init(new UsageError(), "deck is not a Deck", "Give what Deck.load() or extend() gave.");
    const inner = seed instanceof PyDealer ? seed : Dealer__start(new PyDealer(), GameDeck_program(deck?._inner() ?? OWN), inward(seed), world instanceof Dealer ? world._inner() : (world ?? null));
    this._inner = () => inner; // a function, which a framework that wraps the dealer in a Proxy leaves alone
  }
  static restore(saved, settings) {
    const dealer = new Dealer(0, settings);
    try {
      const state = inward(typeof saved === "string" ? JSON.parse(saved.trim()) : saved);
      save_format_check_save(state, "");
      dealer.warnings = saves_resume(dealer._inner(), state, "");
    } catch (error) {
      throw error instanceof SyntaxError || error instanceof RangeError ? save_format_not_json("") : error;
    }
    return dealer;
  }
  save() { return outward(saves_as_saved(this._inner(), true, false)); }
  toJSON() { return this.save(); }
  get seed() { return this._inner().seed; }
  get orphans() { return outward(this._inner()._state.orphans ?? new Map()); }

  roll(table, inputs, filters) {
    const drops = new Array(deal(this._inner(), table, inputs, filters, false).length);
    for (let at = drops.length; at--; ) drops[at] = shown(dealt.pop());
    return drops;
  }
  pick(table, inputs, filters) { return deal(this._inner(), table, inputs, filters, true).pop()?._label.item ?? null; }
  chances(table, inputs, filters) {
    const dealer = this._inner(), filter = options(filters, "filters", ["only", "exclude"]);
    const [method, items, tags] = outward(Dealer__chances(dealer, table ?? null, options(inputs, "inputs", null, dealer._program.defaults), filter.get("only") ?? null, filter.get("exclude") ?? null));
    return { method, items, tags };
  }

  fork(key, settings) {
    const fork = Dealer_fork(this._inner(), inward(key), !!options(settings, "options", ["keep"]).get("keep"));
    return faces.get(fork) ?? faces.set(fork, new Dealer(fork)).get(fork);
  }
  get forks() { return py_list(Dealer__kept_forks(this._inner())); }
  deleteFork(key) { return Dealer__kept_forks(this._inner()).delete(stream_seed_text(inward(key))); }

  get variables() {
    const inner = this._inner(), set = (_, name, value) => Dealer__assign(inner, new Map([[name, inward(value)]])) ?? true;
    return new Proxy(outward(inner._state.variables), { get: (own, name) => inner._state.variables.get(name) ?? own[name], set });
  }
  left(table) { return outward(Dealer_left(this._inner(), table ?? null)); }
  misses(table) { return outward(Dealer_misses(this._inner(), table ?? null)); }
  putBack(table, entry) { Dealer_put_back(this._inner(), table ?? null, entry); }
  refill(event) { Dealer_refill(this._inner(), event ?? null, null); }
  refillTable(table) { Dealer_refill(this._inner(), null, table ?? null); }

  override(table, entry, changes) {
    const names = ["weight", "chance", "enabled", "always"], given = options(changes, "changes", names);
    withCertainty(given);
    Dealer_override(this._inner(), table ?? null, entry, ...names.map((name) => given.get(name) ?? null));
  }
  force(table, entry) { Dealer_force(this._inner(), table ?? null, entry); }
  lift(table, entry) { Dealer_lift(this._inner(), table ?? null, entry ?? null); }
  weight(table, entry, inputs) { return Dealer_weight(this._inner(), table ?? null, entry, options(inputs, "inputs", null, this._inner()._program.defaults)); }
}

export { LootwrightError, UsageError, RollError, EndlessRoll, SaveError };

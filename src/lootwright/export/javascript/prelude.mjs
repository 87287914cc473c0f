// Python's primitives. A tuple is an array, a dict a Map, and None is null.
// A whole number is a safe integer, or else a bigint; any other number is a float.

class PyError extends Error {}
class PyFraction {
  constructor(top, bottom) { this.top = top; this.bottom = bottom; }
}
const py_nothing = [];
const isSafe = Number.isSafeInteger;
const py_unreachable = () => new Error("unreachable");
const py_getattr = (owner, name) => owner[name];
const py_setattr = (owner, name, value) => { owner[name] = value; };
const py_set_message = (error, text) => { error.message = text; };
const py_partial = (call, first) => (...rest) => call(...first, ...rest);

const py_type = (value) => {
  if (typeof value === "string") return "str";
  if (typeof value === "number") return isSafe(value) ? "int" : "float";
  if (typeof value === "boolean") return "bool";
  if (typeof value === "bigint") return "int";
  if (Array.isArray(value)) return "list";
  if (value instanceof PyFraction) return "Fraction";
  return value instanceof Map ? "dict" : value instanceof Set ? "set" : value === null ? "null" : "object";
};

// Numbers

const py_is_whole = (value) => isSafe(value) || typeof value === "bigint";
const tidy = (big) => (big >= -9007199254740991n && big <= 9007199254740991n ? Number(big) : big);
const top = (value) => (value instanceof PyFraction ? value.top : BigInt(isNumber(value) ? value : NaN));
const bottom = (value) => (value instanceof PyFraction ? value.bottom : 1n);
const floored = (a, b) => (a % b !== 0n && a < 0n !== b < 0n ? a / b - 1n : a / b);
const isNumber = (value) => typeof value === "number" || typeof value === "bigint" || typeof value === "boolean" || value instanceof PyFraction;
const doubleBits = new DataView(new ArrayBuffer(8));

const ratio = (above, below) => {
  if (below === 1n) return tidy(above);
  let a = above < 0n ? -above : above, b = below < 0n ? -below : below;
  while (b) [a, b] = [b, a % b];
  if (below < 0n) a = -a;
  return below === a ? tidy(above / a) : new PyFraction(above / a, below / a);
};
const py_fraction = (value, divisor) => {
  if (divisor) return ratio(top(value) * bottom(divisor), bottom(value) * top(divisor));
  if (typeof value === "string") {
    const [, whole, decimals = "", power = "0", below = "1"] = /^(-?\d+)(?:\.(\d+))?(?:e([-+]?\d+))?(?:\/(\d+))?$/.exec(value);
    return py_multiply(ratio(BigInt(whole + decimals), BigInt(below)), powerOf(10n, power - decimals.length));
  }
  if (py_type(value) !== "float") return typeof value === "boolean" ? +value : value;
  let doublings = 0;
  for (; !Number.isInteger(value); doublings++) value *= 2;
  return ratio(BigInt(value), 1n << BigInt(doublings));
};
const powerOf = (base, power) => (power < 0 ? ratio(1n, base ** BigInt(-power)) : tidy(base ** BigInt(power)));
const py_int = (value) => (typeof value === "number" ? value : Number(value));
const py_float = (value) => {
  if (!(value instanceof PyFraction)) return py_int(value);
  let above = value.top < 0n ? -value.top : value.top, below = value.bottom;
  if (above < 9007199254740992n && below < 9007199254740992n) return Number(value.top) / Number(below);
  let power = py_bit_length(above) - py_bit_length(below);
  if (power >= 0 ? above < below << BigInt(power) : above << BigInt(-power) < below) power--;
  if (power > 1023) return value.top < 0n ? -Infinity : Infinity;
  const last = Math.max(power - 52, -1074);
  if (last < 0) above <<= BigInt(-last); else below <<= BigInt(last);
  const digits = above / below, twiceRest = 2n * (above % below);
  const up = twiceRest > below || (twiceRest === below && digits % 2n === 1n) ? 1n : 0n;
  doubleBits.setBigUint64(0, (BigInt(last + 1074) << 52n) + digits + up);
  return value.top < 0n ? -doubleBits.getFloat64(0) : doubleBits.getFloat64(0);
};
const py_whole = (value) => tidy(value instanceof PyFraction ? value.top / value.bottom : BigInt(typeof value === "number" ? Math.trunc(value) : value));
const py_numerator = (value) => (value instanceof PyFraction ? tidy(value.top) : value);
const py_denominator = (value) => tidy(bottom(value));
const py_bit_length = (value) => (value ? BigInt(py_abs(value)).toString(2).length : 0);
const py_abs = (value) => (py_compare(value, 0) < 0 ? py_subtract(0, value) : value);
const py_remainder = (a, b) => a - Math.floor(a / b) * b;
const py_add = (a, b) => typeof a === "number" && typeof b === "number" && isSafe(a + b) ? a + b : ratio(top(a) * bottom(b) + top(b) * bottom(a), bottom(a) * bottom(b));
const py_subtract = (a, b) => typeof a === "number" && typeof b === "number" && isSafe(a - b) ? a - b : ratio(top(a) * bottom(b) - top(b) * bottom(a), bottom(a) * bottom(b));
const py_multiply = (a, b) => typeof a === "number" && typeof b === "number" && isSafe(a * b) ? a * b + 0 : ratio(top(a) * top(b), bottom(a) * bottom(b));
const py_floor_divide = (a, b) => tidy(floored(top(a) * bottom(b), bottom(a) * top(b)));
const py_modulo = (a, b) => py_subtract(a, py_multiply(b, py_floor_divide(a, b)));
const py_power = (base, power) => {
  const above = top(base) ** BigInt(power), below = bottom(base) ** BigInt(power);
  return below === 1n ? tidy(above) : new PyFraction(above, below);
};
const py_shift_left = (a, b) => tidy(BigInt(a) << BigInt(b));
const py_shift_right = (a, b) => tidy(BigInt(a) >> BigInt(b));
const areSmall = (a, b) => typeof a === "number" && typeof b === "number" && (a | 0) === a && (b | 0) === b;
const py_and = (a, b) => (areSmall(a, b) ? a & b : tidy(BigInt(a) & BigInt(b)));
const py_or = (a, b) => (areSmall(a, b) ? a | b : tidy(BigInt(a) | BigInt(b)));
const py_xor = (a, b) => (areSmall(a, b) ? a ^ b : tidy(BigInt(a) ^ BigInt(b)));

// Comparing

const py_compare = (a, b) => {
  if (typeof a !== "object" && typeof b !== "object" && typeof a !== "string") return a < b ? -1 : a > b ? 1 : 0;
  if (typeof a === "string" || Array.isArray(a)) {
    for (let at = 0; at < a.length && at < b.length; at++) {
      const order = typeof a === "string" ? a.codePointAt(at) - b.codePointAt(at) : py_compare(a[at], b[at]);
      if (order) return order;
    }
    return a.length - b.length;
  }
  if (py_type(a) === "float" || py_type(b) === "float") {
    return py_compare(py_float(a), py_float(b)) || py_compare(py_fraction(a), py_fraction(b));
  }
  return py_compare(top(a) * bottom(b), top(b) * bottom(a));
};
const py_equal = (a, b) => {
  if (a === b) return true;
  if (typeof a === "string" || (typeof a === "number" && typeof b === "number")) return false;
  if (Array.isArray(a)) {
    if (!Array.isArray(b) || a.length !== b.length) return false;
    for (let at = 0; at < a.length; at++) if (!py_equal(a[at], b[at])) return false;
    return true;
  }
  if (a instanceof Set) return b instanceof Set && a.size === b.size && py_issuperset(a, b);
  if (a instanceof Map) return b instanceof Map && a.size === b.size && [...a].every(([key, each]) => py_equal(each, py_get(b, key)));
  return isNumber(a) && isNumber(b) && py_compare(a, b) === 0;
};
const py_truth = (value) => Array.isArray(value) ? value.length > 0 : value instanceof Map || value instanceof Set ? value.size > 0 : !!value;

// A Map or a Set tells arrays apart by identity. So each finds, by a hash, the equal one that it already holds.
const hashes = new WeakMap();
let objectsHashed = 0;
const hashOf = (value) => {
  let hash = 0;
  if (typeof value === "string") for (let at = 0; at < value.length; at++) hash = (Math.imul(hash, 31) + value.charCodeAt(at)) | 0;
  else if (typeof value === "bigint") hash = Number(value % 1000000007n);
  else if (typeof value !== "object" || value === null) hash = (value | 0) ^ (value * 65537) ^ (value / 4294967296);
  else if (Array.isArray(value)) for (let at = 0; at < value.length; at++) hash = (Math.imul(hash, 1000003) + hashOf(value[at])) | 0;
  else if (value instanceof PyFraction) hash = hashOf([value.top, value.bottom]);
  else if (value instanceof Set) for (const each of value) hash ^= hashOf(each);
  else if (value instanceof Map) for (const pair of value) hash ^= hashOf(pair);
  else hash = hashes.get(value) ?? hashes.set(value, ++objectsHashed).get(value);
  return hash;
};
const keyIn = (holder, key, isAdded) => {
  if (typeof key !== "object" || !(Array.isArray(key) || key instanceof PyFraction || key instanceof Set)) return key;
  const hash = hashOf(key) >> 2, alike = holder.byHash?.get(hash) ?? py_nothing;
  for (const each of alike) if (py_equal(each, key)) return each;
  if (isAdded) (holder.byHash ??= new Map()).set(hash, [...alike, key]);
  return key;
};
const py_has = (holder, key) => holder.has(keyIn(holder, key, false));
const py_put = (holder, key, value) => Array.isArray(holder) ? holder.splice(key, 1, value) : holder.set(keyIn(holder, key, true), value);
const py_include = (set, key) => set.add(keyIn(set, key, true));

// Containers

const py_list = (things) => [...(things instanceof Map ? things.keys() : (things ?? []))];
const py_listed = (things) => (things === null || Array.isArray(things) ? things : py_list(things));
const py_set = (things) => py_listed(things ?? py_nothing).reduce(py_include, new Set());
const py_dict = (pairs) => py_update(new Map(), pairs);
const py_len = (sized) => (typeof sized === "string" ? [...sized].length : (sized.length ?? sized.size));
const py_item = (holder, key) => holder instanceof Map ? py_get(holder, key) : typeof holder === "string" ? [...holder].at(key) : holder.at(key);
const py_from_start = (at, length) => (at < 0 ? at + length : at);
const py_slice = (whole, start, stop) => {
  if (typeof whole === "string") return py_slice([...whole], start, stop).join("");
  return whole.slice(start ?? 0, stop ?? whole.length);
};
const py_contains = (holder, thing) => Array.isArray(holder) ? holder.some((each) => py_equal(each, thing)) : py_has(holder, thing);
const py_count = (holder, thing) => typeof holder === "string" ? (thing ? holder.split(thing).length - 1 : py_len(holder) + 1) : holder.filter((each) => py_equal(each, thing)).length;
const py_concatenated = (first, second) => first.concat(second);
const py_repeated = (list, times) => {
  const made = [];
  while (times-- > 0) py_extend(made, list);
  return made;
};
const py_extend = (list, more) => {
  const added = py_listed(more);
  for (let at = 0, count = added.length; at < count; at++) list.push(added[at]);
  return list;
};
const py_reversed = (things) => py_list(things).reverse();
const py_enumerate = (things) => py_list(things).map((each, at) => [at, each]);
const py_zip = (first, second) => first.slice(0, second.length).map((each, at) => [each, second[at]]);
const py_fromkeys = (keys) => py_dict(py_list(keys).map((key) => [key, null]));
const py_sum = (things) => py_list(things).reduce(py_add, 0);
const py_min_of = (best, other) => (py_compare(other, best) < 0 ? other : best);
const py_max_of = (best, other) => (py_compare(other, best) > 0 ? other : best);
const py_min = (things) => py_list(things).reduce(py_min_of);
const py_max = (things) => py_list(things).reduce(py_max_of);
const py_sorted = (things, keys) => keys ? py_zip(keys, things).sort((a, b) => py_compare(a[0], b[0])).map((pair) => pair[1]) : py_list(things).sort(py_compare);
const py_items = (dict) => [...dict];
const py_values = (dict) => [...dict.values()];
const py_clear = (holder) => {
  if (Array.isArray(holder)) holder.length = 0; else holder.clear();
  holder.byHash?.clear();
};
const py_get = (dict, key, otherwise = null) => {
  const found = dict.get(keyIn(dict, key, false));
  return found === undefined ? otherwise : found;
};
const py_pop = (holder, key, otherwise) => {
  if (Array.isArray(holder)) return holder.splice(key, 1)[0];
  const found = holder instanceof Map ? py_get(holder, key, otherwise) : null;
  holder.delete(keyIn(holder, key, false));
  return found;
};
const py_setdefault = (dict, key, value) => py_get(py_has(dict, key) ? dict : py_put(dict, key, value), key);
const py_update = (dict, more) => {
  for (const [key, value] of more) py_put(dict, key, value);
  return dict;
};
const py_union = (set, more) => py_set([...set, ...py_listed(more)]);
const py_intersection = (set, other) => py_set([...set].filter((each) => py_has(other, each)));
const py_difference = (set, other) => py_set([...set].filter((each) => !py_has(other, each)));
const py_issuperset = (set, things) => py_listed(things).every((each) => py_has(set, each));
const py_isdisjoint = (set, things) => set.size === 0 || !py_listed(things).some((each) => py_has(set, each));

// Text

const packs_letters_in = (text) => text.length;
const unpacking_field_names = Object.keys;
const py_str = (value) => {
  if (value instanceof Map) return `{${[...value].map((pair) => pair.map(py_repr).join(": ")).join(", ")}}`;
  return value instanceof PyFraction ? `${value.top}/${value.bottom}` : Array.isArray(value) ? `[${value.map(py_repr).join(", ")}]` : String(value);
};
const py_repr = (value) => (typeof value === "string" ? JSON.stringify(value) : py_str(value));
const py_grouped = (whole) => whole.toLocaleString("en-US");
const py_join = (between, texts) => py_listed(texts).join(between);
const py_split = (text, between) => text.split(between);
const py_replace = (text, old, fresh) => text.split(old).join(fresh);
const py_lower = (text) => text.toLowerCase();
const py_upper = (text) => text.toUpperCase();
const py_endswith = (text, end) => text.endsWith(end);
const py_fullmatch = (pattern, text) => new RegExp(`^(?:${pattern})$`).test(text);
const parted = (text, between, at) => [text.slice(0, at), between, text.slice(at + between.length)];
const py_partition = (text, between) => text.includes(between) ? parted(text, between, text.indexOf(between)) : [text, "", ""];
const py_rpartition = (text, between) => text.includes(between) ? parted(text, between, text.lastIndexOf(between)) : ["", "", text];

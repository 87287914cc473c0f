// Python's primitives. A tuple is an array, a dict a Map, and None is null.
// A whole number is a safe integer, or else a bigint; any other number is a float.

class PyError extends Error {
  set_message(text) { this.message = text; }
}
class PyFraction {
  constructor(top, bottom) { this.top = top; this.bottom = bottom; }
}
const py_nothing = [];
const isSafe = Number.isSafeInteger;
const py_unreachable = () => new Error("unreachable");
const py_check_stack = () => {}; // a full stack throws by itself
const py_getattr = (owner, name) => owner[name];
const py_setattr = (owner, name, value) => { owner[name] = value; };
const py_partial = (call, first) => (...rest) => call(...first, ...rest);
const py_rest = (args, start) => args.slice(start);

function py_type(value) {
  if (typeof value === "string") return "str";
  if (typeof value === "number") return isSafe(value) ? "int" : "float";
  if (typeof value === "boolean") return "bool";
  if (typeof value === "bigint") return "int";
  if (Array.isArray(value)) return "list";
  if (value instanceof PyFraction) return "Fraction";
  return value instanceof Map ? "dict" : value instanceof Set ? "set" : value === null ? "null" : "object";
}

// Numbers

const tidy = (big) => (big >= -9007199254740991n && big <= 9007199254740991n ? Number(big) : big);
const top = (value) => (value instanceof PyFraction ? value.top : BigInt(value));
const bottom = (value) => (value instanceof PyFraction ? value.bottom : 1n);
const floored = (a, b) => (a % b !== 0n && a < 0n !== b < 0n ? a / b - 1n : a / b);
const isNumber = (value) => ["bool", "int", "float", "Fraction"].includes(py_type(value));
const doubleBits = new DataView(new ArrayBuffer(8));

function ratio(above, below) {
  if (below === 1n) return tidy(above);
  let a = above < 0n ? -above : above, b = below < 0n ? -below : below;
  while (b) [a, b] = [b, a % b];
  if (below < 0n) a = -a;
  return below === a ? tidy(above / a) : new PyFraction(above / a, below / a);
}
function py_fraction(value, divisor) {
  if (divisor !== null) return ratio(top(value) * bottom(divisor), bottom(value) * top(divisor));
  if (typeof value === "string") {
    const [, whole, decimals = "", power = "0", below = "1"] = /^(-?\d+)(?:\.(\d+))?(?:e([-+]?\d+))?(?:\/(\d+))?$/.exec(value);
    return py_multiply(ratio(BigInt(whole + decimals), BigInt(below)), powerOf(10n, power - decimals.length));
  }
  if (py_type(value) !== "float") return typeof value === "boolean" ? +value : value;
  let doublings = 0;
  for (; !Number.isInteger(value); doublings++) value *= 2;
  return ratio(BigInt(value), 1n << BigInt(doublings));
}
const powerOf = (base, power) => (power < 0 ? ratio(1n, base ** BigInt(-power)) : tidy(base ** BigInt(power)));
const py_int = (value) => (typeof value === "number" ? value : Number(value));
function py_float(value) {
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
}
const py_whole = (value) => tidy(BigInt(typeof value === "number" ? Math.trunc(value) : value));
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
function py_power(base, power) {
  const above = top(base) ** BigInt(power), below = bottom(base) ** BigInt(power);
  return below === 1n ? tidy(above) : new PyFraction(above, below);
}
const py_shift_left = (a, b) => tidy(BigInt(a) << BigInt(b));
const py_shift_right = (a, b) => tidy(BigInt(a) >> BigInt(b));
const areSmall = (a, b) => typeof a === "number" && typeof b === "number" && (a | 0) === a && (b | 0) === b;
const py_and = (a, b) => (areSmall(a, b) ? a & b : tidy(BigInt(a) & BigInt(b)));
const py_or = (a, b) => (areSmall(a, b) ? a | b : tidy(BigInt(a) | BigInt(b)));
const py_xor = (a, b) => tidy(BigInt(a) ^ BigInt(b));

// Comparing

function py_compare(a, b) {
  if (typeof a !== "object" && typeof b !== "object" && typeof a !== "string") return a < b ? -1 : a > b ? 1 : 0;
  if (typeof a === "string" || Array.isArray(a)) {
    for (let at = 0; at < a.length && at < b.length; at++) {
      const order = typeof a === "string" ? a.codePointAt(at) - b.codePointAt(at) : py_compare(a[at], b[at]);
      if (order) return order;
    }
    return a.length - b.length;
  }
  if (py_type(a) === "float" || py_type(b) === "float") {
    return py_compare(py_float(a), py_float(b)) || py_compare(py_fraction(a, null), py_fraction(b, null));
  }
  return py_compare(top(a) * bottom(b), top(b) * bottom(a));
}
function py_equal(a, b) {
  if (a === b) return true;
  if (typeof a === "string" || typeof b === "string") return false;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((each, at) => py_equal(each, b[at]));
  if (a instanceof Set) return b instanceof Set && a.size === b.size && py_issuperset(a, b);
  if (a instanceof Map) return b instanceof Map && a.size === b.size && [...a].every(([key, each]) => py_equal(each, b.get(key)));
  return isNumber(a) && isNumber(b) && py_compare(a, b) === 0;
}
const py_has_items = (list) => list !== null && list.length > 0;
const py_has_keys = (keyed) => keyed !== null && keyed.size > 0;
const py_truth = (value) => Array.isArray(value) ? value.length > 0 : value instanceof Map || value instanceof Set ? value.size > 0 : !!value;

// A Map tells arrays apart by identity, so as a key each is a text that equal ones share.
const keyTexts = new WeakMap();
let objectsNumbered = 0;
function keyText(value) {
  if (typeof value === "string") return value.length + "'" + value;
  if (typeof value !== "object" || value === null) return "" + (typeof value === "boolean" ? +value : value);
  if (Array.isArray(value)) return "(" + value.map(keyText).join() + ")";
  if (value instanceof PyFraction) return value.top + "/" + value.bottom;
  if (!keyTexts.has(value)) {
    keyTexts.set(value, value instanceof Set ? "{" + [...value].map(keyText).sort().join() + "}" : "#" + objectsNumbered++);
  }
  return keyTexts.get(value);
}
function py_key(value) {
  if (typeof value !== "object") return typeof value === "boolean" ? +value : value;
  return Array.isArray(value) || value instanceof Set || value instanceof PyFraction ? "\0" + keyText(value) : value;
}

// Containers

const py_list = (things) => (things === null ? [] : things instanceof Map ? [...things.keys()] : [...things]);
const py_listed = (things) => (things === null || Array.isArray(things) ? things : py_list(things));
const py_set = (things) => new Set(py_list(things).map(py_key));
const py_dict = (pairs) => pairs instanceof Map ? py_update(new Map(), pairs) : new Map(pairs.map((pair) => [py_key(pair[0]), pair[1]]));
const py_len = (sized) => (typeof sized === "string" ? [...sized].length : (sized.length ?? sized.size));
const py_item = (holder, key) => holder instanceof Map ? holder.get(py_key(key)) : typeof holder === "string" ? [...holder][key] : holder[+key];
function py_slice(whole, start, stop) {
  if (typeof whole === "string") return py_slice([...whole], start, stop).join("");
  return whole.slice(start ?? 0, stop ?? whole.length);
}
const py_contains = (holder, thing) => Array.isArray(holder) ? holder.some((each) => py_equal(each, thing)) : holder.has(py_key(thing));
const py_count = (holder, thing) => typeof holder === "string" ? holder.split(thing).length - 1 : holder.filter((each) => py_equal(each, thing)).length;
const py_concatenated = (first, second) => first.concat(second);
const py_flattened = (runs) => [].concat(...runs);
const py_repeated = (list, times) => py_range(0, times * list.length).map((at) => list[at % list.length]);
const py_range = (start, stop) => Array.from({ length: stop - start }, (_, at) => start + at);
const py_extend = (list, more) => py_list(more).forEach((each) => list.push(each));
const py_reversed = (things) => py_list(things).reverse();
const py_enumerate = (things) => py_list(things).map((each, at) => [at, each]);
const py_zip = (first, second) => first.map((each, at) => [each, second[at]]);
const py_unique = (things) => py_list(things).filter(function (each) { return this.size < this.add(py_key(each)).size; }, new Set());
const py_all = (things) => things.every(py_truth);
const py_any = (things) => things.some(py_truth);
const py_sum = (things) => things.reduce(py_add, 0);
const py_min = (things) => py_list(things).reduce((best, each) => (py_compare(each, best) < 0 ? each : best));
const py_max = (things) => py_list(things).reduce((best, each) => (py_compare(each, best) > 0 ? each : best));
function py_sorted(things, key) {
  const pairs = py_list(things).map((each) => [key === null ? each : key(each), each]);
  return pairs.sort((a, b) => py_compare(a[0], b[0])).map((pair) => pair[1]);
}
const py_items = (dict) => [...dict];
const py_values = (dict) => [...dict.values()];
const py_clear = (dict) => dict.clear();
function py_get(dict, key, otherwise) {
  const found = dict.get(key);
  return found === undefined ? otherwise : found;
}
function py_pop(dict, key, otherwise) {
  const found = py_get(dict, key, otherwise);
  dict.delete(key);
  return found;
}
const py_setdefault = (dict, key, value) => (dict.has(key) ? dict : dict.set(key, value)).get(key);
function py_update(dict, more) {
  for (const [key, value] of more) dict.set(key, value);
  return dict;
}
const py_union = (set, more) => new Set([...set, ...py_set(more)]);
const py_intersection = (set, other) => new Set([...set].filter((each) => other.has(each)));
const py_difference = (set, other) => new Set([...set].filter((each) => !other.has(each)));
const py_issuperset = (set, things) => py_list(things).every((each) => set.has(py_key(each)));
const py_isdisjoint = (set, things) => set.size === 0 || !py_list(things).some((each) => set.has(py_key(each)));

// Text

const py_str = (value) => value instanceof PyFraction ? `${value.top}/${value.bottom}` : Array.isArray(value) ? `[${value.map(py_repr).join(", ")}]` : String(value);
const py_repr = (value) => (typeof value === "string" ? JSON.stringify(value) : py_str(value));
const py_grouped = (whole) => String(whole).replace(/\B(?=(\d{3})+$)/g, ",");
const py_join = (between, texts) => texts.join(between);
const py_split = (text, between) => text.split(between);
const py_replace = (text, old, fresh) => text.split(old).join(fresh);
const py_lower = (text) => text.toLowerCase();
const py_endswith = (text, end) => text.endsWith(end);
const py_fullmatch = (pattern, text) => new RegExp(`^(?:${pattern})$`).test(text);
const parted = (text, between, at) => [text.slice(0, at), between, text.slice(at + between.length)];
const py_partition = (text, between) => text.includes(between) ? parted(text, between, text.indexOf(between)) : [text, "", ""];
const py_rpartition = (text, between) => text.includes(between) ? parted(text, between, text.lastIndexOf(between)) : ["", "", text];

// The steps on 64 bits. A word is two halves; a stream keeps the last one that it gave, as `low` and `high`.
// The two that every draw takes are short and call nothing, so that the compiler puts them inline.

const HALF = 4294967296;
const py_high_bits = (word, shift) => (word.low >>> shift) + (word.high >>> 0) * 2 ** (32 - shift);
const py_whole_word = (word) => tidy((BigInt(word.high >>> 0) << 32n) | BigInt(word.low >>> 0));
const py_store_word = (words, at, value) => {
  words[2 * at] = Number(BigInt(value) & 0xffffffffn);
  words[2 * at + 1] = Number(BigInt(value) >> 32n);
};
const stream_system_seed = () => {
  const [low, high] = crypto.getRandomValues(new Uint32Array(2));
  return (high >>> 11) * HALF + low;
};

const Stream__next = (stream) => {
  const state = stream.words, b0 = state.b0, b1 = state.b1, c0 = state.c0, c1 = state.c1, count = stream._counter++;
  const sum = (state.a0 + b0) | 0, low = (sum + count) | 0, nine = (c0 + (c0 << 3)) | 0, turned = (((c0 << 24) | (c1 >>> 8)) + low) | 0;
  const high = (state.a1 + b1 + (sum >>> 0 < b0 >>> 0) + (low >>> 0 < sum >>> 0) + (count < HALF ? 0 : (count / HALF) | 0)) | 0;
  state.low = low;
  state.high = high;
  state.a0 = b0 ^ ((b0 >>> 11) | (b1 << 21));
  state.a1 = b1 ^ (b1 >>> 11);
  state.b0 = nine;
  state.b1 = (c1 + ((c1 << 3) | (c0 >>> 29)) + (nine >>> 0 < c0 >>> 0)) | 0;
  state.c0 = turned;
  state.c1 = (((c1 << 24) | (c0 >>> 8)) + high + (turned >>> 0 < low >>> 0)) | 0;
  return state;
};
const AliasTable__locate = (table, word) => {
  const size = table._size, cells = table._cells;
  let column = (((word.high >>> 0) * size) / 4294967296) | 0, coin = Math.imul(word.high, size) >>> 0;
  const low = cells[2 * column], high = cells[2 * column + 1] >>> 0;
  // The low half adds less than `size` to the coin, so it seldom matters.
  if (size > 2097152 || coin + size > 4294967295 || (high - coin) >>> 0 <= size) return locateExactly(table, word);
  return column ^ ((column ^ (low & table._alias_bits)) & -(coin > high)); // with no branch to mispredict
};
const locateExactly = (table, word) => {
  const product = BigInt(py_whole_word(word)) * BigInt(table._size), column = Number(product >> 64n);
  const low = table._cells[2 * column], cell = py_whole_word({ low, high: table._cells[2 * column + 1] });
  return (BigInt.asUintN(64, product) | BigInt(table._alias_bits)) < cell ? column : low & table._alias_bits;
};
const Stream__below = (stream, bound) => {
  for (;;) {
    const bits = Stream__next(stream).high >>> 0, low = Math.imul(bits, bound) >>> 0;
    if (low >= bound || low >= HALF % bound) return Math.round((bits * bound - low) / HALF);
  }
};
const Stream__to_hex = ({ words, _counter }) => {
  const halves = [words.a1, words.a0, words.b1, words.b0, words.c1, words.c0, _counter / HALF, _counter];
  return halves.map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
};
const Stream__from_hex = (stream, digits) => {
  stream.words = stateOf([1, 0, 3, 2, 5, 4].map((at) => parseInt(digits.substr(8 * at, 8), 16) | 0));
  stream._counter = parseInt(digits.slice(48), 16);
};
const Stream__set = (stream, a, b, c) => {
  stream.words = { a0: a | 0, a1: (a / HALF) | 0, b0: b | 0, b1: (b / HALF) | 0, c0: c | 0, c1: (c / HALF) | 0, low: 0, high: 0 };
};
const stateOf = ([a0, a1, b0, b1, c0, c1]) => ({ a0, a1, b0, b1, c0, c1, low: 0, high: 0 });
const Stream__hash = (stream, parts) => {
  const name = [];
  for (const part of parts) {
    const bytes = [];
    for (const letter of part) { // UTF-8, which here keeps half a surrogate pair, as Python is told to
      const code = letter.codePointAt(0), more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
      bytes.push(more ? ((0xff80 >> more) & 0xff) | (code >> (6 * more)) : code);
      for (let at = more - 1; at >= 0; at--) bytes.push(0x80 | ((code >> (6 * at)) & 0x3f));
    }
    py_extend(name, [0, 8, 16, 24].map((shift) => (bytes.length >>> shift) & 0xff).concat(bytes));
  }
  stream.words = stateOf(blake2b(name));
  return 0;
};

// RFC 7693, for a digest of 24 bytes.
const BLAKE_START = new Int32Array([
  0xf3bcc908, 0x6a09e667, 0x84caa73b, 0xbb67ae85, 0xfe94f82b, 0x3c6ef372, 0x5f1d36f1, 0xa54ff53a,
  0xade682d1, 0x510e527f, 0x2b3e6c1f, 0x9b05688c, 0xfb41bd6b, 0x1f83d9ab, 0x137e2179, 0x5be0cd19,
]);
const BLAKE_ORDER = [...(
  "0123456789abcdefea489fd61c02b753b8c052fdae3671947931dcbe265a40f8905724afe1bc683d" +
  "2c6a0b834d75fe19c51fed4a0763928bdb7ec13950f4862a6fe9b308c2d714a5a2847615fb9e3cd0"
)].map((digit) => 2 * parseInt(digit, 16));
const digest = new Int32Array(16), work = new Int32Array(32), block = new Int32Array(32);

const addTo = (at, words, from) => {
  const low = (work[at] + words[from]) | 0;
  work[at + 1] += words[from + 1] + (low >>> 0 < work[at] >>> 0);
  work[at] = low;
};
const mixInto = (at, from, turn) => {
  const flip = turn >= 32 ? 1 : 0, by = turn & 31;
  const low = work[at + flip] ^ work[from + flip], high = work[at + 1 - flip] ^ work[from + 1 - flip];
  work[at] = by ? (low >>> by) | (high << (32 - by)) : low;
  work[at + 1] = by ? (high >>> by) | (low << (32 - by)) : high;
};
const blake2b = (bytes) => {
  digest.set(BLAKE_START);
  digest[0] ^= 0x01010018;
  for (let start = 0; start < bytes.length; start += 128) {
    const end = Math.min(start + 128, bytes.length);
    block.fill(0);
    for (let at = start; at < end; at++) block[(at - start) >> 2] |= bytes[at] << (8 * (at & 3));
    work.set(digest);
    work.set(BLAKE_START, 16);
    work[24] ^= end;
    if (end === bytes.length) [work[28], work[29]] = [~work[28], ~work[29]];
    for (let step = 0; step < 192; step++) { // 12 rounds, each of 4 columns and 4 diagonals, each in 2 halves
      const lane = (step >> 1) & 3, slant = (step >> 3) & 1;
      const a = 2 * lane, b = 8 + 2 * ((lane + slant) & 3), c = 16 + 2 * ((lane + 2 * slant) & 3), d = 24 + 2 * ((lane + 3 * slant) & 3);
      addTo(a, work, b);
      addTo(a, block, BLAKE_ORDER[step % 160]);
      mixInto(d, a, step & 1 ? 16 : 32);
      addTo(c, work, d);
      mixInto(b, c, step & 1 ? 63 : 24);
    }
    for (let at = 0; at < 16; at++) digest[at] ^= work[at] ^ work[at + 16];
  }
  return digest;
};

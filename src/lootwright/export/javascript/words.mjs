// The steps on 64 bits. Each word is two halves of a typed array, the low one first.

const drawn = new Uint32Array(2); // the last word that any stream gave
const HALF = 4294967296;
const py_high_bits = (word, shift) => Math.floor(word[0] / 2 ** shift) + word[1] * 2 ** (32 - shift);
const py_whole_word = (word) => tidy((BigInt(word[1]) << 32n) | BigInt(word[0]));
function py_store_word(words, at, value) {
  words[2 * at] = Number(BigInt(value) & 0xffffffffn);
  words[2 * at + 1] = Number(BigInt(value) >> 32n);
}
function py_system_seed() {
  const [low, high] = globalThis.crypto?.getRandomValues(new Uint32Array(2)) ?? [0, 0].map(() => (Math.random() * HALF) >>> 0);
  return (high >>> 11) * HALF + low;
}

const carry = (a, b, sum) => ((a & b) | ((a | b) & ~sum)) >>> 31;
// The high half of a product of two halves. A double is near enough, once the exact low half is taken off.
const productHigh = (a, b) => ((a * b - (Math.imul(a, b) >>> 0)) / HALF + 0.5) >>> 0;

function py_Stream_next(stream) {
  const state = stream.words, counter = stream._counter++;
  const a0 = state[0], a1 = state[1], b0 = state[2], b1 = state[3], c0 = state[4], c1 = state[5];
  const sum = (a0 + b0) | 0, low = (sum + (counter | 0)) | 0;
  const high = (a1 + b1 + carry(a0, b0, sum) + carry(sum, counter | 0, low) + (counter < HALF ? 0 : (counter / HALF) | 0)) | 0;
  state[0] = b0 ^ ((b0 >>> 11) | (b1 << 21));
  state[1] = b1 ^ (b1 >>> 11);
  const nine = (c0 + (c0 << 3)) | 0;
  state[2] = nine;
  state[3] = c1 + ((c1 << 3) | (c0 >>> 29)) + carry(c0, c0 << 3, nine);
  const turned = (c0 << 24) | (c1 >>> 8), next = (turned + low) | 0;
  state[4] = next;
  state[5] = ((c1 << 24) | (c0 >>> 8)) + high + carry(turned, low, next);
  drawn[0] = low;
  drawn[1] = high;
  return drawn;
}
function py_Stream_below(stream, bound) {
  let bits = py_Stream_next(stream)[1];
  while (Math.imul(bits, bound) >>> 0 < bound && Math.imul(bits, bound) >>> 0 < HALF % bound) bits = py_Stream_next(stream)[1];
  return productHigh(bits, bound);
}
function py_AliasTable_locate(table, word) {
  const size = table._size, cells = table._cells, mask = table._alias_bits;
  const lower = Math.imul(word[1], size), carried = productHigh(word[0], size) | 0, coin = (lower + carried) | 0;
  const column = (productHigh(word[1], size) + carry(lower, carried, coin)) | 0;
  const high = cells[2 * column + 1], low = cells[2 * column];
  const stays = coin >>> 0 === high ? (Math.imul(word[0], size) | mask) >>> 0 < low : coin >>> 0 < high;
  return stays ? column : low & mask;
}
function py_Stream_to_hex(stream) {
  const halves = [...stream.words, stream._counter, stream._counter / HALF];
  return halves.map((_, at) => (halves[at ^ 1] >>> 0).toString(16).padStart(8, "0")).join("");
}
function py_Stream_from_hex(stream, digits) {
  stream.words.forEach((_, at) => { stream.words[at] = parseInt(digits.substr(8 * (at ^ 1), 8), 16); });
  stream._counter = parseInt(digits.slice(48), 16);
}
function py_Stream_hash(stream, parts) {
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
  stream.words = blake2b(name);
  return 0;
}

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

function addTo(at, words, from) {
  const low = (work[at] + words[from]) | 0;
  work[at + 1] += words[from + 1] + carry(work[at], words[from], low);
  work[at] = low;
}
function mixInto(at, from, turn) {
  const flip = turn >= 32 ? 1 : 0, by = turn & 31;
  const low = work[at + flip] ^ work[from + flip], high = work[at + 1 - flip] ^ work[from + 1 - flip];
  work[at] = by ? (low >>> by) | (high << (32 - by)) : low;
  work[at + 1] = by ? (high >>> by) | (low << (32 - by)) : high;
}
function blake2b(bytes) {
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
  return digest.slice(0, 6);
}

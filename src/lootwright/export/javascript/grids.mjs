// The primitives that only dungeons need. Bytes are ASCII.

const py_bytes = (cells) => new Uint8Array(cells);
const py_cells_between = py_slice;
const py_count_bytes = (bytes, byte) => bytes.reduce((count, each) => count + (each === byte), 0);
const py_decode = (bytes) => String.fromCharCode.apply(null, bytes);
const py_encode = (text) => new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
const py_chr = String.fromCodePoint;

const py_index = (list, thing) => list.findIndex((each) => py_equal(each, thing));
const py_include_all = (set, things) => py_list(things).reduce(py_include, set);
const py_splice = (whole, start, stop, fresh) => {
  const first = py_slice(whole, 0, start ?? 0).length;
  if (!Array.isArray(whole)) return whole.set(fresh, first);
  const rest = fresh.concat(whole.slice(first + py_slice(whole, start, stop).length));
  whole.length = first;
  py_extend(whole, rest);
};

const py_isqrt = (whole) => {
  const root = Math.floor(Math.sqrt(whole));
  return root - (root * root > whole);
};

const py_ljust = (text, length) => text + " ".repeat(Math.max(0, length - py_len(text)));
const py_startswith = (text, start) => text.startsWith(start);
const py_strip = (text, letters, atStart, atEnd) => {
  const all = [...text], isKept = (letter) => ![...letters].includes(letter), first = all.findIndex(isKept);
  return first < 0 ? "" : all.slice(atStart ? first : 0, atEnd ? all.findLastIndex(isKept) + 1 : all.length).join("");
};
const py_splitlines = (text) => {
  const lines = text.split(/\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]/);
  return lines.at(-1) ? lines : lines.slice(0, -1);
};

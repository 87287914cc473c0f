// The primitives that only a page's maps need.

const { cos: py_cos, sin: py_sin, sqrt: py_sqrt } = Math;
const py_round = (number) => (Math.abs(number % 1) === 0.5 ? 2 * Math.round(number / 2) : Math.round(number)) + 0;
const py_copy = (thing) => Object.assign(Object.create(Object.getPrototypeOf(thing)), thing);
const py_isprintable = (text) => !/(?! )[\p{C}\p{Z}]/u.test(text);
const py_search = (pattern, text) => new RegExp(pattern.replaceAll("\\w", "\\p{L}\\p{N}_"), "u").test(text);
const py_escape = (text) => text.replace(/[&<>"']/g, (sign) => `&${{ "&": "amp", "<": "lt", ">": "gt", '"': "quot", "'": "#x27" }[sign]};`);
const outline_spans = (pattern, row) => Array.from(row.matchAll(new RegExp(pattern, "g")), (run) => [run.index, run.index + run[0].length]);
const drawing__letter_widths = (text) => py_len(text.replace(/[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\p{Emoji_Presentation}]/gu, "--"));

// The form's fields, and the values that their text stands for. Users' text enters the page as text, never as HTML.

const byId = (id) => document.getElementById(id);
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const textOf = (field) => (field.type === "checkbox" ? String(field.checked) : field.value);
const setText = (field, text) => (field.type === "checkbox" ? (field.checked = text === "true") : (field.value = text));
const defaults = new Map(); // each named field's first text
const fieldNamed = (name) => [...defaults.keys()].find((field) => field.name === name);
const isChanged = (field) => textOf(field) !== defaults.get(field);
const refuse = (why) => { throw new Error(why); };

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d\d?)?$/i;
const HINTS = { list: "cave, mine", map: "whip: 5, axe: 2", date: "2027-03-01T12:00" };

// The dealer takes a float as the decimal that it prints as, which is the typed one if that has up to 15 digits.
function readNumber(typed) {
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(typed)) refuse(`could be ${typed.replace(",", "")} or ${typed.replace(",", ".")}. Write one of those.`);
  const text = typed.replace(",", ".");
  if (/^[-+]?\d+$/.test(text)) return BigInt(text);
  if (!NUMBER.test(text)) refuse("is not a number. Write one such as 20 or 0.25.");
  const digits = text.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");
  return digits.length > 15 || text.length > 100 ? refuse("has more digits than the 15 that can be kept.") : Number(text);
}

function readJson(text) {
  try {
    return JSON.parse(text, (_, value, context) => (typeof value === "number" ? readNumber(context?.source ?? String(value)) : value));
  } catch (error) {
    throw error instanceof SyntaxError ? new Error("is not valid JSON.") : error;
  }
}

const readWord = (text) => (NUMBER.test(text) ? readNumber(text) : /^(true|false|".*")$/.test(text) ? readJson(text) : text);
const listed = (text) => text.split(",").map((each) => each.trim()).filter(Boolean);

function readPairs(text) {
  const pairs = listed(text).map((each) => /^((?:[^\][{}"'=:]|:(?=\S))+)[:=]([^\][{}"'=:]+)$/.exec(each));
  const map = new Map(pairs.filter(Boolean).map(([, key, value]) => [key.trim(), readWord(value.trim())]));
  return map.size === pairs.length ? map : refuse(`is not a map. Give each key once, as in ${HINTS.map}, or write JSON.`);
}

const READERS = {
  switch: (text) => text === "true",
  number: readNumber,
  date: (text) => text,
  list: (text) => (text.startsWith("[") ? readJson(text) : listed(text).map(readWord)),
  map: (text) => (text.startsWith("{") ? readJson(text) : readPairs(text)),
};

function read(name, kind, field) {
  try {
    return kind === "text" ? field.value : READERS[kind](textOf(field).trim());
  } catch (error) {
    field.setAttribute("aria-invalid", "true");
    refuse(`${name}: "${field.value}" ${error.message}`);
  }
}

// Adds a field for each input. The function that it gives shows only those wanted, and reads those that were changed.
function inputFields(parent, prefix) {
  const fields = FACTS.inputs.map(([name, kind, text]) => {
    const field = make("input", { name: prefix + name, type: kind === "switch" ? "checkbox" : "text", spellcheck: false });
    Object.assign(field, { autocapitalize: "off", placeholder: HINTS[kind] ? `as in ${HINTS[kind]}` : "" });
    setText(field, text);
    parent.append(make("label", { className: HINTS[kind] ? "wide" : kind }, name, field));
    return { name, kind, field };
  });
  return (wanted) => {
    for (const { name, field } of fields) field.parentNode.hidden = !wanted.includes(name);
    const given = fields.filter(({ name, field }) => wanted.includes(name) && isChanged(field));
    return new Map(given.map(({ name, kind, field }) => [name, read(name, kind, field)]));
  };
}

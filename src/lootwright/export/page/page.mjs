// Rolls a table, and shows its chances and state. The link holds the fields, and local storage a save for each seed.

const MOST_ROWS = 1000, MOST_EARLIER = 20, FEW_TABLES = 20;
const TABLES = new Map(FACTS.tables.map((table) => [table.name, table]));
const views = new Map([["tables", showTables]]);
const tableInputs = inputFields(byId("inputs"), "set.");
const note = (text) => make("p", { className: "note" }, text);
const tell = (text) => byId("notice").append(`${text}\n`);
let shownSeed, beforeReset, chancesTimer;

// In some browsers all local files share one storage, so a key begins with this file's path.
const LAST_LINK = `lootwright ${location.pathname}`, SAVES = `${LAST_LINK}#`;
const unsaved = new Map(); // what the browser would not store
const saveKey = () => SAVES + byId("seed").value;

function recall(key) {
  try { return unsaved.has(key) ? unsaved.get(key) : localStorage.getItem(key); } catch { return null; }
}

function remember(key, text) {
  try {
    text === null ? localStorage.removeItem(key) : localStorage.setItem(key, text);
    unsaved.delete(key);
  } catch { unsaved.set(key, text); }
}

function savedSeeds() {
  const keys = new Set(unsaved.keys());
  try { Object.keys(localStorage).forEach((key) => keys.add(key)); } catch { /* there is no storage */ }
  return [...keys].filter((key) => key.startsWith(SAVES) && recall(key) !== null).map((key) => key.slice(SAVES.length)).sort();
}

// The save is read for each call, so that two tabs share one state.
function currentDealer() {
  const saved = recall(saveKey());
  try {
    return saved === null ? new Dealer(byId("seed").value) : Dealer.restore(saved);
  } catch (error) {
    refuse(`${error.message}\nThe save was left as it is. Reset starts this seed again.`);
  }
}

function change(call) {
  const dealer = currentDealer();
  beforeReset = null;
  try { call(dealer); } finally { remember(saveKey(), JSON.stringify(dealer)); }
}

// The chosen table, and all that it reaches.
function reached() {
  const found = new Set([TABLES.get(byId("table").value)]);
  for (const table of found) for (const name of table.rolls) found.add(TABLES.get(name));
  return [...found];
}
const givenInputs = () => tableInputs(reached().flatMap((table) => table.reads));

function offerTables() {
  const words = byId("find").value.toLowerCase().split(/\s+/), chosen = byId("table").value;
  const found = FACTS.tables.filter(({ name, group }) => group && words.every((word) => name.toLowerCase().includes(word)));
  if (!found.length) return tell("No table has that in its name.");
  byId("table").replaceChildren();
  for (const { name, group } of found) {
    if (byId("table").lastChild?.label !== group) byId("table").append(make("optgroup", { label: group }));
    byId("table").lastChild.append(make("option", { value: name, selected: name === chosen }, name));
  }
}

const rounded = (number, digits) => number.toLocaleString("en", { maximumSignificantDigits: digits, notation: number > 1e15 || number < 1e-7 ? "scientific" : "standard" });
const told = (value) => (Array.isArray(value) ? `[${value.map(told).join(", ")}]` : value && typeof value === "object" ? `{${toldPairs(value)}}` : String(value));
const toldPairs = (map) => Object.entries(map).map(([key, value]) => `${key}: ${told(value)}`).join(", ");

// What is not certain never shows as 100%.
function percent(chance, digits) {
  const text = [digits, 6, 9, 12].map((each) => rounded(100 * chance, each)).find((each) => each !== "100" || chance >= 1);
  return `${text ?? ">99.9999999999"}%`;
}

function dropView({ item, text, quantity, tags, data, parts }, slot) {
  const isTold = quantity === 1 || (text !== item && text.match(/\d+(\.\d+)?/g)?.includes(String(quantity)));
  const details = Array.isArray(data) || typeof data !== "object" ? told(data) : toldPairs(data ?? {});
  return make("li", {},
    slot ? make("small", {}, `${slot}: `) : "",
    make("bdi", {}, isTold ? text : `${text} ×${quantity}`),
    ...tags.flatMap((tag) => [" ", make("span", { className: "tag" }, tag)]),
    details && note(details),
    make("ul", {}, ...Object.entries(parts).flatMap(([name, drops]) => drops.slice(0, MOST_ROWS).map((drop) => dropView(drop, name)))));
}

function roll() {
  const table = byId("table").value, inputs = givenInputs(), times = byId("times").valueAsNumber;
  const settings = [...inputs.keys()].map((name) => `${name}: ${textOf(fieldNamed(`set.${name}`))}`).join(", ");
  const heading = make("h3", {}, table, settings && ` (${settings})`);
  const rolls = make("ol", { className: times > 1 ? "several" : "" });
  let room = MOST_ROWS;
  try {
    change((dealer) => {
      while (rolls.children.length < times) {
        const drops = dealer.roll(table, inputs), kept = drops.slice(0, Math.max(room, 1));
        room -= kept.length;
        const rest = drops.length > kept.length ? note(`and ${drops.length - kept.length} more`) : drops.length ? "" : note("nothing");
        rolls.append(make("li", {}, make("ul", { className: "drops" }, ...kept.map((drop) => dropView(drop))), rest));
      }
    });
  } finally { // the rolls before one that fails have used their stock, so they are shown
    if (rolls.children.length) {
      byId("earlier").prepend(...byId("latest").children);
      byId("earlier").children[MOST_EARLIER]?.remove();
      byId("latest").append(make("div", {}, heading, rolls));
    }
  }
}

// Each row is a name and its cells.
function listing(caption, rows, className = "") {
  if (!rows.length) return "";
  const row = ([name, ...cells]) => make("tr", {}, make("th", { scope: "row", dir: "auto" }, name), ...cells.map((cell) => make("td", {}, cell)));
  const table = make("table", {}, make("caption", {}, caption), ...rows.slice(0, MOST_ROWS).map(row));
  return make("div", { className: `listing ${className}` }, table, rows.length > MOST_ROWS ? note(`and ${rows.length - MOST_ROWS} more`) : "");
}

function showChances(dealer, table, inputs) {
  try {
    const { method, items, tags } = dealer.chances(table, inputs), [about, digits] = method === "exact" ? ["", 4] : ["~", 2];
    const rows = (chances) => Object.entries(chances).sort((a, b) => b[1] - a[1])
      .map(([name, chance]) => [name, about + percent(chance, digits), chance > 0.5 ? "" : `${about}1 in ${rounded(1 / chance, Math.min(digits, 3))}`]);
    const remark = about ? "Estimated from trial rolls: they may be out by a few points, and lack a rare item." : "The exact chance of at least one.";
    byId("chances").replaceChildren(note(remark), listing("Items", rows(items), "items") || note("Nothing can drop."), listing("Tags", rows(tags), "tags"));
  } catch (error) {
    byId("chances").replaceChildren(note(error.message));
  }
  byId("chances").removeAttribute("aria-busy");
}

function showTables(isNewSeed) {
  byId("earlier").parentNode.hidden = !byId("earlier").firstChild;
  byId("undo").hidden = !beforeReset;
  clearTimeout(chancesTimer);
  try {
    const inputs = givenInputs(), dealer = currentDealer();
    if (isNewSeed && recall(saveKey())) ["This seed goes on from its earlier rolls. Reset starts it again.", ...dealer.warnings].forEach(tell);
    const rows = (counts) => reached().flatMap(({ name, owner }) => Object.entries(counts(name)).map(([id, count]) => [`${owner}: ${id}`, String(count)]));
    const stock = rows((name) => dealer.left(name)), misses = rows((name) => dealer.misses(name));
    const variables = Object.entries(dealer.variables).map(([name, value]) => [name, String(value)]);
    const lists = [listing("Stock left", stock, "stock"), listing("Misses in a row", misses, "misses"), listing("Variables", variables, "variables")];
    byId("state").replaceChildren(...(lists.some(Boolean) ? lists : [note("This table has none.")]), ...dealer.warnings.map(note));
    byId("refill").hidden = !stock.length;
    byId("chances").setAttribute("aria-busy", "true"); // they can take a while, so the drops are drawn first
    chancesTimer = setTimeout(showChances, 30, dealer, byId("table").value, inputs);
  } catch (error) {
    for (const id of ["chances", "state"]) byId(id).replaceChildren();
    byId("chances").removeAttribute("aria-busy");
    throw error;
  }
}

function forgetRolls() {
  for (const id of ["latest", "earlier"]) byId(id).replaceChildren();
}

function showAll() {
  const seed = byId("seed").value, view = byId("view").value, seeds = savedSeeds(), isNewSeed = seed !== shownSeed;
  const link = new URLSearchParams({ seed });
  for (const field of defaults.keys()) if (isChanged(field)) link.set(field.name, textOf(field));
  if (location.hash !== `#${link}`) history.replaceState(null, "", `#${link}`);
  remember(LAST_LINK, String(link));
  if (unsaved.size) tell("This browser is not saving, so stock and pity last only until the page is closed.");
  if (isNewSeed) {
    [shownSeed, beforeReset] = [seed, null];
    forgetRolls();
  }
  byId("seeds").replaceChildren(...seeds.map((value) => make("option", { value }, value)));
  byId("seeds").value = seed;
  byId("seeds").parentNode.hidden = seeds.every((each) => each === seed);
  for (const name of views.keys()) byId(name).hidden = name !== view;
  for (const button of byId("views").querySelectorAll("button")) button.setAttribute("aria-pressed", button.value === view);
  views.get(view)(isNewSeed);
}

// Every event does its own work, and then shows the whole page afresh. The first error is the one that is told.
const handler = (work = () => {}) => (event) => {
  if (event?.type === "submit") event.preventDefault();
  byId("problem").textContent = byId("notice").textContent = "";
  for (const field of defaults.keys()) field.removeAttribute("aria-invalid");
  for (const step of [work, showAll]) {
    try { step(); } catch (error) { byId("problem").textContent ||= error.message; }
  }
};

const newSeed = () => { byId("seed").value = crypto.getRandomValues(new Uint32Array(1))[0] % 1e9; };

// With no link, as after a double click, the page goes on where it was left.
function followLink() {
  const link = new URLSearchParams(location.hash.slice(1) || recall(LAST_LINK) || "");
  byId("find").value = "";
  offerTables();
  for (const [field, text] of defaults) setText(field, text);
  if (!link.has("seed")) newSeed();
  for (const [name, text] of link) {
    const field = fieldNamed(name);
    if (field) setText(field, text);
    if (field && textOf(field) === text && views.has(byId("view").value)) continue;
    if (field) setText(field, defaults.get(field));
    tell(`The link has ${name}=${text}, which this page cannot use.`);
  }
}

function start() {
  const button = (properties, text, work) => make("button", { ...properties, onclick: handler(work) }, text);
  offerTables();
  byId("find").parentNode.hidden = byId("table").length <= FEW_TABLES;
  byId("views").hidden = views.size < 2;
  for (const value of views.keys()) byId("views").append(button({ value }, value, () => { byId("view").value = value; }));
  for (const event of FACTS.events) byId("events").append(button({}, `Refill: ${event}`, () => change((dealer) => dealer.refill(event))));
  for (const field of document.querySelectorAll("input[name], select[name]")) {
    defaults.set(field, textOf(field));
    field.onchange = handler();
  }
  byId("rolling").onsubmit = handler(roll);
  byId("find").oninput = handler(offerTables);
  byId("new-seed").onclick = handler(newSeed);
  byId("seeds").onchange = handler(() => { byId("seed").value = byId("seeds").value; });
  byId("refill").onclick = handler(() => change((dealer) => reached().forEach(({ name }) => dealer.refillTable(name))));
  byId("reset").onclick = handler(() => {
    beforeReset = recall(saveKey()) ?? beforeReset;
    remember(saveKey(), null);
    forgetRolls();
    tell("This seed starts again.");
  });
  byId("undo").onclick = handler(() => {
    remember(saveKey(), beforeReset);
    beforeReset = null;
    byId("reset").focus();
  });
  addEventListener("storage", (event) => event.key === saveKey() && handler(() => { beforeReset = null; })());
  addEventListener("hashchange", handler(followLink));
  handler(followLink)();
}

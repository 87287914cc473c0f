// Digs the seed's dungeon, and shows its map and key. No dealer stocks it, so a link always gives the same one.

const { styles, isStocked, hasDepth, inputs: stockingNames } = FACTS.digging;
const stockingInputs = inputFields(byId("stocking"), "stock.");
let dug, dugFrom, drawnFor;

function digOptions() {
  const inputs = Object.fromEntries(stockingInputs(stockingNames));
  const given = [...byId("plan").querySelectorAll("label:not([hidden]) [name]")].filter((field) => field.value.trim());
  const valueOf = (field) => (field.inputMode === "numeric" ? Number(read(field.name, "number", field)) : field.value.trim());
  return { ...Object.fromEntries(given.map((field) => [field.name, valueOf(field)])), ...(isStocked ? { inputs } : { empty: true }) };
}

function showDungeon() {
  const from = JSON.stringify([byId("seed").value, ...[...document.querySelectorAll("#plan [name], #stocking [name]")].map(textOf)]);
  if (!dug || from !== dugFrom) {
    [dug, dugFrom, drawnFor] = [null, from, null];
    byId("map").replaceChildren();
    byId("save-map").disabled = byId("save-json").disabled = true;
    dug = dig(byId("seed").value, digOptions());
    byId("save-map").disabled = byId("save-json").disabled = false;
  }
  if (drawnFor === byId("players").checked) return;
  drawnFor = byId("players").checked;
  byId("map").replaceChildren(...new DOMParser().parseFromString(mapPage(dug, drawnFor), "text/html").body.childNodes);
  for (const figure of byId("map").querySelectorAll("figure")) Object.assign(figure, { tabIndex: 0, ariaLabel: "Map" }); // so that keys scroll it
}

function download(ending, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  make("a", { href, download: `${document.title}-${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

views.set("dungeon", showDungeon);
byId("style").append(...styles.map((style) => make("option", {}, style)));
byId("difficulty").parentNode.hidden = !hasDepth;
byId("digging").onsubmit = handler();
byId("zoom").oninput = () => byId("map").style.setProperty("--zoom", byId("zoom").value);
byId("save-json").onclick = handler(() => download("dungeon.json", "application/json", JSON.stringify(dug)));
byId("save-map").onclick = handler(() => download(drawnFor ? "players-map.html" : "map.html", "text/html", mapPage(dug, drawnFor)));

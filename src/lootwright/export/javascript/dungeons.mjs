// What a game calls to dig. As above, it only turns arguments and results.

const place = (cell) => (typeof cell === "object" && cell !== null && "x" in cell ? [cell.floor ?? 0, cell.x, cell.y] : inward(cell));
const plainly = (call) => {
  try {
    return call();
  } catch (error) {
    throw error instanceof RangeError ? LootwrightError_init(new DungeonError(), "a value holds itself, or is nested too deep", "Give plain data.") : error;
  }
};
const withDoors = (dungeon) => digging_shut(dungeon._inner(), dungeon.secrets.map(place), dungeon.barred.map(place), dungeon.locks.map((lock) => [place(lock), lock.key]));
const view = (settings) => {
  const closed = settings?.closed, doors = typeof closed === "object" && closed?.[Symbol.iterator] && Array.from(closed, place); // a game's doors may hold anything
  const given = plainly(() => options(doors ? { ...settings, radius: settings.radius, closed: true } : settings, "options", ["radius", "closed"]));
  return [given.get("radius") ?? null, doors || (given.get("closed") ?? false)];
};

export const dig = (seed, settings) => {
  const given = plainly(() => (settings?.constructor === Object || typeof settings !== "object" ? inward(settings) : new Map(options(settings, "options of dig", digging__OPTIONS))));
  for (const name of given instanceof Map ? ["deck", "dealer"] : []) given.set(name, given.get(name)?._inner?.() ?? given.get(name) ?? null);
  if (settings?.inputs) given.set("inputs", options(settings.inputs, "inputs", null, digging_inputs_of(given, OWN)));
  return new Dungeon(digging_dug(inward(seed), given, OWN));
};

export class Dungeon {
  constructor(inner, file) {
    if (!(inner instanceof PyDungeon)) throw LootwrightError_init(new DungeonError(), "new Dungeon() is not for a game", "Write dig(seed), or Dungeon.load(file).");
    Object.defineProperties(this, Object.getOwnPropertyDescriptors(outward(file ?? json_file_to_json(inner))));
    for (const floor of Object.freeze(this.floors)) [floor, floor.grid, floor.terrain].forEach(Object.freeze); // since an edit would not be seen
    Object.defineProperty(this, "_inner", { value: () => inner });
  }
  static load(file) { return new Dungeon(...plainly(() => digging_loaded_with_file(inward(file)))); }

  contains(cell) { return DungeonMap_contains(this._inner(), place(cell)); }
  at(cell) { return Layout_getitem(this._inner(), place(cell)); }
  terrainAt(cell) { return Layout_terrain_at(this._inner(), place(cell)); }
  roomAt(cell) {
    const id = digging_room_id_at(this._inner(), place(cell));
    return id < 0 ? null : this.rooms[id];
  }
  fieldOfView(origin, settings) { return sight_cells_in_view(withDoors(this), place(origin), ...view(settings)); }
  lineOfSight(origin, target, settings) { return sight_line_of_sight(withDoors(this), place(origin), place(target), ...view(settings)); }
  path(origin, target, settings) {
    const keys = plainly(() => options(settings, "options", ["keys"])).get("keys") ?? null;
    const cells = digging_walk(withDoors(this), place(origin), place(target), keys);
    return cells && cells.map(([floor, x, y]) => ({ floor, x, y }));
  }
}
// For what a file leaves out.
Object.assign(Dungeon.prototype, { name: "", style: "rooms", rough: false, entrance: null, secrets: NO_TAGS, barred: NO_TAGS });

export { DungeonError };

export interface Cell { floor: number; x: number; y: number }
/** Anything with an x and a y, such as a key or a drop in a room. With no floor, it is on floor 0. */
export type Place = { floor?: number; x: number; y: number } | readonly [x: number, y: number] | readonly [floor: number, x: number, y: number];
export type Terrain = "water" | "rubble" | "chasm" | "lava";
/** From 0 to 1, or text such as "1/3" or "5%". */
export type Share = number | string;

/** A room that is drawn by hand. */
export interface Vault {
  plan: string;
  legend?: Record<string, "rock" | "floor" | "door" | { table?: string; terrain?: Terrain }>;
  name?: string;
  text?: string;
  chance?: number;
  turn?: boolean;
}

export interface DigOptions {
  style?: "rooms" | "caves" | "maze" | "halls" | "cycles";
  options?: { water?: Share; chasms?: Share; dead_ends?: Share; symmetry?: Share; ring?: Share };
  size?: readonly [width: number, height: number] | string;
  rooms?: number;
  floors?: number;
  locks?: number;
  loops?: number;
  secrets?: number;
  /** The shortest and the longest, or dice such as "2d4+2" or "3..9". */
  sides?: readonly [number, number] | string | number;
  /** By name, or as a template drawn with . and #. */
  shapes?: string | readonly string[] | Record<string, number>;
  vaults?: readonly Vault[];
  inputs?: Inputs;
  /** Each pool's chance in an ordinary room. */
  pools?: Record<string, Share>;
  difficulty?: readonly [start: number, deepest: number] | string;
  /** It stocks the rooms, and shares its stock with them. */
  dealer?: Dealer;
  /** It stocks the rooms afresh. By default, the one that this module was exported with. */
  deck?: Deck;
  empty?: boolean;
}

export interface StoredDrop {
  item: ItemName;
  quantity: number;
  data: Data;
  text?: string;
  tags?: TagName[];
  parts?: Record<string, StoredDrop[]>;
}
export interface Content extends Cell, StoredDrop { pool: string }

export interface Room extends Cell {
  id: number;
  width: number;
  height: number;
  shape: string;
  elevation: number;
  depth: number;
  role: "start" | "goal" | "main" | "side" | "dead_end" | "vault" | "secret";
  name?: string;
  text?: string;
  contents: Content[];
  runs?: [x: number, y: number, length: number][];
}

export interface Hallway {
  floor: number;
  rooms: [number, number];
  cells: [x: number, y: number][];
  flight: { x: number; y: number; rise: number } | null;
  text?: string;
}

export interface Sight {
  /** Only nearer cells show. */
  radius?: number;
  /** The doors that are shut, or true for all. A secret door always is. */
  closed?: boolean | readonly Place[];
}

/** With no seed, one comes from the system. */
export function dig(seed?: Seed, options?: DigOptions): Dungeon;

/** Its properties are the dungeon file, so JSON.stringify saves it. A game may take things out of its lists. */
export class Dungeon {
  private constructor();
  /** From a dungeon file, as text or as its JSON. */
  static load(file: string | object): Dungeon;
  readonly format: number;
  readonly seed: number | string;
  readonly name: string;
  readonly style: string;
  readonly width: number;
  readonly height: number;
  /** In a row, a space is rock, "." a room, "#" a hallway and "+" a door. */
  readonly floors: readonly { readonly grid: readonly string[]; readonly terrain?: Partial<Record<Terrain, readonly [x: number, y: number][]>> }[];
  readonly rooms: readonly Room[];
  readonly hallways: readonly Hallway[];
  readonly stairs: readonly { from: Cell; to: Cell }[];
  readonly start: Cell;
  readonly goal: Cell;
  readonly entrance: Cell | null;
  readonly main_path: readonly number[];
  readonly rough: boolean;
  locks: (Cell & { key: string })[];
  keys: (Cell & { key: string })[];
  secrets: Cell[];
  barred: Cell[];

  /** Whether it is on the map. For the other calls, one that is not is an error. */
  contains(cell: Place): boolean;
  at(cell: Place): " " | "." | "#" | "+";
  terrainAt(cell: Place): Terrain | null;
  roomAt(cell: Place): Room | null;
  /** 1 for each cell of its floor that shows, at y * width + x. */
  fieldOfView(origin: Place, sight?: Sight): Uint8Array;
  lineOfSight(origin: Place, target: Place, sight?: Sight): boolean;
  /** A shortest walk, with both ends. Given `keys`, other locks bar the way, as do secret and barred doors. */
  path(origin: Place, target: Place, options?: { keys?: Iterable<string | { key: string }> | Record<string, boolean> }): Cell[] | null;
}

export class DungeonError extends UsageError {}

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
/** 42 and "42" are the same. */
export type Seed = number | bigint | string;
/** What `save` gives: plain data, fit for JSON.stringify. */
export type Save = { [key: string]: Json };

export interface Drop {
  item: ItemName;
  /** Past 2 ** 53 it is a bigint, as is any whole number in `data`. */
  quantity: number;
  /** This drop's own copy of its entry's data, with its values. */
  data: Data;
  tags: readonly TagName[];
  text: string;
  /** Each slot's drops. Empty unless this is a card. */
  parts: Readonly<Record<string, Drop[]>>;
}

export interface Filters {
  only?: ItemName | TagName | readonly (ItemName | TagName)[];
  exclude?: ItemName | TagName | readonly (ItemName | TagName)[];
}

/** A rate is a number, or text such as "1/3" or "5%". */
export interface Changes {
  weight?: number | string;
  chance?: number | string;
  enabled?: boolean;
  always?: boolean;
}

/** The chance of at least one of each that can drop, likeliest first. */
export interface Chances {
  method: "exact" | "estimated";
  items: Partial<Record<ItemName, number>>;
  tags: Partial<Record<TagName, number>>;
}

/** It has an `item` or a `table`, and at most one of `weight` and `chance`. */
export interface Entry {
  item?: string;
  table?: string;
  weight?: number | string;
  chance?: number | string;
  quantity?: number;
  stock?: number;
  unique?: boolean;
  tags?: readonly string[];
  /** What JSON can hold. */
  data?: unknown;
}

/** It never changes. */
export class Deck {
  /** The one that this module was exported with. */
  constructor();
  /** From a pack, as text or as its JSON. */
  static load(pack: string | object): Deck;
  /** Another deck, with more entries in one table. */
  extend(table: string, entries: readonly (Entry | string)[]): Deck;
}

export interface Options {
  /** It owns the state of the tables with `scope: world`. */
  world?: Dealer;
  deck?: Deck;
}

/** Rolls the deck, and owns all that changes. An `entry` is named by its id, or by what it gives. */
export class Dealer {
  /** With no seed, one comes from the system. */
  constructor(seed?: Seed, options?: Options);
  /** Goes on from a save of any language, given as data or as JSON text. */
  static restore(saved: Save | string, options?: Options): Dealer;
  save(): Save;
  toJSON(): Save;
  readonly seed: Seed;
  /** What `restore` found that this deck does not use. */
  readonly warnings: readonly string[];
  /** Saved state, by table, whose entry or table is gone from the deck. It stays in later saves. */
  readonly orphans: { [table: string]: Json };

  roll(table?: TableName, inputs?: Inputs, filters?: Filters): Drop[];
  /** The item of a roll that gives one drop, or null if it gives none. */
  pick(table?: TableName, inputs?: Inputs, filters?: Filters): ItemName | null;
  /** Of its next roll. It changes nothing. */
  chances(table?: TableName, inputs?: Inputs, filters?: Filters): Chances;

  /** A dealer whose streams start afresh from this key, and which shares all else. With `keep`, it is saved too. */
  fork(key: Seed, options?: { keep?: boolean }): Dealer;
  /** The keys of the forks that it keeps. */
  readonly forks: string[];
  deleteFork(key: Seed): boolean;

  /** The deck's variables as they stand. The game may assign them: `dealer.variables.gems += 160`. */
  readonly variables: Record<VariableName, number>;
  /** Each stocked entry's stock, by id. */
  left(table: TableName): Record<string, number>;
  /** Each counter, by id. */
  misses(table: TableName): Record<string, number>;
  putBack(table: TableName, entry: string): void;
  refill(event: EventName): void;
  refillTable(table: TableName): void;

  override(table: TableName, entry: string, changes: Changes): void;
  force(table: TableName, entry: string): void;
  /** Ends the overrides and the forcing of one entry, of one table, or of all. */
  lift(table?: TableName, entry?: string): void;
  weight(table: TableName, entry: string, inputs?: Inputs): number;
}

export class LootwrightError extends Error {
  readonly cause: string;
  readonly fix: string;
}
export class UsageError extends LootwrightError {}
/** The roll has used no stock, and moved no counter or variable. */
export class RollError extends LootwrightError {}
export class EndlessRoll extends RollError {}
export class SaveError extends LootwrightError {}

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
  data: any;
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

/** Rolls the deck, and owns all that changes. An `entry` is named by its id, or by what it gives. */
export class Dealer {
  /** With no seed, one comes from the system. `world` owns the state of the tables with `scope: world`. */
  constructor(seed?: Seed, options?: { world?: Dealer });
  /** Goes on from a save of any language, given as data or as JSON text. */
  static restore(saved: Save | string, options?: { world?: Dealer }): Dealer;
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

export type Seed = number | string
export type Rate = number | string

export type Drop = {
	item: ItemName,
	quantity: number, -- Past 2 ^ 53 it is text, as is any whole number in `data`.
	data: Data, -- This drop's own copy of its entry's data, with its values.
	tags: {string}, -- Each is a TagName.
	text: string,
	parts: {[string]: {Drop}}, -- Each slot's drops. Empty unless this is a card.
}
export type Filters = {
	only: {string}?, -- Items or tags.
	exclude: {string}?,
}
export type Changes = {
	weight: Rate?, -- A number, or text such as "1/3" or "5%".
	chance: Rate?,
	enabled: boolean?,
	always: boolean?,
}
export type Chances = {
	method: "exact" | "estimated",
	items: {[string]: number}, -- The chance of at least one of each that can drop.
	tags: {[string]: number},
}
export type Entry = {
	item: string?,
	table: string?,
	weight: Rate?,
	chance: Rate?,
	quantity: number?,
	stock: number?,
	unique: boolean?,
	tags: {string}?,
	data: any,
}
export type Deck = {
	extend: (self: Deck, name: string, entries: {Entry}) -> Deck, -- Another deck, with more entries in one table.
}
export type Options = {
	world: Dealer?, -- It owns the state of the tables with `scope: world`.
	deck: Deck?,
}
export type ForkOptions = {
	keep: boolean?, -- The fork is then saved with its dealer.
}
export type Dealer = {
	seed: Seed,
	warnings: {string}, -- What `restore` found that this deck does not use.
	variables: Variables, -- As they stand. The game may assign them.
	save: (self: Dealer) -> string, -- JSON text.
	orphans: (self: Dealer) -> {[string]: any},
	roll: (self: Dealer, name: TableName?, inputs: Inputs?, filters: Filters?) -> {Drop},
	pick: (self: Dealer, name: TableName?, inputs: Inputs?, filters: Filters?) -> ItemName?, -- Of a roll that gives one drop, or none.
	chances: (self: Dealer, name: TableName?, inputs: Inputs?, filters: Filters?) -> Chances, -- Of its next roll. It changes nothing.
	fork: (self: Dealer, key: Seed, options: ForkOptions?) -> Dealer, -- Its streams start afresh from this key, and it shares all else.
	forks: (self: Dealer) -> {string},
	delete_fork: (self: Dealer, key: Seed) -> boolean,
	left: (self: Dealer, name: TableName) -> {[string]: number}, -- Each stocked entry's stock, by id.
	misses: (self: Dealer, name: TableName) -> {[string]: number}, -- Each counter, by id.
	put_back: (self: Dealer, name: TableName, entry: string) -> (),
	refill: (self: Dealer, event: EventName) -> (),
	refill_table: (self: Dealer, name: TableName) -> (),
	override: (self: Dealer, name: TableName, entry: string, changes: Changes) -> (),
	force: (self: Dealer, name: TableName, entry: string) -> (),
	lift: (self: Dealer, name: TableName?, entry: string?) -> (), -- Ends overrides and forcing.
	weight: (self: Dealer, name: TableName, entry: string, inputs: Inputs?) -> number,
}
export type Decks = {
	own: () -> Deck, -- The one that this file was exported with.
	load: (pack: string) -> Deck,
}
export type Dealers = {
	new: (seed: Seed, options: Options?) -> Dealer, -- 42 and "42" are the same seed.
	restore: (saved: string, options: Options?) -> Dealer, -- From a save of any language.
}

export type Cell = {
	floor: number, -- Floors, x and y count from 0.
	x: number,
	y: number,
}
export type Keyed = {
	floor: number,
	x: number,
	y: number,
	key: string,
}
export type Content = {
	floor: number,
	x: number,
	y: number,
	pool: string,
	item: ItemName,
	quantity: number,
	data: Data,
	text: string?,
	tags: {string}?,
	parts: any,
}
export type Room = {
	id: number, -- It is `rooms[id + 1]`.
	floor: number,
	x: number,
	y: number,
	width: number,
	height: number,
	shape: string,
	elevation: number,
	depth: number,
	role: "start" | "goal" | "main" | "side" | "dead_end" | "vault" | "secret",
	name: string?,
	text: string?,
	contents: {Content},
}
export type Stairs = {
	from: Cell,
	to: Cell,
}
export type Vault = {
	plan: string,
	legend: any,
	name: string?,
	text: string?,
	chance: number?,
	turn: boolean?,
}
export type Style = "rooms" | "caves" | "maze" | "halls" | "cycles"
export type Pair = {number} | string
export type DigOptions = {
	style: Style?,
	options: any,
	size: Pair?,
	rooms: number?,
	floors: number?,
	locks: number?,
	loops: number?,
	secrets: number?,
	sides: Pair?, -- The shortest and the longest, or dice such as "2d4+2".
	shapes: any,
	vaults: {Vault}?,
	inputs: Inputs?,
	pools: any,
	difficulty: Pair?,
	dealer: Dealer?, -- It stocks the rooms, and shares its stock with them.
	deck: Deck?,
	empty: boolean?,
}
export type Sight = {
	radius: number?,
	closed: any, -- The doors that are shut, or true for all.
}
export type Held = {
	keys: any, -- Given these, other locks bar the way, as do secret and barred doors.
}
export type Dungeon = {
	format: number,
	seed: Seed,
	name: string,
	style: string,
	rough: boolean,
	width: number,
	height: number,
	floors: {any},
	rooms: {Room},
	hallways: {any},
	stairs: {Stairs},
	start: Cell,
	goal: Cell,
	entrance: Cell?,
	main_path: {number},
	locks: {Keyed},
	keys: {Keyed},
	secrets: {Cell},
	barred: {Cell},
	save: (self: Dungeon) -> string, -- As a dungeon file.
	contains: (self: Dungeon, cell: any) -> boolean,
	at: (self: Dungeon, cell: any) -> string, -- A space for rock, "." for a room, "#" for a hallway and "+" for a door.
	terrain_at: (self: Dungeon, cell: any) -> string?,
	room_at: (self: Dungeon, cell: any) -> Room?,
	field_of_view: (self: Dungeon, origin: any, sight: Sight?) -> {[number]: {[number]: boolean}}, -- By [y][x].
	line_of_sight: (self: Dungeon, origin: any, target: any, sight: Sight?) -> boolean,
	path: (self: Dungeon, origin: any, target: any, held: Held?) -> {Cell}?, -- A shortest walk, with both ends.
}
export type Dungeons = {
	load: (file: string) -> Dungeon,
}

-- What a game calls to dig. As above, it only turns arguments and results.

local Dungeon = {}
game.Dungeon, Dungeon.__index = Dungeon, Dungeon
local layouts = setmetatable({}, { __mode = "k" }) -- so that a dungeon's own fields are just its file
Dungeon.name, Dungeon.style, Dungeon.rough = "", "rooms", false

local function dungeon_of(layout, file)
	local dungeon = setmetatable(outward(file), Dungeon)
	dungeon.secrets, dungeon.barred, layouts[dungeon] = dungeon.secrets or {}, dungeon.barred or {}, layout
	return dungeon
end
local function layout_of(dungeon) return layouts[dungeon] or inner_of(dungeon, layouts) end
local function place(cell) return inward(type(cell) == "table" and cell.x ~= nil and { cell.floor or 0, cell.x, cell.y } or cell) end
local function each_of(list, name, change)
	local made = type(list) == "table" and py.mapped(list, change)
	for key in pairs(made and list or { name }) do
		if not (made and made[key]) then refuse(name .. " is not a list, or has a hole", "Give a list of cells, and take one out with table.remove.") end
	end
	return made
end
local function with_doors(self)
	local layout = layout_of(self)
	local locks = each_of(self.locks, "locks", function(lock) return { place(lock), inward(lock.key) } end)
	return fn.digging_shut(layout, each_of(self.secrets, "secrets", place), each_of(self.barred, "barred", place), locks)
end
local function view(settings)
	local has_doors = type(settings) == "table" and type(settings.closed) == "table"
	local rest = has_doors and { radius = settings.radius } or settings -- a game's doors may hold anything
	for key, value in pairs(has_doors and settings or NONE) do rest[key] = key == "closed" or value end
	local given = options(rest, "options", { "radius", "closed" })
	return py.get(given, "radius"), has_doors and each_of(settings.closed, "closed", place) or given.map.closed or false
end

function game.dig(seed, settings)
	dotted(seed)
	local given = py.dict(options(settings, "options of dig", nil, fn.digging__OPTIONS))
	if given.map.inputs and getmetatable(settings.inputs) then py.put(given, "inputs", options(settings.inputs, "inputs", nil, fn.digging_inputs_of(given, Deck.own()._inner))) end
	for _, name in ipairs({ "options", "inputs", "pools", "shapes" }) do -- a table has no order, so a list of pairs may stand for it
		local value = py.get(given, name)
		if py.is_list(value) and #py.difference(py.set(py.mapped(value, py.type)), py.set({ "list" })) == 0 then
			py.put(given, name, py.dict(py.mapped(value, function(pair) return #pair == 2 and pair or refuse(name .. " has pairs of a name and a value", "") end)))
		end
	end
	local deck = (given.map.deck or given.map.dealer or given.map.empty == true) and NONE or Deck.own()._inner
	local layout = fn.digging_dug(inward(seed), given, deck)
	return dungeon_of(layout, fn.json_file_to_json(layout))
end
function Dungeon.load(file) return dungeon_of(unpack(fn.digging_loaded_with_file(type(dotted(file)) == "string" and file or inward(file)))) end
function Dungeon.save(self)
	local file = layout_of(self) and inward(self)
	for _, name in ipairs({ "secrets", "barred" }) do -- which format 1 leaves out
		if py.equal(file.map[name], {}) then py.pop(file, name) end
	end
	local text = py.repr(fn.digging_loaded_with_file(file)[2])
	if fn.packs_parsed(text) == NONE then refuse("a field that was added to the dungeon is not plain data", "Keep it beside the dungeon.") end
	return text
end

function Dungeon.contains(self, cell) return fn.DungeonMap_contains(layout_of(self), place(cell)) end
function Dungeon.at(self, cell) return fn.Layout_getitem(layout_of(self), place(cell)) end
function Dungeon.terrain_at(self, cell)
	local name = fn.Layout_terrain_at(layout_of(self), place(cell))
	return name ~= NONE and name or nil
end
function Dungeon.room_at(self, cell)
	local id = fn.digging_room_id_at(layout_of(self), place(cell))
	return self.rooms[id + 1]
end
function Dungeon.field_of_view(self, origin, settings)
	local cells, width, rows = fn.sight_cells_in_view(with_doors(self), place(origin), view(settings)), self.width, {}
	for y = 0, self.height - 1 do
		local row = {}
		for x = 0, width - 1 do
			if cells[y * width + x + 1] == 1 then row[x] = true end
		end
		rows[y] = row
	end
	return rows
end
function Dungeon.line_of_sight(self, origin, target, settings)
	return fn.sight_line_of_sight(with_doors(self), place(origin), place(target), view(settings))
end
function Dungeon.path(self, origin, target, settings)
	local cells = fn.digging_walk(with_doors(self), place(origin), place(target), py.get(options(settings, "options", { "keys" }), "keys"))
	return cells ~= NONE and py.mapped(cells, function(cell) return { floor = floor(cell[1]), x = floor(cell[2]), y = floor(cell[3]) } end) or nil
end

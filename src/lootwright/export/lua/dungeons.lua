-- What a game calls to dig. As above, it only turns arguments and results.

local Dungeon = {}
game.Dungeon, Dungeon.__index = Dungeon, Dungeon
local layouts = setmetatable({}, { __mode = "k" }) -- so that a dungeon's own fields are just its file
Dungeon.name, Dungeon.style, Dungeon.rough, Dungeon.secrets, Dungeon.barred = "", "rooms", false, NOTHING, NOTHING

local function dungeon_of(layout)
	local dungeon = setmetatable(outward(fn.json_file_to_json(layout)), Dungeon)
	layouts[dungeon] = layout
	return dungeon
end
local function layout_of(dungeon) return layouts[dungeon] or inner_of(dungeon, layouts) end
local function place(cell) return inward(type(cell) == "table" and cell.x ~= nil and { cell.floor or 0, cell.x, cell.y } or cell) end
local function with_doors(self)
	local layout = layout_of(self)
	local locks = py.mapped(self.locks, function(lock) return { place(lock), inward(lock.key) } end)
	return fn.digging_shut(layout, py.mapped(self.secrets, place), py.mapped(self.barred, place), locks)
end
local function view(settings)
	local radius, closed = py.get(options(settings, "options", { "radius", "closed" }), "radius"), settings and settings.closed
	return radius, type(closed) == "table" and py.mapped(closed, place) or inward(closed or false)
end

function game.dig(seed, settings)
	local given = py.dict(options(settings, "options of dig"))
	for _, name in ipairs({ "options", "inputs", "pools", "shapes" }) do -- a table has no order, so a list of pairs may stand for it
		local value = py.get(given, name)
		if py.is_list(value) and #py.difference(py.set(py.mapped(value, py.type)), py.set({ "list" })) == 0 then
			py.put(given, name, py.dict(py.mapped(value, function(pair) return #pair == 2 and pair or refuse(name .. " has pairs of a name and a value", "") end)))
		end
	end
	local deck = (given.map.deck or given.map.dealer or given.map.empty == true) and NONE or Deck.own()._inner
	return dungeon_of(fn.digging_dug(inward(seed), given, deck))
end
function Dungeon.load(file) return dungeon_of(fn.digging_loaded(type(file) == "string" and file or inward(file))) end
function Dungeon.save(self) return layout_of(self) and py.repr(fn.json_file_to_json(fn.digging_loaded(inward(self)))) end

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
	local layout, keys = with_doors(self), py.get(options(settings, "options", { "keys" }), "keys")
	local function name(key) return getmetatable(key) == Dict and py.get(key, "key") or key end
	local cells = fn.DungeonMap_path(layout, place(origin), place(target), py.is_list(keys) and py.mapped(keys, name) or name(keys))
	return cells ~= NONE and py.mapped(cells, function(cell) return { floor = floor(cell[1]), x = floor(cell[2]), y = floor(cell[3]) } end) or nil
end

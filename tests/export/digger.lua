-- See diggers.py. It stands at the end of a module, and uses the module's own JSON.

local function cell(listed) return { floor = listed[1], x = listed[2], y = listed[3] } end
local function answers(dungeon, origin, target, radius, closed, keys)
	local sight, seen = { radius = radius ~= NONE and radius or nil, closed = closed }, {}
	local view, room = dungeon:field_of_view(origin, sight), dungeon:room_at(origin)
	for at = 0, dungeon.width * dungeon.height - 1 do
		if view[floor(at / dungeon.width)][at % dungeon.width] then seen[#seen + 1] = at end
	end
	local path = dungeon:path(origin, cell(target), { keys = keys ~= NONE and keys or nil })
	return {
		dungeon:at(origin), dungeon:terrain_at(cell(origin)) or NONE, room and room.id or NONE, seen,
		dungeon:line_of_sight(cell(origin), target, sight), path and py.mapped(path, place) or NONE,
	}
end

local function visit(deck, dealer, seed, given, questions)
	local source, settings = py.pop(given, "source"), outward(given)
	for _, name in ipairs({ "shapes", "pools" }) do
		if getmetatable(given.map[name]) == Dict then settings[name] = py.items(given.map[name]) end
	end
	settings[source] = ({ deck = deck, dealer = dealer, empty = true })[source]
	local dungeon = settings.file and Dungeon.load(settings.file) or game.dig(seed, settings)
	local again = Dungeon.load(dungeon:save())
	local found = py.mapped(questions, function(each, at) return answers(at % 2 == 0 and again or dungeon, unpack(each)) end)
	return { fn.packs_parsed(dungeon:save()), fn.packs_parsed(again:save()), found }
end

for _, line in ipairs(py.split(INPUT, "\n")) do
	local pack, levels = unpack(fn.packs_parsed(line))
	local deck = Deck.load(pack)
	local dealer = Dealer.new(1, { deck = deck })
	local seen = py.mapped(levels, function(level)
		local is_good, found = pcall(visit, deck, dealer, unpack(level))
		return is_good and found or assert(py.is_a(py.caught(found), class.LootwrightError) and py.caught(found).cause, found)
	end)
	print("[" .. py.repr(seen) .. ", " .. dealer:save() .. "]")
end

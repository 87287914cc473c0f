-- Digs a level, and drops loot in it. Arrows move, and walking into a monster kills it.
--
--   lootwright export examples/depths.yaml --dungeons -o examples/love/depths.lua
--   love examples/love
local depths = require("depths")

local CELL, STYLES = 14, { "rooms", "caves", "halls", "cycles", "maze" }
local MOVES = { left = { -1, 0 }, right = { 1, 0 }, up = { 0, -1 }, down = { 0, 1 } }
local dealer, level, hero, view, news

local function take(list, cell)
	for at, thing in ipairs(list) do
		if thing.x == cell.x and thing.y == cell.y then return table.remove(list, at) end
	end
end

local function look()
	view = level:field_of_view(hero, { radius = 8, closed = level.locks })
	love.filesystem.write("dealer.json", dealer:save()) -- so that the runeblade comes once, in all games
	love.filesystem.write("level.json", level:save())
end

local function descend(number)
	local style = STYLES[(number - 1) % #STYLES + 1]
	level = depths.dig(dealer.seed .. " " .. number, { dealer = dealer, style = style, size = { 55, 37 }, locks = 1 })
	hero = { x = level.start.x, y = level.start.y, level = number, keys = {} }
	news = "Level " .. number .. ". Find the key, and the green stairs."
end

function love.load(arguments)
	local saved = love.filesystem.read("dealer.json")
	dealer = saved and depths.Dealer.restore(saved) or depths.Dealer.new(arguments[1] or os.time())
	descend(1)
	look()
end

local function meet(thing, room)
	if thing.pool == "treasure" then
		news = "You get " .. thing.quantity .. " " .. thing.item .. "."
		return true
	end
	news = "You kill the " .. thing.item .. "."
	for _, drop in ipairs(dealer:roll("remains", { depth = room.depth })) do
		table.insert(room.contents, { floor = 0, x = thing.x, y = thing.y, pool = "treasure", item = drop.item, quantity = drop.quantity, data = drop.data })
	end
	return false
end

function love.keypressed(key)
	if not MOVES[key] then return end
	local cell = { x = hero.x + MOVES[key][1], y = hero.y + MOVES[key][2] }
	if not level:path(hero, cell, { keys = hero.keys }) then return end
	local room = level:room_at(cell)
	local thing = room and take(room.contents, cell)
	if not thing or meet(thing, room) then
		hero.x, hero.y = cell.x, cell.y
		hero.keys[#hero.keys + 1] = take(level.keys, cell)
		take(level.locks, cell)
	end
	if hero.x == level.goal.x and hero.y == level.goal.y then descend(hero.level + 1) end
	look()
end

local function mark(cell, red, green, blue, inset)
	if not view[cell.y][cell.x] then return end
	love.graphics.setColor(red, green, blue)
	love.graphics.rectangle("fill", cell.x * CELL + inset, cell.y * CELL + inset, CELL - 2 * inset, CELL - 2 * inset)
end

function love.draw()
	for y, row in pairs(view) do
		for x in pairs(row) do
			local shade = level:at({ x, y }) == " " and 0.15 or 0.4
			mark({ x = x, y = y }, shade, shade, level:terrain_at({ x, y }) and 0.7 or shade, 0)
		end
	end
	mark(level.goal, 0.2, 0.8, 0.3, 1)
	for _, lock in ipairs(level.locks) do mark(lock, 0.8, 0.3, 0.8, 0) end
	for _, found in ipairs(level.keys) do mark(found, 0.8, 0.3, 0.8, 4) end
	for _, room in ipairs(level.rooms) do
		for _, thing in ipairs(room.contents) do mark(thing, 0.9, thing.pool == "treasure" and 0.8 or 0.2, 0.2, 3) end
	end
	mark(hero, 1, 1, 1, 2)
	love.graphics.print(news, CELL, level.height * CELL + CELL)
end

-- Prints a line for each piece of work: its name, and its least seconds over rounds that are taken in turn.
local prefix = _VERSION == "Luau" and "./" or ""
local game = require(prefix .. "game")
local dealer, random = game.Dealer.new(1), math.random

local function pool(names, weights)
	local totals, sum = {}, 0
	for at, weight in ipairs(weights) do
		sum = sum + weight
		totals[at] = sum
	end
	return { names = names, totals = totals, sum = sum }
end
local function draw(from)
	local point, totals = random() * from.sum, from.totals
	for at = 1, #totals do
		if point < totals[at] then return from.names[at] end
	end
end
local inner = { false }
for number = 0, 2 do
	local names, weights = {}, {}
	for at = 1, 20 do names[at], weights[at] = ("item %d.%d"):format(number, at - 1), at end
	inner[number + 2] = pool(names, weights)
end
local top, last = pool(inner, { 40, 20, 20, 20 }), nil

local works = {
	peer = function(count)
		for _ = 1, count do
			local drops = {}
			for _ = 1, 3 do
				local from = draw(top)
				if from then drops[#drops + 1] = { item = draw(from), quantity = 1 } end
			end
			last = drops
		end
	end,
	nested = function(count) for _ = 1, count do last = dealer:roll("top") end end,
	pity = function(count) for _ = 1, count do last = dealer:roll("pull") end end,
	pull_chances = function(count) for _ = 1, count do last = dealer:chances("banner") end end,
	fork = function(count) for at = 1, count do last = dealer:fork(at):roll("top") end end,
	save = function(count) for _ = 1, count do last = game.Dealer.restore(dealer:save()) end end,
	dig = function(count) for at = 1, count do last = game.dig(at, { locks = 3, empty = true }) end end,
}
local best, counts = {}, {}
for _ = 1, 10 do
	for name, work in pairs(works) do
		local count, start = counts[name] or 5, os.clock()
		work(count)
		local seconds = math.max(os.clock() - start, 1e-6) / count
		counts[name], best[name] = math.ceil(0.04 / seconds), math.min(best[name] or math.huge, seconds)
	end
end
for name, seconds in pairs(best) do print(name .. " " .. seconds) end

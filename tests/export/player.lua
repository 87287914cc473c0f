-- See players.py. It stands at the end of a module, and hands JSON over as it is: a table could not tell [] from {}.

local from_a_game = inward
inward = function(value, depth) return (getmetatable(value) == Dict or getmetatable(value) == Big) and value or from_a_game(value, depth) end
outward = function(value) return value end
local for_a_game = shown
shown = function(drop)
	local made = for_a_game(drop)
	made.data = fn.Drop_data(drop)
	return made
end

local function written(drops)
	return py.mapped(drops, function(each)
		local drop = getmetatable(each) == class.Drop and shown(each) or each
		local parts = py.mapped(drop.parts.map and py.items(drop.parts) or {}, function(slot) return { slot[1], written(slot[2]) } end)
		return { drop.item, drop.quantity, drop.data, py.list(drop.tags), parts, drop.text }
	end)
end

local deck, dealer, world = nil, nil, nil
local function play(method, args, keywords)
	local filters, inputs = { only = keywords.map.only, exclude = keywords.map.exclude }, py.dict(keywords)
	py.pop(inputs, "only")
	py.pop(inputs, "exclude")
	if method == "restore" then
		dealer = Dealer.restore(args[1] == nil and dealer:save() or py.repr(args[1]), { world = world, deck = deck })
		return dealer.warnings
	elseif method == "join" then
		world = world or dealer
		dealer = Dealer.new(args[1], { world = world, deck = deck })
		return fn.packs_parsed(world:save())
	elseif method == "extend" then
		deck = deck:extend(args[1], args[2])
		dealer = Dealer.restore(dealer:save(), { deck = deck })
	elseif method == "chances" then
		local found = dealer:chances(args[1], inputs, filters)
		return { found.method, found.items, found.tags }
	elseif method == "fork" then
		dealer = dealer:fork(args[1], keywords)
	elseif method == "roll in kept fork" then
		return written(dealer:fork(args[1], { keep = true }):roll(args[2]))
	elseif method == "roll each" then
		return py.mapped(args[1], function(name) return written(dealer:roll(name)) end)
	elseif method == "roll" or method == "explain" then
		return written(dealer:roll(args[1], inputs, filters))
	elseif method == "pick" then
		return dealer:pick(args[1], inputs, filters)
	elseif method == "assign" then
		dealer.variables[args[1]] = args[2]
		return dealer.variables[args[1]]
	elseif method == "refill" and keywords.map.table then
		dealer:refill_table(keywords.map.table)
	elseif method == "override" or method == "weight" then
		return dealer[method](dealer, args[1], args[2], keywords)
	else
		return dealer[method](dealer, unpack(args))
	end
	return nil
end

for _, line in ipairs(py.split(INPUT, "\n")) do
	local pack, seed, calls = unpack(fn.packs_parsed(line))
	deck, world = Deck.load(pack), nil
	dealer = Dealer.new(seed, { deck = deck })
	local steps = py.mapped(calls, function(call)
		local is_good, given = pcall(play, unpack(call))
		if not is_good then
			assert(py.is_a(py.caught(given), class.LootwrightError), given)
			given = py.dict({ { "error", given:match("^%a+") } })
		end
		return "[" .. py.repr(given == nil and NONE or given) .. ", " .. dealer:save() .. "]"
	end)
	print("[" .. concat(steps, ", ") .. "]")
end

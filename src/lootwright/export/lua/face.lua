-- What a game calls. It only turns arguments and results from one language's ways to the other's.

local Deck, Dealer = {}, {}
local game = { Deck = Deck, Dealer = Dealer, null = NONE }
local MAP = {} -- marks an empty table that was a dict
local sources = setmetatable({}, { __mode = "k" }) -- of tables that cannot show a null or a long number, so that both come back
local function refuse(cause, fix) py.raise(fn.LootwrightError_init(new.UsageError(), cause, fix)) end

local function inward(value, depth)
	local kind = type(value)
	if kind == "number" then
		local is_long = (value > SAFE or value < -SAFE) and tostring(value):find("^-?%d+$") and value - 1 ~= value and value + 1 ~= value -- on 5.4
		return is_long and py.whole_of_text(tostring(value)) or value
	end
	if kind == "string" and not py.is_utf8(value) then refuse("a text is not in UTF-8", "Convert it, or save the script as UTF-8.") end
	if kind == "string" or kind == "boolean" or value == NONE then return value end
	if kind == "nil" then return NONE end
	if kind ~= "table" then refuse("a deck cannot use a " .. kind, "Use a number, text, true, false, or a table of them.") end
	if getmetatable(value) == Deck or getmetatable(value) == Dealer then return value._inner end
	if (depth or 0) > 100 then refuse("a value holds itself, or is nested too deep", "Give plain data.") end
	local source = sources[value] or NONE
	local keys, is_list = {}, getmetatable(value) ~= MAP and not source.map
	for key in pairs(value) do keys[#keys + 1] = key end
	for at = 1, #keys do is_list = is_list and value[at] ~= nil end
	local made = is_list and {} or py.empty()
	if not is_list then table.sort(keys, function(one, other) return py.compare(tostring(one), tostring(other)) < 0 end) end
	for at, key in ipairs(keys) do
		local each, was = inward(value[is_list and at or key], (depth or 0) + 1), (source.map or source)[is_list and at or key]
		if getmetatable(was) == Big and each == py.whole_text(was) then each = was end
		if is_list then made[at] = each else py.put(made, inward(key, (depth or 0) + 1), each) end
	end
	for _, key in ipairs(source.map and source or NONE) do
		if value[key] == nil and source.map[key] == NONE then py.put(made, key, NONE) end
	end
	return made
end

local shown = nil
local function outward(value)
	if type(value) ~= "table" then return type(value) == "number" and py.is_whole(value) and floor(value) or value end
	local kind = getmetatable(value)
	if kind == Big then return py.whole_text(value) end
	if kind and kind ~= Dict then return kind == class.Drop and shown(value) or value end
	local plain = kind and #value == 0 and setmetatable({}, MAP) or {}
	for at, key in ipairs(value) do
		local each = key
		if kind then each = value.map[key] end
		if not kind or each ~= NONE then plain[kind and key or at] = outward(each) end
		if each == NONE or (type(each) == "table" and getmetatable(each) == Big) then sources[plain] = value end
	end
	return plain
end
function shown(drop)
	local label, quantity = drop._label, drop.quantity
	local has_data = drop._data ~= NONE or (label.entry ~= NONE and label.entry.data ~= NONE)
	return {
		item = label.item,
		quantity = quantity == 1 and 1 or outward(quantity),
		data = not has_data and setmetatable({}, MAP) or outward(fn.Drop_data(drop)),
		tags = #label.tags == 0 and {} or py.sorted(label.tags),
		text = label.text == NONE and label.item or label.text,
		parts = label.parts == NONE and setmetatable({}, MAP) or outward(label.parts),
	}
end

local NO_OPTIONS = py.empty()
local function options(given, what, names, inherited)
	if given == nil then return NO_OPTIONS end
	local dict = inward(given)
	if py.is_list(dict) and #dict == 0 then dict = py.empty() end
	local stray = getmetatable(dict) ~= Dict and py.repr(dict) or names and py.difference(py.set(dict), py.set(names))[1]
	if stray then
		refuse(py.str(stray) .. " is not among the " .. what, names and "Give a table with any of: " .. concat(names, ", ") .. "." or "Give a table, as in { level = 20 }.")
	end
	for _, name in ipairs(getmetatable(given) and (names or inherited) or NONE) do
		if given[name] ~= nil then py.put(dict, name, inward(given[name])) end
	end
	return dict
end
local function with_certainty(keys) -- there may be no 1.0 here
	if getmetatable(keys) == Dict and keys.map.chance == 1 then keys.map.chance = "100%" end
	return keys
end
local function inner_of(face, kind)
	if getmetatable(face) ~= kind then refuse("a method was called with a dot, or on something else", "Call it with a colon, as in dealer:roll().") end
	return face._inner
end
local function dotted(first)
	if type(first) == "table" and (first == game or rawget(first, "__index")) then refuse("a function was called with a colon", "Call it with a dot, as in Dealer.new(42).") end
	return first
end

Deck.__index = Deck
local own = nil
function Deck.own()
	own = own or setmetatable({ _inner = fn.GameDeck_init(new.GameDeck(), fn.packs_parsed(py.PACKED)) }, Deck)
	return own
end
function Deck.load(pack)
	local is_good, deck = pcall(fn.packs_loaded, type(dotted(pack)) == "string" and pack or inward(pack), py.VERSION)
	if not is_good then py.raise(py.is_a(py.caught(deck), class.LootwrightError) and py.caught(deck) or fn.unpacking_damaged()) end
	return setmetatable({ _inner = deck }, Deck)
end
function Deck.extend(self, name, entries)
	local deck, given = inner_of(self, Deck), inward(entries)
	for _, keys in ipairs(py.is_list(given) and given or NONE) do
		if getmetatable(with_certainty(keys)) == Dict and py.equal(py.get(keys, "data"), {}) then py.pop(keys, "data") end
	end
	return setmetatable({ _inner = fn.GameDeck_extended(deck, inward(name), given) }, Deck)
end

function Dealer.__index(self, key) return key == "variables" and self._variables or Dealer[key] end
function Dealer.__newindex(self, key, value)
	if key == "variables" then refuse("variables cannot be replaced", "Assign each, as in dealer.variables.gems = 50.") end
	rawset(self, key, value)
end
local function dealer_of(inner)
	local variables = setmetatable({}, {
		__index = function(_, name) return outward(fn.Dealer__variable(inner, name)) end,
		__newindex = function(_, name, value) fn.Dealer__assign(inner, py.put(py.empty(), name, inward(value))) end,
	})
	inner.face = setmetatable({ _inner = inner, seed = outward(inner.seed), warnings = {}, _variables = variables }, Dealer)
	return inner.face
end
local function started(seed, settings)
	local given = options(settings, "options", { "world", "deck" })
	local deck = given.map.deck or Deck.own()._inner
	if not py.is_a(deck, class.GameDeck) then refuse("deck is not a Deck", "Give what Deck.load() or extend() gave.") end
	return fn.Dealer__start(new.Dealer(), fn.GameDeck_program(deck), inward(seed), py.get(given, "world"))
end
function Dealer.new(seed, settings) return dealer_of(started(dotted(seed), settings)) end
function Dealer.restore(saved, settings)
	local state, inner = type(dotted(saved)) == "string" and fn.packs_parsed(saved) or NONE, started(0, settings)
	if state == NONE then py.raise(fn.save_format_not_json("")) end
	fn.save_format_check_save(state, "")
	local warnings = fn.saves_resume(inner, state, "")
	dealer_of(inner).warnings = warnings
	return inner.face
end
function Dealer.save(self) return py.repr(fn.saves_as_saved(inner_of(self, Dealer), true, false)) end
function Dealer.orphans(self) return outward(py.dict(inner_of(self, Dealer)._state.orphans)) end

local FILTERS = { "only", "exclude" }
local function inputs_for(dealer, inputs)
	local given = type(inputs) == "table" and not getmetatable(inputs) and inputs[1] == nil and py.empty()
	for name, value in pairs(given and inputs or NONE) do py.put(given, name, inward(value)) end
	return given or options(inputs, "inputs", nil, dealer._program.defaults)
end
local function deal(self, name, inputs, filters, is_single)
	local dealer, only, exclude = inner_of(self, Dealer), NONE, NONE
	if filters ~= nil then
		local filter = options(filters, "filters", FILTERS)
		only, exclude = py.get(filter, "only"), py.get(filter, "exclude")
	end
	return fn.Dealer__deal(dealer, name == nil and NONE or name, inputs == nil and NO_OPTIONS or inputs_for(dealer, inputs), only, exclude, false, is_single, {})
end
function Dealer.roll(self, name, inputs, filters)
	local drops = deal(self, name, inputs, filters, false)
	for at = 1, #drops do drops[at] = shown(drops[at]) end
	return drops
end
function Dealer.pick(self, name, inputs, filters)
	local drop = deal(self, name, inputs, filters, true)[1]
	return drop and drop._label.item
end
function Dealer.chances(self, name, inputs, filters)
	local dealer, filter = inner_of(self, Dealer), options(filters, "filters", FILTERS)
	local found = fn.Dealer__chances(dealer, inward(name), inputs_for(dealer, inputs), py.get(filter, "only"), py.get(filter, "exclude"))
	return { method = found[1], items = outward(found[2]), tags = outward(found[3]) }
end

function Dealer.fork(self, key, settings)
	local fork = fn.Dealer_fork(inner_of(self, Dealer), inward(key), py.truth(py.get(options(settings, "options", { "keep" }), "keep")))
	return fork.face or dealer_of(fork)
end
function Dealer.forks(self) return py.list(fn.Dealer__kept_forks(inner_of(self, Dealer))) end
function Dealer.delete_fork(self, key) return py.pop(fn.Dealer__kept_forks(inner_of(self, Dealer)), fn.stream_seed_text(inward(key))) ~= NONE end

function Dealer.left(self, name) return outward(fn.Dealer_left(inner_of(self, Dealer), inward(name))) end
function Dealer.misses(self, name) return outward(fn.Dealer_misses(inner_of(self, Dealer), inward(name))) end
function Dealer.put_back(self, name, entry) fn.Dealer_put_back(inner_of(self, Dealer), inward(name), inward(entry)) end
function Dealer.refill(self, event) fn.Dealer_refill(inner_of(self, Dealer), inward(event), NONE) end
function Dealer.refill_table(self, name) fn.Dealer_refill(inner_of(self, Dealer), NONE, inward(name)) end

function Dealer.override(self, name, entry, changes)
	local dealer, names = inner_of(self, Dealer), { "weight", "chance", "enabled", "always" }
	local given = with_certainty(options(changes, "changes", names))
	fn.Dealer_override(dealer, inward(name), inward(entry), unpack(py.mapped(names, function(key) return py.get(given, key) end)))
end
function Dealer.force(self, name, entry) fn.Dealer_force(inner_of(self, Dealer), inward(name), inward(entry)) end
function Dealer.lift(self, name, entry) fn.Dealer_lift(inner_of(self, Dealer), inward(name), inward(entry)) end
function Dealer.weight(self, name, entry, inputs)
	local dealer = inner_of(self, Dealer)
	return fn.Dealer_weight(dealer, inward(name), inward(entry), inputs_for(dealer, inputs))
end

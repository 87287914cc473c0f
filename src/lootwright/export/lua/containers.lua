-- Python's containers. A dict or a set lists its keys in the order that they came, and has their values in `map`.

do
function py.equal(a, b)
	if a == b then return true end
	if type(a) == type(b) and type(a) ~= "table" then return false end
	if py.is_number(a) then return py.is_number(b) and py.compare(a, b) == 0 end
	local kind = type(a) == "table" and getmetatable(a)
	if type(b) ~= "table" or kind ~= getmetatable(b) or (kind and kind ~= Dict and kind ~= Set) or #a ~= #b then return false end
	for at, each in ipairs(a) do
		if not (kind and py.has(b, each) and py.equal(a.map[each], py.get(b, each)) or not kind and py.equal(each, b[at])) then return false end
	end
	return true
end
function py.truth(value)
	if type(value) ~= "table" then return value ~= false and value ~= 0 and value ~= "" end
	return #value > 0 or py.type(value) == "object"
end

-- Lua tells tables apart by identity. So a holder finds, by a hash, the equal one that it already has.
local function is_compound(value) return type(value) == "table" and not (getmetatable(value) or py).fields and value ~= NONE end
local function hash_of(value, serials, is_added)
	if not is_compound(value) then
		if is_added and not serials[value] then
			serials[py] = serials[py] + 1
			serials[value] = serials[py]
		end
		return serials[value] or 0
	end
	local hash, is_ordered = 0, not value.map
	for _, each in ipairs(value) do
		local part = hash_of(each, serials, is_added)
		hash = (is_ordered and hash * 1000003 + part or hash + part * part % 2147483647) % 2147483647
	end
	return hash
end
local function key_in(holder, key, is_added)
	if not ((is_added or holder.alike) and is_compound(key)) then return key end
	if not holder.alike then holder.alike, holder.serials = {}, { [py] = 0 } end
	local hash = hash_of(key, holder.serials, is_added)
	for _, each in ipairs(holder.alike[hash] or fn.py_nothing) do
		if py.equal(each, key) then return each end
	end
	if is_added then holder.alike[hash] = py.push(holder.alike[hash] or {}, key) end
	return key
end

function py.empty() return setmetatable({ map = {} }, Dict) end
function py.get(dict, key, otherwise)
	local found = dict.map[key]
	if found == nil and dict.alike then found = dict.map[key_in(dict, key, false)] end
	if found ~= nil then return found end
	return otherwise == nil and NONE or otherwise
end
function py.has(holder, key) return holder.map[key] ~= nil or (holder.alike ~= nil and holder.map[key_in(holder, key, false)] ~= nil) end
function py.put(holder, key, value)
	local map = holder.map
	if not map then
		holder[py.from_start(key, #holder) + 1] = value
		return holder
	end
	if map[key] == nil then
		if type(key) == "table" then key = key_in(holder, key, true) end
		if map[key] == nil then holder[#holder + 1] = key end
	end
	map[key] = value
	return holder
end
function py.pop(holder, key, otherwise)
	if not holder.map then return table.remove(holder, py.from_start(key, #holder) + 1) end
	key = key_in(holder, key, false)
	local found = py.get(holder, key, otherwise)
	for at = holder.map[key] == nil and 0 or #holder, 1, -1 do -- what is undone came last
		if holder[at] == key then
			table.remove(holder, at)
			break
		end
	end
	holder.map[key] = nil
	return found
end
function py.clear(holder)
	for at = #holder, 1, -1 do holder[at] = nil end
	if holder.map then holder.map, holder.alike = {}, nil end
end
function py.setdefault(dict, key, value) return py.get(py.has(dict, key) and dict or py.put(dict, key, value), key) end
function py.update(dict, more)
	for _, each in ipairs(more) do
		if more.map then py.put(dict, each, more.map[each]) else py.put(dict, each[1], each[2]) end
	end
	return dict
end
function py.dict(pairs_or_dict) return py.update(py.empty(), pairs_or_dict) end

function py.mapped(things, change)
	local made = {}
	for at, each in ipairs(py.listed(things)) do made[at] = change(each, at) end
	return made
end
local function filtered(things, other, is_kept)
	local made = {}
	for _, each in ipairs(py.listed(things)) do
		if py.has(other, each) == is_kept then made[#made + 1] = each end
	end
	return made
end
local function reduced(things, combine)
	local list = py.listed(things)
	local result = list[1]
	for at = 2, #list do result = combine(result, list[at]) end
	return result
end

function py.items(dict) return py.mapped(dict, function(key) return { key, dict.map[key] } end) end
function py.values(dict) return py.mapped(dict, function(key) return dict.map[key] end) end
function py.include(set, key) return py.put(set, key, NONE) end
function py.include_all(set, things)
	for _, each in ipairs(type(things) == "string" and py.letters(things) or things or fn.py_nothing) do py.put(set, each, NONE) end
	return set
end
function py.set(things) return py.include_all(setmetatable({ map = {} }, Set), things) end
function py.fromkeys(keys) return py.include_all(py.empty(), keys) end
function py.union(set, more) return py.include_all(py.set(set), more) end
function py.intersection(set, other) return py.set(filtered(set, other, true)) end
function py.difference(set, other) return py.set(filtered(set, other, false)) end
function py.issuperset(set, things) return #filtered(things, set, false) == 0 end
function py.isdisjoint(set, things) return #set == 0 or #filtered(things, set, true) == 0 end

function py.push(list, value)
	list[#list + 1] = value
	return list
end
function py.filled(length, filling)
	local cells = {}
	for at = 1, length do cells[at] = filling end
	return cells
end
function py.extend(list, more)
	local length = #list
	for at = 1, #more do list[length + at] = more[at] end
	return list
end
function py.list(things) return type(things) == "string" and py.letters(things) or py.extend({}, things or NONE) end
function py.listed(things) return (things == NONE or py.is_list(things)) and things or py.list(things) end
function py.len(sized) return type(sized) == "string" and sized:find("[\128-\255]") and #py.letters(sized) or #sized end
function py.from_start(at, length) return at < 0 and at + length or at end
function py.item(holder, key)
	local list = type(holder) == "string" and py.letters(holder) or holder
	if list.map then return py.get(list, key) end
	return list[key < 0 and key + #list + 1 or key + 1]
end
function py.end_of_slice(given, otherwise, length)
	return given == NONE and otherwise or max(0, min(length, py.from_start(py.int(given), length)))
end
function py.slice(whole, start, stop)
	if type(whole) == "string" and whole:find("[\128-\255]") then return concat(py.slice(py.letters(whole), start, stop)) end
	local first, last, part = py.end_of_slice(start, 0, #whole), py.end_of_slice(stop, #whole, #whole), {}
	if type(whole) == "string" then return whole:sub(first + 1, last) end
	for at = first + 1, last do part[at - first] = whole[at] end
	return part
end
function py.index(list, thing)
	for at, each in ipairs(list) do
		if py.equal(each, thing) then return at - 1 end
	end
	return -1
end
function py.contains(holder, thing)
	if holder.map then return py.has(holder, thing) end
	return py.index(holder, thing) >= 0
end
function py.count(holder, thing)
	if type(holder) == "string" then return thing == "" and py.len(holder) + 1 or #py.split(holder, thing) - 1 end
	local count = 0
	for _, each in ipairs(holder) do count = count + (py.equal(each, thing) and 1 or 0) end
	return count
end
function py.concatenated(first, second) return py.extend(py.list(first), second) end
function py.repeated(list, times)
	local made = {}
	for _ = 1, times do py.extend(made, list) end
	return made
end
function py.reversed(list) return py.mapped(list, function(_, at) return list[#list + 1 - at] end) end
function py.enumerate(things) return py.mapped(things, function(each, at) return { at - 1, each } end) end
function py.zip(first, second) return py.mapped(py.slice(first, 0, #second), function(each, at) return { each, second[at] } end) end
function py.sum(things) return reduced(py.concatenated({ 0 }, things), py.add) end
function py.min_of(best, other) return ({ best, other })[py.compare(other, best) < 0 and 2 or 1] end
function py.max_of(best, other) return ({ best, other })[py.compare(other, best) > 0 and 2 or 1] end
function py.min(things) return reduced(things, py.min_of) end
function py.max(things) return reduced(things, py.max_of) end
-- Lua's own sort is not stable, so equals are told apart by their places.
function py.sorted(things, keys)
	local list = py.listed(things)
	local places, by = py.mapped(list, function(_, at) return at end), keys or list
	table.sort(places, function(one, other)
		local order = py.compare(by[one], by[other])
		return order < 0 or (order == 0 and one < other)
	end)
	return py.mapped(places, function(place) return list[place] end)
end
end

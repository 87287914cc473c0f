-- JSON. No number is read or written with a point by Lua itself, since that follows the locale.

do
local function float_of(figures, power) return tonumber(figures .. "e" .. py.whole_text(power)) end

-- The fewest figures that read back as this number, and their power of ten. The runtimes round a tie in different ways.
local function shortest(size)
	local first, rest, power = ("%.14e"):format(size):match("^(%d)%D+(%d+)e([-+]%d+)$")
	power = tonumber(power)
	if size > 1e-307 and float_of(first .. rest, power - 14) == size then return first .. rest, power - 14 end
	for last = size > 1e-307 and power - 15 or power, power - 17, -1 do
		local units = py.fraction(size, py.power_of_ten(last))
		local below = py.floor_divide(units, 1)
		local side = py.compare(py.multiply(py.subtract(units, below), 2), 1)
		local nearer = (side > 0 or (side == 0 and py.modulo(below, 2) == 1)) and 1 or 0
		for _, up in ipairs({ nearer, 1 - nearer }) do
			local figures = py.whole_text(py.add(below, up))
			if float_of(figures, last) == size then return figures, last end
		end
	end
	return py.raise(py.unreachable())
end
local function float_text(number)
	if number - number ~= 0 then return tostring(number) end
	local whole, power = shortest(math.abs(number))
	local figures, point, sign = whole:match("^(.-)0*$"), #whole + power, number < 0 and "-" or ""
	if point < -3 or point >= #figures then return sign .. figures .. "e" .. py.whole_text(point - #figures) end
	return sign .. (point > 0 and figures:sub(1, point) or "0") .. "." .. ("0"):rep(-point) .. figures:sub(max(point, 0) + 1)
end
local function escaped(letter)
	local code = py.code_of(letter)
	if code < 0x10000 then return ("\\u%04x"):format(code) end
	return ("\\u%04x\\u%04x"):format(0xd7c0 + floor(code / 1024), 0xdc00 + code % 1024)
end
function py.repr(value)
	local kind = py.type(value)
	if kind == "str" then return '"' .. value:gsub("[^ !#-Z%[%]^-~][\128-\191]*", escaped) .. '"' end
	if kind == "int" then return py.whole_text(value) end
	if kind == "float" then return float_text(value) end
	if kind == "Fraction" then return py.whole_text(value[1]) .. "/" .. py.whole_text(value[2]) end
	if kind == "list" then return "[" .. concat(py.mapped(value, py.repr), ", ") .. "]" end
	if kind ~= "dict" then return kind == "bool" and tostring(value) or kind end
	return "{" .. concat(py.mapped(value, function(key) return py.repr(py.str(key)) .. ": " .. py.repr(value.map[key]) end), ", ") .. "}"
end

local ESCAPES = { ['"'] = '"', ["\\"] = "\\", ["/"] = "/", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local WORDS = { ["true"] = true, ["false"] = false, null = NONE }
local function read_text(text, at)
	local parts = {}
	while true do
		local plain, sign, after = text:match('^([^"\\]*)(["\\])()', at)
		parts[#parts + 1] = assert(plain)
		if sign == '"' then return concat(parts), after end
		local code, low = text:match("^u(%x%x%x%x)", after), text:match("^u[dD][89abAB]%x%x\\u([dD][c-fC-F]%x%x)", after)
		local number = code and (low and (tonumber(code, 16) - 0xd7c0) * 1024 + tonumber(low, 16) % 1024 or tonumber(code, 16))
		parts[#parts + 1], at = assert(code and py.chr(number) or ESCAPES[text:sub(after, after)]), after + (low and 11 or code and 5 or 1)
	end
end
local function read_number(text, at)
	local whole, after = assert(text:match("^(-?%d+)()", at))
	local sign = text:byte(after)
	if sign ~= 46 and sign ~= 69 and sign ~= 101 then
		assert(#whole <= 4300)
		return #whole < 16 and tonumber(whole) + 0 or py.whole_of_text(whole), after
	end
	local decimals = text:match("^%.(%d+)", after) or ""
	after = after + (decimals == "" and 0 or #decimals + 1)
	local power = text:match("^[eE]([-+]?%d%d?%d?)", after)
	return float_of(whole .. decimals, tonumber(power or "0") - #decimals) + 0.0, after + (power and #power + 1 or 0)
end
-- Whatever is not JSON ends in an error of Lua's own.
local function read(text, at, depth)
	local sign, after = assert(text:match("^[ \t\r\n]*(.)()", at))
	if sign == '"' then return read_text(text, after) end
	if sign ~= "[" and sign ~= "{" then
		local word = text:match("^%l+", after - 1)
		if word then return WORDS[word], assert(WORDS[word] ~= nil and after - 1 + #word) end
		return read_number(text, after - 1)
	end
	assert(depth < 600)
	local made, closing = sign == "[" and {} or py.empty(), sign == "[" and "]" or "}"
	local next_sign, past = text:match("^[ \t\r\n]*(.)()", after)
	if next_sign == closing then return made, past end
	repeat
		local key, value = nil, nil
		if closing == "}" then
			key, after = read_text(text, assert(text:match('^[ \t\r\n]*"()', after)))
			after = assert(text:match("^[ \t\r\n]*:()", after))
		end
		value, after = read(text, after, depth + 1)
		if key then py.put(made, key, value) else made[#made + 1] = value end
		next_sign, after = text:match("^[ \t\r\n]*(.)()", after)
	until next_sign ~= ","
	return made, assert(next_sign == closing and after)
end
function fn.packs_parsed(text)
	local is_good, value, after = pcall(read, text, text:sub(1, 3) == "\239\187\191" and 4 or 1, 0)
	if is_good and not text:find("[^ \t\r\n]", after) then return value end
	return NONE
end
end

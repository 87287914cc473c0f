-- What all the parts below share. A list or a tuple is a table with no metatable, and None is NONE.

local type, getmetatable, setmetatable, ipairs, pairs, pcall = type, getmetatable, setmetatable, ipairs, pairs, pcall
local assert, error, select, tonumber, tostring, math, string, table = assert, error, select, tonumber, tostring, math, string, table
local floor, min, max, concat = math.floor, math.min, math.max, table.concat
local unpack = table.unpack or unpack
local py, fn, class, new = {}, {}, {}, {}
local Big, Fraction, Dict, Set = { type = "int" }, { type = "Fraction" }, { type = "dict" }, { type = "set" }
local NONE = setmetatable({}, { type = "null" })
local SAFE = 9007199254740991
fn.py_nothing = {}

-- Before 22 September 2023, LuaJIT's compiler for ARM64 turned some of this code into wrong instructions.
local compiler = jit
if compiler and compiler.arch == "arm64" and (tonumber(compiler.version:match("2%.1%.(%d+)") or "") or 0) < 1695340800 then compiler.off(true, true) end

do
function py.class(name, base, fields)
	local made = { type = "object", name = name, fields = fields }
	for key, value in pairs(base or {}) do
		if value == true then made[key] = true end
	end
	made[made] = true
	return made
end
function py.is_a(value, kind)
	local own = type(value) == "table" and getmetatable(value)
	return own and own[kind] or false
end
function py.is_list(value) return type(value) == "table" and getmetatable(value) == nil end
function py.type(value)
	local kind = type(value)
	if kind == "number" then return value % 1 == 0 and -SAFE <= value and value <= SAFE and "int" or "float" end
	if kind ~= "table" then return kind == "string" and "str" or kind == "boolean" and "bool" or "object" end
	return getmetatable(value) and getmetatable(value).type or "list"
end
function py.getattr(owner, name) return owner[name] end
function py.setattr(owner, name, value) owner[name] = value end
function fn.unpacking_field_names(thing) return getmetatable(thing).fields end

function py.both(one, other) return one and other end
function py.either(one, other) return one or other end
function py.chosen(value) return value ~= py and value end -- `py` stood in for false
function py.partial(call, first)
	return function(...) return call(unpack(py.concatenated(first, { ... }))) end
end

-- What is thrown is text, since hosts do not show a table that is. Its object waits here for a handler.
local thrown, thrown_text = nil, nil
function py.set_message(failure, text) failure.message = text end
function py.unreachable() return "unreachable" end
function py.raise(failure)
	thrown, thrown_text = failure, failure
	if py.is_a(failure, getmetatable(failure) or py) then thrown_text = getmetatable(failure).name .. ": " .. (failure.message or "") end
	error(thrown_text, 0)
end
function py.caught(text) return text == thrown_text and thrown or text end
end

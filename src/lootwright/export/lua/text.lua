-- Python's text, which counts by code point, on bytes of UTF-8.

do
local LETTER = "[^\128-\191][\128-\191]*"

function py.letters(text)
	local letters = {}
	for letter in text:gmatch(LETTER) do letters[#letters + 1] = letter end
	return letters
end
function py.code_of(letter)
	local code = letter:byte() % (#letter == 1 and 256 or 2 ^ (7 - #letter))
	for at = 2, #letter do code = code * 64 + letter:byte(at) % 64 end
	return floor(code)
end
function py.chr(code)
	local more = code < 0x80 and 0 or code < 0x800 and 1 or code < 0x10000 and 2 or 3
	local bytes = { floor((more > 0 and 256 - 2 ^ (7 - more) or 0) + code / 64 ^ more) }
	for at = more - 1, 0, -1 do bytes[#bytes + 1] = 128 + floor(code / 64 ^ at) % 64 end
	return string.char(unpack(bytes))
end
function py.is_utf8(text)
	return not text:find("[\128-\255]") or concat(py.mapped(text, function(letter) return #letter <= 4 and py.chr(py.code_of(letter)) or "" end)) == text
end

-- Each run of CASES has its first and last code, the step between codes, and what is added to each; or else one letter's text.
local recased = {}
local function in_case(name, text)
	if not recased[name] then
		recased[name] = {}
		for _, run in ipairs(py.CASES[name]) do
			for code = run[1], run[2], run[3] do recased[name][py.chr(code)] = run.text or py.chr(code + run[4]) end
		end
	end
	return (text:gsub(LETTER, recased[name]))
end
function py.lower(text) return in_case("lower", text) end
function py.upper(text) return in_case("upper", text) end

function py.split(text, between)
	local parts, start = {}, 1
	repeat
		local first, last = text:find(between, start, true)
		parts[#parts + 1], start = text:sub(start, (first or 0) - 1), (last or 0) + 1
	until not first
	return parts
end
function py.join(between, texts) return concat(py.listed(texts), between) end
function py.replace(text, old, fresh) return concat(py.split(text, old), fresh) end
function py.endswith(text, last) return text:sub(max(1, #text - #last + 1)) == last end
function py.partition(text, between)
	local first, last = text:find(between, 1, true)
	return first and { text:sub(1, first - 1), between, text:sub(last + 1) } or { text, "", "" }
end
function py.rpartition(text, between)
	local parts = py.partition(text:reverse(), between:reverse())
	return { parts[3]:reverse(), parts[2]:reverse(), parts[1]:reverse() }
end
function py.str(value) return type(value) == "string" and value or py.repr(value) end
function py.grouped(whole) return (py.str(whole):reverse():gsub("(%d%d%d)", "%1,"):reverse():gsub("^(-?),", "%1")) end
function fn.packs_letters_in(text) return #text end
end

-- The primitives that only dungeons need. Bytes are ASCII, in a list.

do
py.cells_between, py.count_bytes = py.slice, py.count
function py.bytes(cells) return py.mapped(cells, py.numerator) end
function py.decode(bytes) return string.char(unpack(bytes)) end
function py.encode(text)
	local bytes = {}
	for at = 1, #text do bytes[at] = text:byte(at) end
	return bytes
end

function py.splice(whole, start, stop, fresh)
	local first = py.end_of_slice(start, 0, #whole)
	local rest = py.concatenated(fresh, py.slice(whole, max(first, py.end_of_slice(stop, #whole, #whole)), NONE))
	for at = #whole, first + 1, -1 do whole[at] = nil end
	py.extend(whole, rest)
end
function py.isqrt(whole)
	local root = floor(math.sqrt(whole))
	return root * root > whole and root - 1 or root
end

function py.ljust(text, length) return text .. (" "):rep(length - py.len(text)) end
function py.startswith(text, start) return text:sub(1, #start) == start end
function py.strip(text, letters, at_start, at_end)
	local all, going = py.letters(text), py.set(letters).map
	local first, last = 1, #all
	while at_start and first <= last and going[all[first]] do first = first + 1 end
	while at_end and first <= last and going[all[last]] do last = last - 1 end
	return concat(all, "", first, last)
end
function py.splitlines(text)
	local lines = py.split(text:gsub("\r\n", "\n"):gsub("[\n-\r\28-\30]", "\n"):gsub("\194\133", "\n"):gsub("\226\128[\168\169]", "\n"), "\n")
	return lines[#lines] == "" and py.slice(lines, 0, -1) or lines
end
end

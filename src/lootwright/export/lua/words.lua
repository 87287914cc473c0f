-- The steps on 64 bits. A word is two halves of 32, and a stream keeps the last one that it gave at the end of `words`.

do
local HALF, xor = 4294967296.0, py.xor32

local function halves(whole)
	local high, low = py.whole_division(whole, floor(HALF))
	return low, high
end
local function joined(low, high) return py.whole_sum(py.whole_product(floor(high), floor(HALF)), floor(low), 1) end
function py.high_bits(word, shift) return floor(word[7] / 2 ^ shift) + floor(word[8] * 2 ^ (32 - shift)) end
function py.whole_word(word) return joined(word[7], word[8]) end
function py.store_word(words, at, value) words[2 * at + 1], words[2 * at + 2] = halves(value) end
function fn.stream_system_seed()
	py.raise(fn.LootwrightError_init(new.UsageError(), "Lua has no source of fresh seeds", "Give one, such as the time or a player's id."))
end

function fn.Stream__next(stream)
	local words, count = stream.words, stream._counter
	local b0, b1, c0, c1 = words[3], words[4], words[5], words[6]
	stream._counter = count + 1
	local laps = count < HALF and 0 or floor(count / HALF)
	local low, high = words[1] + b0 + (count - laps * HALF), words[2] + b1 + laps
	local lowest = low % HALF
	low, high = lowest, (high + (low - lowest) / HALF) % HALF
	local moved0, moved1, turned0, turned1 = b0 % 2048, b1 % 2048, c0 % 256, c1 % 256
	words[1], words[2] = xor(b0, (b0 - moved0) / 2048 + moved1 * 2097152), xor(b1, (b1 - moved1) / 2048)
	local sum = 9 * c0 % HALF
	words[3], words[4] = sum, (9 * c1 + (9 * c0 - sum) / HALF) % HALF
	c0, c1 = turned0 * 16777216 + (c1 - turned1) / 256 + low, turned1 * 16777216 + (c0 - turned0) / 256 + high
	lowest = c0 % HALF
	words[5], words[6] = lowest, (c1 + (c0 - lowest) / HALF) % HALF
	words[7], words[8] = low, high
	return words
end

-- The halves of the product of two numbers of 32 bits.
local function times(a, b)
	local small = a % 65536
	local upper = (a - small) / 65536 * b
	local middle = upper % 65536
	local lower = middle * 65536 + small * b
	local low = lower % HALF
	return low, (upper - middle) / 65536 + (lower - low) / HALF
end
function fn.Stream__below(stream, bound)
	while true do
		local low, high = times(fn.Stream__next(stream)[8], bound)
		if low >= bound or low >= HALF % bound then return floor(high) end
	end
end
function fn.AliasTable__locate(sampler, word)
	local size, cells, unit = sampler._size, sampler._cells, sampler._alias_bits + 1
	local product = word[8] * size
	local column = floor(product / HALF)
	local coin, high = product - column * HALF, cells[2 * column + 2]
	if size <= 2097152 then -- or the product was rounded. The low half adds less than `size` to the coin, so it seldom matters.
		if coin + size < high then return column end
		if coin > high and coin + size < HALF then return cells[2 * column + 1] % unit end
	end
	coin, column = times(word[8], size)
	local low, carry = times(word[7], size)
	coin, column = (coin + carry) % HALF, floor(column + (coin + carry) / HALF)
	high = cells[2 * column + 2]
	local stays = coin < high or (coin == high and low - low % unit + unit - 1 < cells[2 * column + 1])
	return stays and column or cells[2 * column + 1] % unit
end

function fn.Stream__set(stream, a, b, c)
	stream.words = { a % HALF, floor(a / HALF), b % HALF, floor(b / HALF), c % HALF, floor(c / HALF), 0, 0 }
end
function fn.Stream__to_hex(stream)
	local words, count = stream.words, stream._counter
	local all = { words[2], words[1], words[4], words[3], words[6], words[5], floor(count / HALF), count % HALF }
	return concat(py.mapped(all, function(half) return ("%04x%04x"):format(floor(half / 65536), floor(half % 65536)) end))
end
function fn.Stream__from_hex(stream, digits)
	local function half(at) return tonumber(digits:sub(8 * at - 7, 8 * at - 4), 16) * 65536 + tonumber(digits:sub(8 * at - 3, 8 * at), 16) end
	stream.words, stream._counter = { half(2), half(1), half(4), half(3), half(6), half(5), 0, 0 }, floor(half(7) * HALF + half(8))
end

-- RFC 7693, for a digest of 24 bytes.
local START = {
	0xf3bcc908, 0x6a09e667, 0x84caa73b, 0xbb67ae85, 0xfe94f82b, 0x3c6ef372, 0x5f1d36f1, 0xa54ff53a,
	0xade682d1, 0x510e527f, 0x2b3e6c1f, 0x9b05688c, 0xfb41bd6b, 0x1f83d9ab, 0x137e2179, 0x5be0cd19,
}
local ORDER = py.mapped(
	"0123456789abcdefea489fd61c02b753b8c052fdae3671947931dcbe265a40f8905724afe1bc683d"
		.. "2c6a0b834d75fe19c51fed4a0763928bdb7ec13950f4862a6fe9b308c2d714a5a2847615fb9e3cd0",
	function(digit) return 2 * tonumber(digit, 16) + 1 end
)
-- Adds two words to a third, and turns that, mixed with a fourth, to the right by `unit` and perhaps a half.
local function stir(work, to, from, low, high, mixed, unit, is_flipped)
	local sum = work[to] + work[from] + low
	low = sum % HALF
	high = (work[to + 1] + work[from + 1] + high + (sum - low) / HALF) % HALF
	work[to], work[to + 1] = low, high
	low, high = xor(work[mixed], low), xor(work[mixed + 1], high)
	if is_flipped then low, high = high, low end
	local low_part, high_part = low % unit, high % unit
	work[mixed], work[mixed + 1] = (low - low_part) / unit + high_part * (HALF / unit), (high - high_part) / unit + low_part * (HALF / unit)
end
local function blake2b(bytes)
	local digest, work, block = py.list(START), {}, {}
	digest[1] = xor(digest[1], 0x01010018)
	for start = 0, #bytes - 1, 128 do
		for at = 1, 32 do
			local first, second, third, fourth = bytes:byte(start + 4 * at - 3, start + 4 * at)
			block[at] = (first or 0) + 256 * (second or 0) + 65536 * (third or 0) + 16777216 * (fourth or 0)
			work[at] = digest[at] or START[at - 16]
		end
		work[25] = xor(work[25], min(start + 128, #bytes))
		if start + 128 >= #bytes then work[29], work[30] = HALF - 1 - work[29], HALF - 1 - work[30] end
		for step = 0, 95 do -- 12 rounds, each of 4 columns and 4 diagonals
			local lane, slant = step % 4, step % 8 < 4 and 0 or 1
			local a, b, c, d = 1 + 2 * lane, 9 + 2 * ((lane + slant) % 4), 17 + 2 * ((lane + 2 * slant) % 4), 25 + 2 * ((lane + 3 * slant) % 4)
			local first, second = ORDER[2 * step % 160 + 1], ORDER[2 * step % 160 + 2]
			stir(work, a, b, block[first], block[first + 1], d, 1, true)
			stir(work, c, d, 0, 0, b, 16777216, false)
			stir(work, a, b, block[second], block[second + 1], d, 65536, false)
			stir(work, c, d, 0, 0, b, 2147483648, true)
		end
		for at = 1, 16 do digest[at] = xor(digest[at], xor(work[at], work[at + 16])) end
	end
	return py.slice(digest, 0, 8)
end
function fn.Stream__hash(stream, parts)
	stream.words = blake2b(concat(py.mapped(parts, function(part)
		return string.char(#part % 256, floor(#part / 256) % 256, floor(#part / 65536) % 256, floor(#part / 16777216)) .. part
	end)))
	return 0
end
end

-- Whole numbers of any size. One past 2 ^ 53 is a Big: a sign, and digits of 24 bits from the lowest up.

do
-- Lua 5.4's own bit operators are a syntax error in the others, so there, as on 5.1, a table does the work.
local bits = bit32 or bit
if bit32 then
	py.xor32 = bits.bxor
elseif bits then
	local signed = bits.bxor
	function py.xor32(a, b) return signed(a, b) % 4294967296 end
else
	local pairs_of_bytes = { [0] = 0 }
	for at = 1, 65535 do
		local a, b = floor(at / 256), at % 256
		pairs_of_bytes[at] = 2 * pairs_of_bytes[floor(a / 2) * 256 + floor(b / 2)] + (a + b) % 2
	end
	function py.xor32(a, b)
		a, b = floor(a), floor(b) -- on 5.4, % is far quicker for integers
		local a1, a2, a3, b1, b2, b3 = a % 256, a % 65536, a % 16777216, b % 256, b % 65536, b % 16777216
		return pairs_of_bytes[a1 * 256 + b1] + pairs_of_bytes[a2 - a1 + (b2 - b1) / 256] * 256
			+ pairs_of_bytes[(a3 - a2) / 256 + (b3 - b2) / 65536] * 65536
			+ pairs_of_bytes[(a - a3) / 65536 + (b - b3) / 16777216] * 16777216
	end
end

local BASE = 16777216

local function big(whole)
	if type(whole) == "table" then return whole end
	local digits, size = { sign = whole < 0 and -1 or 1 }, whole < 0 and -whole or whole
	while size > 0 do
		digits[#digits + 1] = floor(size % BASE)
		size = floor(size / BASE)
	end
	return digits
end
local function trimmed(digits)
	for at = #digits, 1, -1 do
		if digits[at] ~= 0 then break end
		digits[at] = nil
	end
	return digits
end
local function tidy(digits, sign)
	if #trimmed(digits) > 3 or (digits[3] or 0) >= 32 then
		digits.sign = sign
		return setmetatable(digits, Big)
	end
	return sign * (((digits[3] or 0) * BASE + (digits[2] or 0)) * BASE + (digits[1] or 0)) + 0
end
local function order_of_sizes(a, b)
	if #a ~= #b then return #a - #b end
	for at = #a, 1, -1 do
		if a[at] ~= b[at] then return a[at] - b[at] end
	end
	return 0
end
local function scaled(digits, factor)
	local product, carry = {}, 0
	for at = 1, #digits do
		local sum = digits[at] * factor + carry
		product[at], carry = sum % BASE, floor(sum / BASE)
	end
	product[#digits + 1] = carry
	return product
end
local function divided_by_digit(digits, divisor)
	local quotient, rest = py.filled(#digits, 0), 0
	for at = #digits, 1, -1 do
		local part = rest * BASE + digits[at]
		quotient[at], rest = floor(part / divisor), part % divisor
	end
	return quotient, rest
end
-- Knuth's algorithm D, for a divisor of two or more digits.
local function long_division(a, b)
	local factor, length = floor(BASE / (b[#b] + 1)), #b
	local rest, divisor, quotient = scaled(a, factor), scaled(b, factor), py.filled(#a - length + 1, 0)
	for start = #a - length, 0, -1 do
		local top = start + length + 1
		local guess, carry = min(BASE - 1, floor((rest[top] * BASE + rest[top - 1]) / divisor[length])), 0
		for at = 1, length do
			local part = rest[start + at] - guess * divisor[at] + carry
			rest[start + at], carry = part % BASE, floor(part / BASE)
		end
		rest[top] = rest[top] + carry
		while rest[top] < 0 do
			guess, carry = guess - 1, 0
			for at = 1, length do
				local part = rest[start + at] + divisor[at] + carry
				rest[start + at], carry = part % BASE, floor(part / BASE)
			end
			rest[top] = rest[top] + carry
		end
		quotient[start + 1] = guess
	end
	return quotient, (divided_by_digit(trimmed(rest), factor))
end

function py.whole_of_float(number)
	local digits = big(number)
	return tidy(digits, digits.sign)
end
function py.whole_order(a, b)
	if type(a) == "number" then return type(b) == "table" and -b.sign or a < b and -1 or a > b and 1 or 0 end
	a, b = big(a), big(b)
	return a.sign ~= b.sign and a.sign or a.sign * order_of_sizes(a, b)
end
function py.whole_sum(a, b, sign_of_b)
	if type(a) == "number" and type(b) == "number" then
		local sum = a + sign_of_b * b
		if -SAFE <= sum and sum <= SAFE then return sum + 0 end
	end
	a, b = big(a), big(b)
	local sign, other_sign, sum, carry = a.sign, sign_of_b * b.sign, {}, 0
	if order_of_sizes(a, b) < 0 then a, b, sign, other_sign = b, a, other_sign, sign end
	for at = 1, #a + 1 do
		local part = (a[at] or 0) + sign * other_sign * (b[at] or 0) + carry
		sum[at], carry = part % BASE, floor(part / BASE)
	end
	return tidy(sum, sign)
end
function py.whole_product(a, b)
	if type(a) == "number" and type(b) == "number" then
		local rough = (a + 0.0) * b
		if -SAFE <= rough and rough <= SAFE then return a * b + 0 end
	end
	if a == 1 or b == 1 then return a == 1 and b or a end
	a, b = big(a), big(b)
	local product = py.filled(#a + #b, 0)
	for row = 1, #a do
		local digit, carry = a[row], 0
		for at = 1, #b do
			local part = product[row + at - 1] + digit * b[at] + carry
			product[row + at - 1], carry = part % BASE, floor(part / BASE)
		end
		product[row + #b] = carry
	end
	return tidy(product, a.sign * b.sign)
end
-- The quotient is rounded down, as in Python.
function py.whole_division(a, b)
	if type(a) == "number" and type(b) == "number" then
		local rest = math.fmod(a, b)
		if rest ~= 0 and (rest < 0) ~= (b < 0) then return floor((a - rest) / b) - 1, rest + b end
		return floor((a - rest) / b) + 0, rest + 0
	end
	local above, below = big(a), big(b)
	local quotient, rest = 0, a
	if order_of_sizes(above, below) >= 0 then
		quotient, rest = (#below == 1 and divided_by_digit or long_division)(above, #below == 1 and below[1] or below)
		quotient, rest = tidy(quotient, above.sign * below.sign), tidy(big(rest), above.sign)
	end
	if rest ~= 0 and above.sign ~= below.sign then return py.whole_sum(quotient, 1, -1), py.whole_sum(rest, b, 1) end
	return quotient, rest
end
-- Of two from 0 up. By Lehmer's method: Euclid's steps are taken on the leading digits, for as long as those decide them.
function py.whole_gcd(a, b)
	if py.whole_order(a, b) < 0 then a, b = b, a end
	while type(b) == "table" do
		local length, p, q, r, s = #a, 1, 0, 0, 1
		local function leading(digits)
			return floor((((digits[length] or 0) * (BASE + 0.0) + (digits[length - 1] or 0)) * BASE + (digits[length - 2] or 0)) / (a[length] + 1))
		end
		local x, y = leading(a), leading(b)
		while y + r > 1 and y + s > 1 do
			local times = floor((x + p - 1) / (y + r + 1))
			if times ~= floor((x + q + 1) / (y + s - 1)) or times ~= floor((x + p + 1) / (y + r - 1)) or times ~= floor((x + q - 1) / (y + s + 1)) then break end
			p, q, r, s, x, y = r, s, p - times * r, q - times * s, y, x - times * y
		end
		if q == 0 then
			a, b = b, select(2, py.whole_division(a, b))
		else
			local one, other, carry, other_carry = {}, {}, 0, 0
			for at = 1, length do
				carry, other_carry = carry + p * a[at] + q * (b[at] or 0), other_carry + r * a[at] + s * (b[at] or 0)
				one[at], other[at], carry, other_carry = carry % BASE, other_carry % BASE, floor(carry / BASE), floor(other_carry / BASE)
			end
			a, b = tidy(one, 1), tidy(other, 1)
		end
	end
	if b ~= 0 and type(a) == "table" then a, b = b, select(2, py.whole_division(a, b)) end
	while b ~= 0 do a, b = b, a % b end
	return a
end
function py.whole_power(base, power)
	if power == 0 then return 1 end
	local root = py.whole_power(base, floor(power / 2))
	return py.whole_product(py.whole_product(root, root), power % 2 == 1 and base or 1)
end
function py.two_to_the(power)
	local digits = py.filled(floor(power / 24), 0)
	digits[#digits + 1] = floor(2 ^ (power % 24))
	return tidy(digits, 1)
end
function py.whole_and(a, b)
	if py.whole_order(a, 0) < 0 then return py.whole_sum(b, py.whole_and(b, py.whole_sum(-1, a, -1)), -1) end
	if py.whole_order(b, 0) < 0 then return py.whole_and(b, a) end
	a, b = big(a), big(b)
	local shared = {}
	for at = 1, min(#a, #b) do shared[at] = floor((a[at] + b[at] - py.xor32(a[at], b[at])) / 2) end
	return tidy(shared, 1)
end
function py.bit_length(whole)
	local digits = big(py.fraction(whole))
	local length, highest = 24 * max(0, #digits - 1), digits[#digits] or 0
	while highest >= 1 do length, highest = length + 1, highest / 2 end
	return length
end

function py.whole_text(whole)
	if type(whole) == "number" then return ("%.0f"):format(whole + 0) end
	local quotient, rest = divided_by_digit(whole, 10000000)
	return py.whole_text(tidy(quotient, whole.sign)) .. ("%07.0f"):format(rest)
end
function py.whole_of_text(text)
	local sign, figures = text:match("^(-?)(%d+)$")
	local whole = 0
	for part in figures:gmatch("%d%d?%d?%d?%d?%d?%d?") do
		whole = py.whole_sum(py.whole_product(whole, floor(10 ^ #part + 0.5)), tonumber(part), sign == "" and 1 or -1)
	end
	return whole
end
end

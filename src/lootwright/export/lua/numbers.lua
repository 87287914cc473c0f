-- Python's numbers. A Lua number is an int if it is whole and safe, and else a float. A Fraction has two wholes.

do
local sum, product, division, order = py.whole_sum, py.whole_product, py.whole_division, py.whole_order

local function top(value)
	if getmetatable(value) == Fraction then return value[1] end
	return value == true and 1 or value or 0
end
local function bottom(value) return getmetatable(value) == Fraction and value[2] or 1 end
local function is_negative(whole) return (type(whole) == "number" and whole or whole.sign) < 0 end
local function size_of(whole) return is_negative(whole) and sum(0, whole, -1) or whole end
local function ratio(above, below)
	if below == 1 then return above end
	local shared = py.whole_gcd(size_of(above), size_of(below))
	if is_negative(below) then shared = sum(0, shared, -1) end
	if shared ~= 1 then above, below = division(above, shared), (division(below, shared)) end
	return below == 1 and above or setmetatable({ above, below }, Fraction)
end
local function power_of_ten(power) return power < 0 and ratio(1, py.whole_power(10, -power)) or py.whole_power(10, power) end
py.numerator, py.denominator, py.power_of_ten = top, bottom, power_of_ten

function py.is_whole(value)
	if type(value) == "number" then return value % 1 == 0 and -SAFE <= value and value <= SAFE end
	return getmetatable(value) == Big
end
function py.is_number(value)
	return type(value) == "number" or type(value) == "boolean" or getmetatable(value) == Big or getmetatable(value) == Fraction
end
function py.fraction(value, divisor)
	if divisor then
		value, divisor = py.fraction(value), py.fraction(divisor)
		return ratio(product(top(value), bottom(divisor)), product(bottom(value), top(divisor)))
	elseif type(value) == "string" then
		local whole, decimals, power, below = value:match("^(-?%d+)%.?(%d*)e?([-+]?%d*)/?(%d*)$")
		local number = ratio(py.whole_of_text(whole .. decimals), below == "" and 1 or py.whole_of_text(below))
		return py.multiply(number, power_of_ten((tonumber(power) or 0) - #decimals))
	elseif py.type(value) ~= "float" then
		return type(value) == "boolean" and top(value) or value
	end
	local doublings = 0
	while value % 1 ~= 0 do value, doublings = 2 * value, doublings + 1 end
	return ratio(py.whole_of_float(value), py.two_to_the(doublings))
end
function py.float(value)
	if type(value) == "number" then return value + 0.0 end
	local above, below, sign = size_of(top(value)), bottom(value), is_negative(top(value)) and -1 or 1
	if type(above) == "number" and type(below) == "number" then return sign * above / below end
	local function shifted(by) return product(above, py.two_to_the(max(0, -by))), product(below, py.two_to_the(max(0, by))) end
	local power = py.bit_length(above) - py.bit_length(below)
	if order(shifted(power)) < 0 then power = power - 1 end
	if power > 1023 then return sign * math.huge end
	local last = max(power - 52, -1074)
	above, below = shifted(last)
	local digits, rest = division(above, below)
	local side = order(product(rest, 2), below)
	if side > 0 or (side == 0 and digits % 2 == 1) then digits = digits + 1 end
	local half = floor(last / 2) -- in two steps, since a very small power of 2 may come out as 0
	return sign * digits * 2 ^ half * 2 ^ (last - half)
end
function py.int(value) return type(value) == "number" and value or type(value) == "boolean" and top(value) or py.float(value) end
function py.whole(value)
	if type(value) == "number" then return py.whole_of_float(value < 0 and math.ceil(value) or floor(value)) end
	value = py.fraction(value)
	return product(division(size_of(top(value)), bottom(value)), is_negative(top(value)) and -1 or 1)
end

local function combined(a, b, sign)
	if type(a) == "number" and type(b) == "number" then return sum(a, b, sign) end
	return ratio(sum(product(top(a), bottom(b)), product(top(b), bottom(a)), sign), product(bottom(a), bottom(b)))
end
function py.add(a, b) return combined(a, b, 1) end
function py.subtract(a, b) return combined(a, b, -1) end
function py.multiply(a, b)
	if type(a) == "number" and type(b) == "number" then return product(a, b) end
	return ratio(product(top(a), top(b)), product(bottom(a), bottom(b)))
end
function py.floor_divide(a, b) return (division(product(top(a), bottom(b)), product(bottom(a), top(b)))) end
function py.modulo(a, b) return py.subtract(a, py.multiply(b, py.floor_divide(a, b))) end
function py.power(base, power)
	local above, below = py.whole_power(top(base), top(power)), py.whole_power(bottom(base), top(power))
	return below == 1 and above or setmetatable({ above, below }, Fraction)
end
function py.abs(value) return py.compare(value, 0) < 0 and py.subtract(0, value) or value end
function py.shift_left(a, b) return product(top(a), py.two_to_the(top(b))) end
function py.shift_right(a, b) return py.floor_divide(a, py.two_to_the(top(b))) end
function py.and_(a, b)
	if type(a) == "number" and type(b) == "number" and min(a, b) >= 0 and max(a, b) < 4294967296 then
		return floor((a + b - py.xor32(a, b)) / 2)
	end
	return py.whole_and(top(a), top(b))
end
function py.or_(a, b) return sum(top(a), sum(top(b), py.and_(a, b), -1), 1) end
function py.xor(a, b) return sum(py.or_(a, b), py.and_(a, b), -1) end

function py.compare(a, b)
	if type(a) == "number" and type(b) == "number" then return a < b and -1 or a > b and 1 or 0 end
	if a == b then return 0 end
	-- Each result is held to the limit of digits, so this is common.
	if getmetatable(b) == Big and type(top(a)) == "number" and -SAFE <= top(a) and top(a) <= SAFE then return -b.sign end
	if getmetatable(a) == Big and getmetatable(b) ~= Big then return -py.compare(b, a) end
	if type(a) == "string" or py.is_list(a) then -- by bytes, since Lua's own order of text follows the locale
		for at = 1, min(#a, #b) do
			local found = type(a) == "string" and a:byte(at) - b:byte(at) or py.compare(a[at], b[at])
			if found ~= 0 then return found end
		end
		return #a - #b
	end
	if py.type(a) == "float" or py.type(b) == "float" then
		local rough = py.compare(py.float(a), py.float(b))
		if rough ~= 0 or py.float(a) % 1 ~= py.float(a) % 1 then return rough end
		a, b = py.fraction(a), py.fraction(b)
	end
	return order(product(top(a), bottom(b)), product(top(b), bottom(a)))
end
end

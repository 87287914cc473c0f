-- Regular expressions, by backtracking: classes, groups, alternatives, (?!...) and counts. Only ? may follow a group.

do
local function read_class(source, at)
	local ranges = { is_barred = source[at] == "^" }
	at = at + (ranges.is_barred and 1 or 0)
	while source[at] ~= "]" do
		local step = source[at] == "\\" and 1 or 0
		local low = py.code_of(source[at + step])
		if step == 1 and (source[at + 1] == "s" or source[at + 1] == "S") then
			ranges[#ranges + 1], at = { 0, 0x10ffff }, at + 2 -- they stand only together, for any letter
		elseif source[at + step + 1] == "-" and source[at + step + 2] ~= "]" then
			ranges[#ranges + 1], at = { low, py.code_of(source[at + step + 2]) }, at + step + 3
		else
			ranges[#ranges + 1], at = { low, low }, at + step + 1
		end
	end
	return { ranges = ranges }, at + 1
end
local function read_choices(source, at)
	local choices = { {} }
	while source[at] and source[at] ~= ")" do
		local sign, step = source[at], nil
		if sign == "|" then
			choices[#choices + 1], at = {}, at + 1
		elseif sign == "(" then
			step = { is_barred = source[at + 1] == "?" and source[at + 2] == "!" }
			step.choices, at = read_choices(source, at + (source[at + 1] == "?" and 3 or 1))
		elseif sign == "[" then
			step, at = read_class(source, at + 1)
		else
			at = at + (sign == "\\" and 2 or 1)
			step = { ranges = { py.filled(2, py.code_of(source[at - 1])) } }
		end
		if step then
			local count = concat(source, "", at, min(#source, at + 12)):match("^%b{}") or source[at]
			local ends = ({ ["?"] = "{0,1}", ["*"] = "{0,1e9}", ["+"] = "{1,1e9}" })[count or ""] or count or ""
			local fewest, most = ends:match("^{(%w+),?(%w*)}$")
			step.fewest, step.most = tonumber(fewest or "1"), tonumber(most or "") or tonumber(fewest or "1")
			at = at + (fewest and #count or 0)
			py.push(choices[#choices], step)
		end
	end
	return choices, at + 1
end

local function is_among(ranges, code)
	for _, range in ipairs(ranges) do
		if range[1] <= code and code <= range[2] then return not ranges.is_barred end
	end
	return ranges.is_barred
end
local function anywhere() return true end
local matches = nil
local function any_matches(choices, codes, at, rest)
	for _, steps in ipairs(choices) do
		if matches(steps, 1, codes, at, rest) then return true end
	end
	return false
end
function matches(steps, number, codes, at, rest)
	local step = steps[number]
	if not step then return rest(at) end
	local function onward(from) return matches(steps, number + 1, codes, from, rest) end
	if step.is_barred then return not any_matches(step.choices, codes, at, anywhere) and onward(at) end
	if step.choices then return any_matches(step.choices, codes, at, onward) or (step.fewest == 0 and onward(at)) end
	local count = 0
	while count < step.most and codes[at + count] and is_among(step.ranges, codes[at + count]) do count = count + 1 end
	for taken = count, step.fewest, -1 do
		if onward(at + taken) then return true end
	end
	return false
end

local known = {}
function py.fullmatch(pattern, text)
	known[pattern] = known[pattern] or read_choices(py.letters(pattern), 1)
	local codes = py.mapped(text, py.code_of)
	return any_matches(known[pattern], codes, 1, function(at) return at > #codes end)
end
end

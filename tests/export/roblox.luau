-- Stand-ins for what the example uses of Roblox, as its reference describes them. The test puts the example in the `do` below.
local records, isDown, writes, storage = {}, false, 0, {}
local function stored(value)
	if type(value) == "string" then assert(utf8.len(value) and #value < 4194304) end
	if type(value) ~= "table" then return assert(type(value) == "string" or type(value) == "number") and value end
	local copy = {}
	for key, each in value do copy[assert(type(key) == "string" and key)] = stored(each) end
	return copy
end
local store = {}
function store:GetAsync(key) return records[key] and stored(records[key]), {} end
function store:UpdateAsync(key, transform)
	assert(not isDown and #key <= 50, "502")
	local function run() -- it may not yield
		local thread = coroutine.create(transform)
		local isGood, value = coroutine.resume(thread, records[key] and stored(records[key]))
		assert(isGood and coroutine.status(thread) == "dead", value)
		return value
	end
	writes += 1
	if writes % 3 == 0 then run() end -- as when another server wrote meanwhile
	local value = run()
	if value ~= nil then records[key] = stored(value) end
	return value
end
local services = {
	DataStoreService = { GetDataStore = function() return store end },
	HttpService = { GenerateGUID = function() return "a guid" end },
	PolicyService = { GetPolicyInfoForPlayerAsync = function(_, player) return { ArePaidRandomItemsRestricted = player.UserId == 2 } end },
	ReplicatedStorage = storage,
}
local game, script, warn = { GetService = function(_, name) return services[name] end }, { Parent = { Eggs = "./Eggs" } }, function() end
local remote = {}
local Instance = { new = function() return remote end }
do
	SERVER
end
assert(remote.Parent == storage and remote.Name == "Egg")

local luck = nil
local player = { UserId = 1, GetAttribute = function() return luck end }
local function ask(request, who)
	local answer = remote.OnServerInvoke(who or player, request)
	local rows = {}
	for _, row in answer.odds and answer.odds.rows or {} do table.insert(rows, row.pet .. " " .. row.percent) end
	print(answer.pet or answer.problem or "", table.concat(rows, ", "))
end
ask("odds")
luck = 2.5
for _ = 1, 11 do ask("hatch") end
isDown = true
ask("hatch")
ask("hatch", { UserId = 2, GetAttribute = player.GetAttribute })
print(records.player_1.dealer)

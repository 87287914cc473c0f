-- A Script for ServerScriptService. It hatches eggs, keeps each player's pity in a DataStore, and tells them their true odds.
--
--   lootwright export examples/roblox/egg.yaml -o Eggs.luau
--
-- Make that a ModuleScript named Eggs, beside this script. A client calls the RemoteFunction ReplicatedStorage.Egg with
-- "odds" or "hatch", and must show the odds before it offers to hatch. The player's attribute Luck is the server's to set.
local DataStoreService = game:GetService("DataStoreService")
local HttpService = game:GetService("HttpService")
local PolicyService = game:GetService("PolicyService")
local Dealer = require(script.Parent.Eggs).Dealer

local PRICE = 100
local NOTE = "Odds are rounded, so their total may not be exactly 100%."
local store = DataStoreService:GetDataStore("eggs")
local isBusy = {}

-- A record has the dealer's save and the pets, so that one write both pays for an egg and keeps what it gave.
local function dealerOf(record)
	-- Not the user id, or a player could work out their next eggs.
	return if record then Dealer.restore(record.dealer) else Dealer.new(HttpService:GenerateGUID(false))
end

local function oddsOf(dealer, luck)
	local chances, rows = dealer:chances("egg", { luck = luck }), {}
	assert(chances.method == "exact")
	for pet, chance in pairs(chances.items) do
		local decimals = 4 - math.floor(math.log10(math.min(1, 100 * chance))) -- four past its first figure, as Roblox asks
		table.insert(rows, { pet = pet, chance = chance, percent = string.format("%." .. decimals .. "f%%", 100 * chance) })
	end
	table.sort(rows, function(one, other) return one.chance > other.chance end)
	return { rows = rows, note = NOTE, coins = dealer.variables.coins }
end

local function hatch(player, key, luck)
	if PolicyService:GetPolicyInfoForPlayerAsync(player).ArePaidRandomItemsRestricted then
		return { problem = "Eggs are not available to you." }
	end
	local answer = nil
	-- Roblox runs this again if another server wrote meanwhile, so it reads nothing but the record.
	store:UpdateAsync(key, function(record)
		local dealer = dealerOf(record)
		if dealer.variables.coins < PRICE then
			answer = { problem = "You need more coins." }
			return nil
		end
		local pet, pets = dealer:pick("egg", { luck = luck }), if record then table.clone(record.pets) else {}
		pets[pet] = (pets[pet] or 0) + 1
		answer = { pet = pet, odds = oddsOf(dealer, luck) }
		return { dealer = dealer:save(), pets = pets }, { player.UserId }
	end)
	return answer
end

local function serve(player, request)
	local key, luck = "player_" .. player.UserId, player:GetAttribute("Luck") or 1
	if request == "hatch" then return hatch(player, key, luck) end
	return { odds = oddsOf(dealerOf((store:GetAsync(key))), luck) }
end

local remote = Instance.new("RemoteFunction")
remote.Name = "Egg"
remote.OnServerInvoke = function(player, request)
	if isBusy[player] then return { problem = "One at a time." } end
	isBusy[player] = true
	local isGood, answer = pcall(serve, player, request)
	isBusy[player] = nil
	if isGood then return answer end
	warn(answer)
	return { problem = "The egg could not be reached. Try again." }
end
remote.Parent = game:GetService("ReplicatedStorage")

BEGIN TRANSACTION;
CREATE TABLE lootwright_decks (
	id TEXT NOT NULL, 
	document TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "lootwright_decks" VALUES('70addfc16048','{"inputs": {"level": 1}, "tables": {"pull": {"mode": "first", "entries": [{"table": "five star", "chance": "100% if misses >= 9 else 5%", "tags": ["five star"]}, {"item": "blade", "quantity": "1..level"}]}, "five star": {"mode": "first", "entries": [{"item": "queen", "chance": "100% if misses else 50%"}, {"item": "knight"}]}, "relic": {"refill": "season", "scope": "world", "entries": [{"item": "crown", "chance": "50%", "stock": 100}]}, "raid": {"entries": [{"item": "gold", "weight": 9}, {"table": "relic"}]}, "daily": {"refill": "day", "entries": [{"item": "gem", "stock": 2}]}, "hero": {"slots": {"weapon": "pull"}, "values": {"power": "1d20"}, "text": "a hero with {a(weapon)}"}}}');
CREATE TABLE lootwright_log (
	player TEXT NOT NULL, 
	number BIGINT NOT NULL, 
	request_key TEXT, 
	rolled_at DATETIME, 
	deck TEXT, 
	request TEXT, 
	rolls TEXT, 
	state_before TEXT, 
	PRIMARY KEY (player, number)
);
INSERT INTO "lootwright_log" VALUES('ann',1,'first','2027-01-04 12:43:45.491596','70addfc16048','{"table":"pull","inputs":{"level":99},"count":3}','{"table":"pull","rolls":[[{"item":"blade","quantity":29,"data":{}}],[{"item":"blade","quantity":76,"data":{}}],[{"item":"queen","quantity":1,"data":{},"tags":["five star"]}]]}','{}');
INSERT INTO "lootwright_log" VALUES('ann',2,NULL,'2027-01-04 12:43:45.493584','70addfc16048','{"table":"daily","inputs":{},"count":2}','{"table":"daily","rolls":[[{"item":"gem","quantity":1,"data":{}}],[{"item":"gem","quantity":1,"data":{}}]]}',NULL);
INSERT INTO "lootwright_log" VALUES('ann',3,NULL,'2027-01-04 12:43:45.494850','70addfc16048','{"table":"relic","inputs":{},"count":6}','{"table":"relic","rolls":[[{"item":"crown","quantity":1,"data":{}}],[],[{"item":"crown","quantity":1,"data":{}}],[{"item":"crown","quantity":1,"data":{}}],[],[{"item":"crown","quantity":1,"data":{}}]]}','{"daily":{"hits":{"gem":2}}}');
CREATE TABLE lootwright_players (
	player TEXT NOT NULL, 
	state TEXT, 
	refills BIGINT, 
	logged BIGINT, 
	deck TEXT, 
	PRIMARY KEY (player)
);
INSERT INTO "lootwright_players" VALUES('ann','{"format":2,"tables":{"daily":{"stream":"df0901c390156353c2f683f3af548dc8a24bd2287cfff078000000000000000f","hits":{"gem":2}},"pull":{"stream":"5039b768cea75127645cb5bbae71b6b5dd469926a892ae9d0000000000000013"},"relic":{"stream":"5305d7d466242308c02faa92e43e10480ee450869f3a8e810000000000000013"}}}',0,3,'70addfc16048');
CREATE TABLE lootwright_refills (
	number BIGINT NOT NULL, 
	event TEXT, 
	request_key TEXT, 
	tables TEXT, 
	PRIMARY KEY (number)
);
INSERT INTO "lootwright_refills" VALUES(1,'day',NULL,'["daily"]');
CREATE TABLE lootwright_store (
	version INTEGER NOT NULL, 
	secret TEXT, 
	refills BIGINT, 
	patches BIGINT, 
	deck TEXT, 
	PRIMARY KEY (version)
);
INSERT INTO "lootwright_store" VALUES(1,'0000000000000000000000000000000000000000000000000000000000000000',1,0,NULL);
CREATE TABLE lootwright_world (
	name TEXT NOT NULL, 
	state TEXT, 
	PRIMARY KEY (name)
);
INSERT INTO "lootwright_world" VALUES('relic','{"format":2,"tables":{"relic":{"hits":{"crown":4}}}}');
CREATE UNIQUE INDEX lootwright_log_keys ON lootwright_log (player, request_key) WHERE request_key IS NOT NULL;
COMMIT;

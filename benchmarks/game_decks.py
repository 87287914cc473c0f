"""Seeded decks at real sizes, which nest and mix what games do, and the commands that a designer runs on one."""

import copy
import json
import random
from pathlib import Path

RARITIES = {"common": 60, "uncommon": 25, "rare": 10, "epic": 4, "legendary": 1}


class Game:
    """`features` has, for each top table, an item that players want and how many rolls make a week."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.inputs, self.tables, self.features, self.variables = {"level": 10}, {}, {}, {}
        kinds = [self.chest, self.kept_shop, self.rotation, self.banner, self.box, self.level_up, self.affixes]
        kinds += [self.encounter, self.world_boss, self.card_reward, self.economy, self.raid]
        for make in self.random.sample(kinds, self.random.randint(2, 5)):
            name = make.__name__.replace("_", " ")
            self.features[name] = make(name)
        for name in self.random.sample(["quest", "day", "event"], self.random.randint(0, 2)):
            self.features[name] = self.mix(name)

    def goods(self, name, low, high, **keys):
        """Weights are equal, go by rarity, or were tuned one by one."""
        style = self.random.choice(["equal", "rarity", "rarity", "tuned"])
        rarities = list(RARITIES)[: self.random.randint(2, 4)]
        entries = []
        for at in range(self.random.randint(low, high)):
            rarity = self.random.choice(rarities)
            weight = {"equal": 1, "rarity": RARITIES[rarity], "tuned": 5 * self.random.randint(1, 20)}[style]
            data = {"price": 5 * self.random.randint(1, 40)}
            entries.append({"item": f"{name} {at}", "weight": weight, "tags": [rarity], "data": data, **keys})
        return entries

    def add(self, name, entries, **keys):
        self.tables[name] = {"entries": entries, **keys}
        return name

    def maybe(self, chance=0.5):
        return self.random.random() < chance

    def chest(self, name):
        entries = [{"nothing": True, "weight": 30}] * self.maybe()
        for tier, weight in list(RARITIES.items())[: self.random.randint(3, 5)]:
            table = self.add(f"{tier} loot", self.goods(f"{tier} thing", 5, 40))
            entries.append({"table": table, "weight": weight if weight > 5 else f"{weight} + level / 10"})
        entries.append({"item": "gold", "chance": "100%", "quantity": self.random.choice(["2d6 * level", "10..50"])})
        relic = self.random.choice(["1/128", "prd(5%)", "1% + 0.5% * misses", "100% if misses >= 49 else 2%"])
        entries.append({"item": "relic", "chance": relic, **({"stock": 1} if self.maybe(0.3) else {})})
        self.add(name, entries, picks=self.random.choice([1, 3, "1d3", "2..5"]), distinct=self.maybe(0.3))
        return "relic", 50

    def kept_shop(self, name):
        shelves = [
            self.add(shelf, self.goods(shelf, 8, 30), picks=self.random.randint(2, 5), distinct=True)
            for shelf in ["food", "tools", "arms"][: self.random.randint(1, 3)]
        ]
        self.add(name, [{"table": shelf, "chance": "100%"} for shelf in shelves], once=True, refill="day")
        return "food 0", 7

    def rotation(self, name):
        picks, cooldown = self.random.randint(1, 4), self.random.randint(1, 3)
        self.add(name, self.goods("offer", 4 * picks + 4, 30), picks=picks, distinct=True, cooldown=cooldown)
        return "offer 0", 7

    def banner(self, name):
        hard = self.random.choice([50, 60, 80, 90, 100])
        pity = self.random.choice(
            [f"0.6% + 6% * max(0, misses - {hard - 18})", f"100% if misses >= {hard - 1} else 1%"]
        )
        has_shards = self.maybe(0.6)

        def heroes(rank, count, copies):
            if not copies:
                return self.add(f"{rank} heroes", [{"item": f"{rank} {at}"} for at in range(count)])
            for at in range(count):
                owned = [{"item": f"{rank} {at}", "stock": copies}, {"item": f"{rank} shard", "quantity": 20}]
                self.add(f"{rank} {at} or shards", owned, mode="first")
            return self.add(f"{rank} heroes", [{"table": f"{rank} {at} or shards"} for at in range(count)])

        featured = heroes("featured", 1, has_shards * self.random.choice([1, 7]))
        standard = heroes("standard", self.random.randint(3, 8), has_shards * self.maybe())
        fours = heroes("companion", self.random.randint(6, 25), has_shards * self.maybe(0.3))
        coin = {"table": featured, "chance": self.random.choice(["100% if misses else 50%", "50%"])}
        self.add("five star", [coin, {"table": standard}], mode="first")
        rarities = [
            {"table": "five star", "chance": pity, "tags": ["five star"]},
            {"table": fours, "chance": "100% if misses >= 9 else 5.1%", "tags": ["four star"]},
            {"table": self.add("fodder", self.goods("blade", 1, 13)), "tags": ["three star"]},
        ]
        spark = {"table": featured, "id": "spark", "chance": f"misses >= {self.random.choice([119, 199, 299])}"}
        self.add("rarity", rarities, mode="first")
        self.add(name, [{"table": "rarity"}, *[spark] * self.maybe()])
        if self.maybe(0.7):
            self.add("ten pull", [{"table": name, "quantity": 10}])
            self.features["ten pull"] = "featured 0", 8
        return "featured 0", 80

    def box(self, name):
        stocks = [1, 1, 2, 3, 5, 5, 10, 10, 15, 20, 25, 30, 40, 50][: self.random.randint(5, 14)]
        entries = [{"item": f"prize {at}", "weight": "left", "stock": stock} for at, stock in enumerate(stocks)]
        self.add(name, entries, refill=self.random.choice(["empty", "reset"]))
        return "prize 0", 10

    def level_up(self, name):
        self.inputs |= {"luck": 1, "owned": [], "maxed": [], "slots": 6}
        entries = self.goods("skill", 8, 30)
        for entry in entries:
            item = repr(entry["item"])
            entry["when"] = f"{item} not in maxed" + f" and ({item} in owned or slots > 0)" * self.maybe(0.7)
        for at in range(self.random.randint(1, 4)):
            when = f"'skill {at}' in maxed and 'skill {at + 4}' in owned"
            entries.append({"item": f"evolution {at}", "weight": "50 * luck", "when": when})
        self.add(name, entries, let={"r": "d100"}, picks="3 + (r <= 100 * (1 - 1 / luck))", distinct=True)
        return "skill 0", 20

    def affixes(self, name):
        for side in ("prefix", "suffix"):
            groups = [f"{side} group {at}" for at in range(self.random.randint(4, 12))]
            entries = [
                {"item": f"{group} tier {tier}", "weight": weight, "tags": [group], "when": f"level >= {4 * tier}"}
                | {"values": {"power": f"{1 + 5 * tier}..{5 + 5 * tier}"}}
                for group in groups
                for weight in [self.random.choice([250, 500, 1000])]
                for tier in range(self.random.randint(2, 6))
            ]
            self.add(f"{side}es", entries, picks=self.random.choice([1, "1d2", "1d3"]), distinct=groups)
        slots = {"base": self.add("bases", self.goods("base", 6, 30)), "prefix": "prefixes", "suffix": "suffixes"}
        self.tables["rare item"] = {"slots": slots, "values": {"power": "prefix.power + suffix.power"}}
        self.add(name, [{"table": "bases", "weight": 8}, {"table": "rare item", "weight": 2}], picks="1d2")
        return "prefix group 0 tier 0", 30

    def encounter(self, name):
        entries = self.goods("monster", 10, 40)
        for entry in entries:
            entry |= {"cost": self.random.randint(1, 9), "unique": self.maybe(0.15)}
        self.add(name, entries, picks=self.random.choice(["level + 5", "2 * level", "level + 2d6"]))
        return "monster 0", 10

    def world_boss(self, name):
        entries = self.goods("trophy", 5, 25)
        for at in range(self.random.randint(1, 6)):
            entries.append({"item": f"artefact {at}", "weight": 1, "stock": self.random.choice([1, 1, 5, 100, 1000])})
        self.add(name, entries, picks=self.random.randint(1, 3), scope="world")
        return "artefact 0", 20

    def card_reward(self, name):
        self.variables["offset"] = -5
        ranks = [
            {"table": "rare cards", "when": "roll <= 3 + offset", "set": {"offset": -5}},
            {"table": "uncommon cards", "when": "3 + offset < roll <= 40 + offset"},
            {"table": "common cards", "when": "roll > 40 + offset", "set": {"offset": "min(offset + 1, 40)"}},
        ]
        for rank in ranks:
            self.add(rank["table"], self.goods(rank["table"][:-1], 10, 30))
        self.add("card", ranks, let={"roll": "d100"})
        self.add(name, [{"table": "card", "quantity": self.random.choice([1, 3])}], distinct=self.maybe(0.3))
        return "rare card 0", 15

    def economy(self, name):
        """A day's gems buy wishes, with pity in a variable or in `misses`. A second idol is dust."""
        self.variables |= {"gems": 0, "wishes": 0, "idols": 0, "dust": 0}
        cost, hard, counter = self.random.choice([100, 160, 300]), self.random.choice([50, 80, 90]), "misses"
        idol = {"item": "idol", "set": {"dust": "dust + 40 * (idols > 0)", "idols": "idols + 1"}}
        won = {"table": self.add("idols", [idol, *self.goods("lesser idol", 1, 5)])}
        spent = {"gems": f"gems - {cost}", "wishes": "wishes + 1"}
        rarity = {"mode": "first"}
        if self.maybe():
            self.variables["pity"], counter, won["set"] = 0, "pity", {"pity": 0}
            (spent if self.maybe() else rarity.setdefault("set", {}))["pity"] = "pity + 1"
        won["chance"] = f"100% if {counter} >= {hard} else 1%"
        self.add("wish rarity", [won, {"table": self.add("charms", self.goods("charm", 3, 20))}], **rarity)
        spark = {"table": "idols", "chance": f"mod(wishes, {self.random.choice([100, 200])}) == 0"}
        self.add("wish", [{"table": "wish rarity"}, *[spark] * self.maybe()], set=spent)
        income = self.random.choice(["60", "150", "450", "450", "100 + 10 * 1d6"])
        self.add(name, [{"table": "wish", "quantity": f"gems // {cost}"}], set={"gems": f"gems + {income}"})
        return "idol", 30

    def raid(self, name):
        """Bad luck on any boss raises the chance on all."""
        self.variables |= {"dry": 0, "badges": 0}
        mount = {"item": "mount", "chance": self.random.choice(["1% * dry", "1% + 0.1% * dry"]), "set": {"dry": 0}}
        badge = {"item": "badge", "chance": "50%", "quantity": "1d3", "set": {"badges": "badges + quantity"}}
        bosses = [
            self.add(f"boss {at}", [*self.goods(f"spoil {at}", 5, 15), mount, badge], set={"dry": "dry + 1"})
            for at in range(self.random.randint(2, 8))
        ]
        self.add(name, [{"table": boss, "chance": "100%"} for boss in bosses])
        return "mount", 10

    def mix(self, name):
        """Other features as rewards: each by its own chance, or one by weight."""
        chosen = self.random.sample(list(self.features), 2)
        if self.maybe(0.7):
            chances = ["100%", "100%", "50%", "10%"]
            entries = [{"table": it, "chance": self.random.choice(chances)} for it in chosen]
            entries[0]["quantity"] = self.random.choice([1, 2, 3, "1d3"])
            entries.append({"item": "gold", "chance": "100%", "quantity": 100})
        else:
            entries = [{"table": it, "weight": self.random.randint(1, 5)} for it in chosen] + [{"item": "gold"}]
        self.add(name, entries)
        return self.features[chosen[0]][0], 7

    def patched(self):
        """Its tables after a change of one weight."""
        tables = copy.deepcopy(self.tables)
        entries = [it for table in tables.values() for it in table.get("entries", ()) if type(it.get("weight")) is int]
        self.random.choice(entries)["weight"] += 3
        return tables

    def commands(self, folder: Path):
        """Writes its files, and gives the arguments of each command. `audit` reads the rolls of `roll`."""
        deck, patch, log = (str(folder / name) for name in ("deck.json", "patch.json", "log.csv"))
        for path, tables in ((deck, self.tables), (patch, self.patched())):
            Path(path).write_text(
                json.dumps({"inputs": self.inputs, "variables": self.variables, "tables": tables}, indent=1)
            )
        table = self.random.choice(list(self.features))
        item, week = self.features[table]
        return {
            "one roll, and the long run": ["odds", deck, table],
            "many rolls": ["odds", deck, table, "--rolls", str(week)],
            "wait": ["odds", deck, table, "--until", item, "--copies", str(self.random.choice([1, 1, 2, 7]))],
            "rates page": ["odds", deck, "--html"],
            "diff": ["diff", deck, patch],
            "check": ["check", deck],
            "sources": ["sources", deck, item],
            "tune": ["tune", deck, table, "--item", item, "--rolls", str(week), "--chance", "30%"],
            "roll": ["roll", deck, table, "-n", "2000", "--seed", "1", "--csv"],
            "audit": ["audit", deck, log, table],
        }

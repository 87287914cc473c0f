"""The rules of the crypt. Nothing here reads a key or draws."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

import lootwright as lw
from lootwright.dungeon import Cell

DECK = lw.load(Path(__file__).with_name("crypt.yaml"))
CRYPT = {"size": (72, 18), "rooms": 21, "floors": 3, "locks": 3, "loops": 2}
SIGHT = 8


@dataclass
class Thing:
    """A monster, a trap, a key or a piece of loot. `data` is what the deck says about it."""

    kind: str
    name: str
    cell: Cell
    data: dict
    quantity: int = 1


@dataclass
class Hero:
    cell: Cell
    health: int = 30
    full_health: int = 30
    weapon: dict = field(default_factory=lambda: {"name": "dagger", "damage": "1d4", "rank": 0})
    armour: int = 0
    gold: int = 0
    visions: int = 0  # turns of hallucination left
    keys: list = field(default_factory=list)
    potions: list = field(default_factory=list)


class Game:
    def __init__(self, dungeon, dealer, hero, things):
        self.dungeon, self.dealer, self.hero, self.things = dungeon, dealer, hero, things
        # Apart from each other and from the dealer: drawing a frame changes neither a blow nor a drop.
        self.combat, self.effects = lw.Stream(dungeon.seed, "combat"), lw.Stream(dungeon.seed, "effects")
        self.shut = {cell for hallway in dungeon.hallways for cell in (hallway.cells[0], hallway.cells[-1])}
        self.locks = {lock.cell: lock.key for lock in dungeon.locks}
        self.stairs = {each.top: each.bottom for each in dungeon.stairs}
        self.stairs |= {bottom: top for top, bottom in self.stairs.items()}
        self.seen, self.messages = set(), []

    @classmethod
    def new(cls, seed=None):
        dealer = DECK.dealer(seed=seed)  # it stocks the rooms too, so no monster drops gear that lies in one
        dungeon = lw.dig(dealer.seed, deck=dealer, pools={"treasure": 0.5}, **CRYPT)
        things = [Thing("key", key.name, key.cell, {"glyph": "k"}) for key in dungeon.keys]
        for room in dungeon.rooms:
            for each in room.contents:
                things.append(Thing(each.pool, each.drop.name, each.cell, dict(each.drop.data), each.drop.quantity))
        game = cls(dungeon, dealer, Hero(dungeon.start), things)
        game.messages.append(f"A {game.find('boss')[0].name} waits on the lowest floor. Slay it.")
        game.look()
        return game

    def save(self):
        """All that changes, as plain JSON."""
        return {
            "dungeon": self.dungeon.to_json(),
            "dealer": self.dealer.save(),
            "streams": [self.combat.state, self.effects.state],
            "hero": asdict(self.hero),
            "things": [asdict(thing) for thing in self.things],
            "shut": sorted(self.shut),
            "seen": sorted(self.seen),
        }

    @classmethod
    def load(cls, saved):
        def placed(fields):
            return fields | {"cell": Cell(*fields["cell"])}

        hero, things = Hero(**placed(saved["hero"])), [Thing(**placed(each)) for each in saved["things"]]
        game = cls(lw.Dungeon.from_json(saved["dungeon"]), DECK.dealer(saved=saved["dealer"]), hero, things)
        game.combat.state, game.effects.state = saved["streams"]
        game.shut, game.seen = ({Cell(*cell) for cell in saved[name]} for name in ("shut", "seen"))
        game.look()
        return game

    @property
    def outcome(self):
        return "lost" if self.hero.health <= 0 else None if self.find("boss") else "won"

    def find(self, *kinds, at=None):
        return [thing for thing in self.things if thing.kind in kinds and at in (None, thing.cell)]

    def move(self, dx, dy):
        """Walk, or attack or open what is in the way."""
        cell = Cell(self.hero.cell.floor, self.hero.cell.x + dx, self.hero.cell.y + dy)
        if self.dungeon[cell] != " ":
            self.enter(cell)

    def climb(self):
        if self.hero.cell in self.stairs:
            self.enter(self.stairs[self.hero.cell])
        else:
            self.messages.append("There are no stairs here.")

    def drink(self, name):
        potion = next((each for each in self.hero.potions if each["name"] == name), None)
        if potion is None:
            self.messages.append(f"You have no {name}.")
            return
        self.hero.potions.remove(potion)
        self.hero.health = min(self.hero.full_health, self.hero.health + self.roll(potion["heals"]))
        self.hero.visions += potion.get("visions", 0)
        self.messages.append("You feel better, but the walls breathe." if self.hero.visions else "You feel better.")
        self.end_turn()

    def end_turn(self):
        self.hero.visions = max(0, self.hero.visions - 1)
        self.look()
        for monster in self.find("enemy", "boss"):
            if monster.cell in self.visible and not self.outcome:  # sight is symmetric, so it sees the hero too
                self.chase(monster)

    def look(self):
        view = self.dungeon.field_of_view(self.hero.cell, SIGHT, closed=self.shut)
        self.visible = {Cell(self.hero.cell.floor, int(x), int(y)) for y, x in zip(*view.nonzero(), strict=True)}
        self.seen |= self.visible

    def roll(self, dice):
        return lw.Dice(dice, seed=self.combat).roll()

    def enter(self, cell):
        key = self.locks.get(cell) if cell in self.shut else None
        if key and key not in self.hero.keys:
            self.messages.append(f"This door needs the {key} key.")
            return
        if monsters := self.find("enemy", "boss", at=cell):
            self.attack(monsters[0])
        else:
            if key:
                self.hero.keys.remove(key)
                self.messages.append(f"The {key} key turns.")
            self.shut.discard(cell)
            self.hero.cell = cell
            for thing in self.find("key", "treasure", "trap", at=cell):
                self.take(thing)
        self.end_turn()

    def take(self, thing):
        self.things.remove(thing)
        hero, data = self.hero, thing.data | {"name": thing.name}
        if thing.kind == "trap":
            self.hurt(thing)
        elif thing.kind == "key":
            hero.keys.append(thing.name)
            self.messages.append(f"You find the {thing.name} key.")
        elif thing.name == "gold":
            hero.gold += thing.quantity
            self.messages.append(f"You find {thing.quantity} gold.")
        else:
            self.messages.append(f"You find a {thing.name}.")
            hero.armour = max(hero.armour, data.get("armour", 0))
            if data.get("rank", 0) > hero.weapon["rank"]:
                hero.weapon = data
            if "heals" in data:
                hero.potions.append(data)

    def attack(self, monster):
        damage = self.roll(self.hero.weapon["damage"])
        monster.data["health"] -= damage
        if monster.data["health"] > 0:
            self.messages.append(f"You hit the {monster.name} for {damage}.")
            return
        self.messages.append(f"You slay the {monster.name}.")
        self.things.remove(monster)
        self.hero.full_health += 1
        self.hero.health += 1
        for drop in self.dealer.roll("remains", floor=monster.cell.floor):
            self.things.append(Thing("treasure", drop.name, monster.cell, drop.data, drop.quantity))

    def chase(self, monster):
        step = self.dungeon.path(monster.cell, self.hero.cell)[1]
        if step == self.hero.cell:
            self.hurt(monster)
        elif step not in self.shut and not self.find("enemy", "boss", at=step):
            monster.cell = step

    def hurt(self, source):
        damage = max(0, self.roll(source.data["damage"]) - self.hero.armour)
        self.hero.health = max(0, self.hero.health - damage)
        self.messages.append(f"The {source.name} hits you for {damage}." if damage else f"The {source.name} misses.")

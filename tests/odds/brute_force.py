"""Lists every way that a roll can go, in fractions, straight from docs/rules.md. It uses nothing of lootwright's.

A deck is a dict in the shape of a deck file. Its formulas are those in FORMULAS, each with its own Python.
"""

import json
import re
from fractions import Fraction as F
from itertools import product
from math import prod
from typing import NamedTuple


def even(*values):
    return [(value, F(1, len(values))) for value in values]


FORMULAS = {
    "0..1": lambda s: even(0, 1),
    "0..2": lambda s: even(0, 1, 2),
    "1d2": lambda s: even(1, 2),
    "1..3": lambda s: even(1, 2, 3),
    "binomial(2, 1/3)": lambda s: [(0, F(4, 9)), (1, F(4, 9)), (2, F(1, 9))],
    "uniform(0.5, 2.5)": lambda s: [(0, F(1, 4)), (1, F(1, 2)), (2, F(1, 4))],  # only ever rounded down
    "level": lambda s: s["level"],
    "level + 1": lambda s: s["level"] + 1,
    "level - 1": lambda s: s["level"] - 1,
    "level / 4": lambda s: F(s["level"], 4),
    "level < 3": lambda s: s["level"] < 3,
    "level > 1": lambda s: s["level"] > 1,
    "roll": lambda s: s["roll"],
    "roll == 1": lambda s: s["roll"] == 1,
    "roll - 1": lambda s: s["roll"] - 1,
    "left": lambda s: s["left"],
    "left / 3": lambda s: F(s["left"], 3),
    "misses + 1": lambda s: s["misses"] + 1,
    "misses >= 1": lambda s: s["misses"] >= 1,
    "(misses + 1) / 3": lambda s: F(s["misses"] + 1, 3),
    "1 if misses >= 2 else 1/4": lambda s: 1 if s["misses"] >= 2 else F(1, 4),
    "1d2r1": lambda s: [(1, F(1, 4)), (2, F(3, 4))],
    "2dF + 1": lambda s: [(-1, F(1, 9)), (0, F(2, 9)), (1, F(3, 9)), (2, F(2, 9)), (3, F(1, 9))],
    "2d3cs>=3": lambda s: [(0, F(4, 9)), (1, F(4, 9)), (2, F(1, 9))],
}
VARIED = {  # these read the variables, and name each in brackets
    "(u) + 1": lambda s: s["u"] + 1,
    "(v) + 1": lambda s: s["v"] + 1,
    "(u) - 1": lambda s: s["u"] - 1,
    "(u) + 1d2 - 1": lambda s: even(s["u"], s["u"] + 1),
    "(u) + quantity": lambda s: s["u"] + s["quantity"],
    "(u) + level": lambda s: s["u"] + s["level"],
    "(v) + ((u) > 1)": lambda s: s["v"] + (s["u"] > 1),
    "(v) + 2 * misses": lambda s: s["v"] + 2 * s["misses"],
    "min((v) + 1, 2)": lambda s: min(s["v"] + 1, 2),
    "min((u) + 1d2 - 1, 3)": lambda s: even(min(s["u"], 3), min(s["u"] + 1, 3)),
    "1/2 if (v) >= 1 else 1/3": lambda s: F(1, 2 if s["v"] >= 1 else 3),
    "mod((u) + 1, 3)": lambda s: (s["u"] + 1) % 3,
    "(u) / 2": lambda s: F(s["u"], 2),
    "1 - (v)": lambda s: 1 - s["v"],
    "(u) >= 2": lambda s: s["u"] >= 2,
    "(u) < 2": lambda s: s["u"] < 2,
    "(v) == 1": lambda s: s["v"] == 1,
    "(u) > (v)": lambda s: s["u"] > s["v"],
    "mod((u), 2) == 0": lambda s: s["u"] % 2 == 0,
    "mod((v), 3)": lambda s: s["v"] % 3,
    "clamp((u), 0, 2)": lambda s: min(max(s["u"], 0), 2),
    "1 + ((v) > 0)": lambda s: 1 + (s["v"] > 0),
    "roll * ((v) > 0)": lambda s: s["roll"] * (s["v"] > 0),
    "((u) + 1) / 3": lambda s: F(s["u"] + 1, 3),
}
FORMULAS |= VARIED
READS = {}  # for each formula that reads a part: its slot and the key
for _slot in ("head", "hand", "foot", "t1", "t2", "t3"):
    for _text, _key, _value in [
        ("{}.price", "price", lambda price: price),
        ("2 * {}.price + 1d2", "price", lambda price: even(2 * price + 1, 2 * price + 2)),
        ("{}.quantity + 1", "quantity", lambda quantity: quantity + 1),
        ("1 + 2 * ({}.name in ['a', 'b', 'c'])", "name", lambda name: 1 + 2 * (name in ("a", "b", "c"))),
        ("3 if 'x' in {}.tags else 1", "tags", lambda tags: 3 if "x" in tags else 1),
    ]:
        READS[_text.format(_slot)] = _slot, _key
        FORMULAS[_text.format(_slot)] = lambda s, read=(_slot, _key), of=_value: of(s[read])
BLANKS = {"name": "", "tags": frozenset(), "quantity": 0, "price": 0}


class TooLarge(Exception):
    pass


class Clash(Exception):
    """A card that cannot be filled was rolled."""


class Drop(NamedTuple):
    name: str
    quantity: int
    tags: frozenset
    limits: tuple
    price: object
    route: tuple
    parts: tuple | None = None  # pairs of a slot and its drops
    prices_its_parts: bool = False


class World(NamedTuple):
    hits: dict
    misses: dict
    kept: dict
    waits: dict
    variables: dict
    seen: frozenset = frozenset()  # pairs of a table's roll, and an item or tag that has dropped in it
    parts: tuple = ()  # (slot, name, tags, the cards around it)
    bans: tuple = ()  # (slot, limit, the card that it holds in)
    own_hits: tuple = ()  # the entries of the table on top
    handed: tuple = ()  # pairs of (card, slot, key) and what later slots read there


class Place(NamedTuple):
    inputs: dict
    only: object = None
    exclude: frozenset = frozenset()
    tags: frozenset = frozenset()
    limits: tuple = ()
    distinct: tuple = ()  # pairs of a roll and its `distinct`
    cards: tuple = ()  # pairs of a card being filled and the slots within it
    slot: str = ""
    later: tuple = ()  # the slots still to fill: pairs of a table and a Place
    depth: int = 0
    unsettled: frozenset = frozenset()  # in a look ahead, the variables that may be set on the way
    may_set: frozenset = frozenset()  # by anything in this slot's card
    given: tuple = ()  # the `with` of this slot
    foresees: bool = False  # whether a search can tell what this slot hands on
    price: tuple | None = ()  # that the entries above give a part: none, (one,), or None if only the roll will tell


def value(formula, scope):
    return FORMULAS[formula](scope) if formula in FORMULAS else F(formula)


def cases(formula, scope):
    found = value(formula, scope)
    return found if isinstance(found, list) else [(found, 1)]


def is_unsettled(formula, place):
    return any(f"({name})" in str(formula) for name in place.unsettled)


def allows(limit, name, tags):
    names = limit["not"] if isinstance(limit, dict) else limit
    return (name in names or bool(tags & set(names))) != isinstance(limit, dict)


def with_parts(drops):
    for drop in drops:
        yield drop
        for _, parts in drop.parts or ():
            yield from with_parts(parts)


def worth(drops):
    """The total price. A card with one of its own has counted its parts."""
    return sum(
        drop.quantity * (drop.price or 0)
        + sum(worth(parts) for _, parts in drop.parts or () if not drop.prices_its_parts)
        for drop in drops
    )


def read(drops, key):
    if key == "name":
        return drops[0].name if drops else ""
    if key == "tags":
        return frozenset().union(*[drop.tags for drop in drops])
    return sum(getattr(drop, key) or 0 for drop in drops)


def slots_of(piece):
    """Each slot's table and `with`. An entry has the tables that its text names."""
    slots = {
        slot: (it["table"], it["with"]) if isinstance(it, dict) else (it, {})
        for slot, it in piece.get("slots", {}).items()
    }
    return slots | {name: (name, {}) for name in re.findall(r"\{(t\d)\}", piece.get("text", ""))}


def has_mistake(deck):
    """Whether it must be refused at load. Random decks make only these two mistakes."""
    entries = [entry for table in deck["tables"].values() for entry in table.get("entries", ())]
    tags = {tag for entry in entries for tag in entry.get("tags", ())}
    return any(
        (isinstance(table.get("distinct"), list) and not tags.issuperset(table["distinct"]))
        or _has_no_pick_left(table, deck["inputs"])
        for table in deck["tables"].values()
    )


def _has_no_pick_left(table, inputs):
    """For its weighted entries, after the `always` ones that nothing but the inputs can switch off."""
    entries = table.get("entries", ())
    if "mode" in table or table.get("picks") == "roll" or all(each.keys() & {"always", "chance"} for each in entries):
        return False
    conditions = [each.get("when", "level") for each in entries if "always" in each and "stock" not in each]
    if table.get("picks") in VARIED:
        return False
    used = sum("level" in when and bool(value(when, inputs)) for when in conditions)
    return used >= max(picks for picks, _ in cases(table.get("picks", 1), inputs))


class BruteForce:
    def __init__(self, deck, most_steps, lists_prices=False):
        """Unless prices are listed, or a formula reads them, a drop has the mean of its price."""
        self.tables = deck["tables"]
        self.inputs = deck["inputs"]
        self.start = World({}, {}, {}, {}, deck.get("variables", {}))
        self.steps_left = most_steps
        self.lists_prices = lists_prices or any(
            READS.get(word, (0, 0))[1] == "price" for word in re.findall('"(.*?)"', json.dumps(deck))
        )

    def outcomes(self, table, rolls, only=None, exclude=()):
        """Each way: its chance, the drops of each roll, and which of the table's own entries were hit."""
        return [(chance, drops, world.own_hits) for chance, world, drops in self.ways(table, rolls, only, exclude)]

    def ways(self, table, rolls, only=None, exclude=()):
        """Each with its chance, the world that it leaves and its drops. A list of tables is rolled in turn."""
        place = Place(self.inputs, only, frozenset(exclude or ()))
        ways = [(F(1), self.start, ())]
        for name in ([table] if isinstance(table, str) else table) * rolls:
            ways = [
                (chance * share, World(*after[:5], own_hits=after.own_hits), (*before, drops))
                for chance, world, before in ways
                for share, after, drops in self.roll(name, place, world, None)
            ]
        return ways

    def moves(self, table, only=None, exclude=()):
        """For each world that roll after roll can reach, its ways: their chance, their drops and the next world's place.

        `misses` is held at 2, past which no formula but "misses + 1" changes.
        """
        place, worlds, moves = Place(self.inputs, only, frozenset(exclude or ())), [self.start], []
        self.worlds = worlds
        for world in worlds:
            moves.append([])
            for chance, after, drops in self.roll(table, place, world, None):
                misses = {key: min(2, it) for key, it in after.misses.items() if "misses" in str(self.entry(key))}
                if (after := World(after.hits, misses, after.kept, after.waits, after.variables)) not in worlds:
                    worlds.append(after)
                moves[-1].append((chance, drops, worlds.index(after)))
        return moves

    def step(self):
        self.steps_left -= 1
        if self.steps_left < 0:
            raise TooLarge

    # Rolling

    def roll(self, name, place, world, room):
        table = self.tables[name]
        if name in world.kept:
            drops = ()
            for drop in world.kept[name]:
                if len(drops) != room and (after := self.admit_kept(drop, place, world)):
                    world, drops = after, (*drops, drop)
            yield 1, world, drops
            return
        place = place._replace(depth=place.depth + 1)
        if place.depth > 30:
            raise TooLarge
        for share, begun in self.assigned(table, place.inputs, world):
            ways = (
                self.card(name, table, place, {**place.inputs, **begun.variables}, begun)
                if "slots" in table
                else self.entries(name, place, begun, room)
            )
            for chance, after, drops in ways:
                self.step()
                if table.get("once"):
                    after = after._replace(kept={**after.kept, name: drops})
                yield share * chance, self.refilled(name, after), drops

    def assigned(self, piece, scope, world):
        ways = [(1, world.variables)]
        for name, formula in piece.get("set", {}).items():
            ways = [
                (chance * share, {**variables, name: each // 1})
                for chance, variables in ways
                for each, share in cases(formula, {**scope, **variables})
            ]
        return [(chance, world._replace(variables=variables)) for chance, variables in ways]

    def refilled(self, name, world):
        stocked = [(name, at) for at, entry in enumerate(self.tables[name].get("entries", ())) if "stock" in entry]
        if self.tables[name].get("refill") == "empty" and stocked and not any(self.left(key, world) for key in stocked):
            hits = {key: count for key, count in world.hits.items() if key not in stocked}
            return world._replace(hits=hits, kept={key: each for key, each in world.kept.items() if key != name})
        return world

    def entries(self, name, place, world, room):
        table = self.tables[name]
        if "max_drops" in table:
            room = table["max_drops"] if room is None else min(room, table["max_drops"])
        place = self.with_distinct(table, place)
        lets = cases(table["let"]["roll"], {**place.inputs, **world.variables}) if "let" in table else [(None, 1)]
        for roll, let_chance in lets:
            scope = {**place.inputs, **world.variables, "roll": roll}
            for picks, picks_chance in cases(table.get("picks", 1), scope):
                turn = _Turn(self, name, place, scope, world.misses, room)
                for chance, after, drops, hit in turn.ways(world, max(0, picks // 1)):
                    keys = [(name, at) for at in range(len(table["entries"]))]
                    misses = {key: 0 if key in hit else after.misses.get(key, 0) + 1 for key in keys}
                    own = after.own_hits + tuple(at for _, at in hit) * (place.depth == 1)
                    after = after._replace(misses={**after.misses, **misses}, own_hits=own)
                    yield let_chance * picks_chance * chance, self.cooled(name, hit, after), drops

    def cooled(self, name, hit, world):
        """After a roll of this table."""
        waits = {key: max(0, wait - (key[0] == name)) for key, wait in world.waits.items()}
        own = {key: self.entry(key).get("cooldown", self.tables[name].get("cooldown", 0)) for key in hit}
        return world._replace(waits=waits | own)

    def prices(self, piece, scope):
        """Each with its chance; or only their mean, if no card reads them."""
        if "values" not in piece:
            return [(piece.get("data", {}).get("price"), 1)]
        found = cases(piece["values"]["price"], scope)
        return found if self.lists_prices else [(sum(each * chance for each, chance in found), 1)]

    def give(self, key, place, scope, world, room):
        entry, scope = self.entry(key), {**scope, **world.variables}
        for quantity, chance in cases(entry.get("quantity", 1), scope):
            for share, begun in self.assigned(entry, {**scope, "quantity": max(0, quantity // 1)}, world):
                for rest, after, drops in self.give_so_many(key, quantity // 1, place, scope, begun, room):
                    yield chance * share * rest, after, drops

    def give_so_many(self, key, quantity, place, scope, world, room):
        entry = self.entry(key)
        tags, limits = frozenset(entry.get("tags", ())), tuple(entry.get("limits", {}).items())
        if "nothing" in entry:
            yield 1, self.admit(None, tags, limits, place, world) or world, ()
        elif quantity < 1:
            yield 1, world, ()
        elif slots_of(entry):
            for share, after, drops in self.card(entry["item"], entry, place, scope, world):
                yield share, after, tuple(it._replace(quantity=quantity, route=(key,)) for it in drops)
        elif "item" in entry:
            for price, share in self.prices(entry, scope):
                drop = Drop(entry["item"], quantity, tags, limits, price, (key,))
                yield share, self.admit(entry["item"], tags, limits, place, world), (drop,)
        else:
            below = self.below(key, place, scope)
            for share, after, drops in self.times(quantity, entry["table"], below, world, room):
                for prices in product(self.prices(entry, scope), repeat=len(drops)):
                    self.step()
                    marked = [
                        drop._replace(
                            tags=drop.tags | tags,
                            limits=drop.limits + limits,
                            price=price if drop.price is None else drop.price,
                            route=(key, *drop.route),
                        )
                        for drop, (price, _) in zip(drops, prices, strict=True)
                    ]
                    yield share * prod(each for _, each in prices), after, tuple(marked)

    def times(self, count, name, place, world, room):
        if count == 0 or room == 0:
            yield 1, world, ()
            return
        for chance, after, drops in self.roll(name, place, world, room):
            for share, last, more in self.times(count - 1, name, place, after, room and room - len(drops)):
                yield chance * share, last, drops + more

    def card(self, name, piece, place, scope, world):
        """Of a table with slots, or of an entry whose text names tables."""
        opened = self.open_card(name, piece, place, world)
        if opened is None:
            yield 1, world, ()
            return
        ways = [(1, opened[0], ())]
        for table, seat in opened[1]:
            if not all(self.can_fill(((table, seat), *seat.later), each) for _, each, _ in ways):
                raise Clash
            ways = [
                (
                    chance * share,
                    self.handing(seat, {key: read(drops, key) for key in BLANKS}, after),
                    (*parts, (seat.slot, drops)),
                )
                for chance, each, parts in ways
                for share, after, drops in self.roll(table, self.with_inputs(seat, each, scope), each, None)
            ]
        for chance, after, parts in ways:
            found = {(slot, key): read(drops, key) for slot, drops in parts for key in BLANKS}
            for price, share in self.prices(piece, {**scope, **found}):
                tags, limits = frozenset(piece.get("tags", ())), tuple(piece.get("limits", {}).items())
                yield (
                    chance * share,
                    after,
                    (Drop(name, 1, tags, limits, price, (), parts, "values" in piece or "data" in piece),),
                )

    def open_card(self, name, piece, place, world):
        cards = (*place.cards, (object(), self.slots_within(piece)))
        world = self.admit(
            name, frozenset(piece.get("tags", ())), tuple(piece.get("limits", {}).items()), place, world, cards
        )
        if world is None:
            return None
        may_set = frozenset(name for each in self.within(piece) for name in each.get("set", ()))
        inside = Place(place.inputs, None, place.exclude, cards=cards, depth=place.depth)
        inside = self.with_distinct(piece, inside._replace(unsettled=place.unsettled, may_set=may_set))
        seats = ()
        for slot, (table, given) in reversed(slots_of(piece).items()):
            seat = inside._replace(slot=slot, later=seats + place.later, given=tuple(given.items()))
            seats = ((table, seat._replace(foresees=self.gives_one_drop(table))), *seats)
        return world, seats

    def slots_within(self, piece):
        return {slot for each in self.within(piece) for slot in slots_of(each)}

    def within(self, piece):
        pieces = [piece]
        for each in pieces:
            below = [self.tables[table] for table, _ in slots_of(each).values()] + each.get("entries", [])
            pieces += [
                child
                for child in [*below, self.tables.get(each.get("table"))]
                if child and not any(child is it for it in pieces)
            ]
        return pieces

    def gives_one_drop(self, name):
        entries = self.tables[name].get("entries", ())
        apart = [each for each in entries if each.keys() & {"always", "chance"}]
        has_one_hit = "mode" in self.tables[name] or (len(entries) == 1 if apart else "picks" not in self.tables[name])
        nested = [each for each in entries if "table" in each]
        return has_one_hit and all("quantity" not in each and self.gives_one_drop(each["table"]) for each in nested)

    def handing(self, seat, values, world):
        known = [((seat.cards[-1][0], seat.slot, key), value) for key, value in values.items() if value is not None]
        return world._replace(handed=(*world.handed, *known))

    def with_inputs(self, seat, world, scope=None):
        """None if they read what is not known yet. A look ahead has no `scope` of the card's."""
        known = {(slot, key): each for (card, slot, key), each in world.handed if card is seat.cards[-1][0]}
        if any(formula in READS and READS[formula] not in known for _, formula in seat.given):
            return None
        if scope is None and any(formula in VARIED for _, formula in seat.given):
            return None
        given = {name: value(formula, {**seat.inputs, **(scope or {}), **known}) for name, formula in seat.given}
        return seat._replace(inputs={**seat.inputs, **given})

    def with_distinct(self, table, place):
        distinct = table.get("distinct")
        return place._replace(distinct=(*place.distinct, (object(), distinct))) if distinct else place

    def below(self, key, place, scope):
        entry = self.entry(key)
        return place._replace(
            inputs={**place.inputs, **{name: value(each, scope) for name, each in entry.get("with", {}).items()}},
            tags=place.tags | set(entry.get("tags", ())),
            limits=place.limits + tuple(entry.get("limits", {}).items()),
            price=self.foreseen_price(entry, place),
        )

    # What may drop

    def admit(self, name, tags, limits, place, world, cards=None):
        """The world once it has dropped; None if it may not. `nothing` has no name."""
        tags |= place.tags
        if place.exclude & {name, *tags} or (name and place.only is not None and not {name, *tags} & set(place.only)):
            return None
        marks = {
            (roll, mark) for roll, rule in place.distinct for mark in ([name] if rule is True else tags & set(rule))
        }
        if marks & world.seen:
            return None
        around = [card for card, _ in place.cards]
        for slot, limit, card in world.bans:
            if name and slot == place.slot and card in around and not allows(limit, name, tags):
                return None
        for slot, limit in place.limits + limits:
            for card in [card for card, slots in cards or place.cards if slot in slots][-1:]:
                if any(at == slot and card in held and not allows(limit, *part) for at, *part, held in world.parts):
                    return None
                world = world._replace(bans=(*world.bans, (slot, limit, card)))
        if name is None:
            return world
        return world._replace(seen=world.seen | marks, parts=(*world.parts, (place.slot, name, tags, around)))

    def admit_kept(self, drop, place, world):
        if drop.parts is None:
            return self.admit(drop.name, drop.tags, drop.limits, place, world)
        slots = {slot for each in with_parts([drop]) for slot, _ in each.parts or ()}
        cards = (*place.cards, (object(), slots))
        world = self.admit(drop.name, drop.tags, drop.limits, place, world, cards)
        for slot, parts in drop.parts:
            for part in parts:
                world = world and self.admit_kept(part, Place({}, None, place.exclude, cards=cards, slot=slot), world)
        return world

    # Looking ahead

    def entry(self, key):
        return self.tables[key[0]]["entries"][key[1]]

    def left(self, key, world):
        return self.entry(key).get("stock", 10**9) - world.hits.get(key, 0)

    def rate(self, key, scope, place):
        """None if it is switched off. With no `roll`, what depends on it holds."""
        entry = self.entry(key)

        def known(formula):
            is_blind = scope.get("roll") is None and "roll" in str(formula)
            return 1 if is_blind or is_unsettled(formula, place) else value(formula, scope)

        if scope["left"] <= 0 or not known(entry.get("when", 1)):
            return None
        return (
            min(1, max(0, known(entry["chance"])))
            if "chance" in entry
            else max(0, known(entry.get("weight", 1))) or None
        )

    def spend(self, key, world):
        return (
            world._replace(hits={**world.hits, key: world.hits.get(key, 0) + 1})
            if "stock" in self.entry(key)
            else world
        )

    def is_live(self, key, place, scope, world, trail=()):
        self.step()
        entry = self.entry(key)
        if self.rate(key, scope, place) is None or world.waits.get(key):
            return False
        if place.later:
            world = self.cooled(key[0], [key], self.spend(key, world))
        if "table" not in entry:
            world = self.supposing(entry.get("item"), entry, place, world)
        if slots_of(entry):
            opened = self.open_card(entry["item"], entry, place, world)
            return opened is not None and self.can_fill(opened[1], opened[0])
        if "table" not in entry:
            tags, limits = frozenset(entry.get("tags", ())), tuple(entry.get("limits", {}).items())
            after = self.admit(entry.get("item"), tags, limits, place, world)
            return after is not None and self.can_fill(place.later, after)
        below = self.below(key, place, {**scope, **world.variables})
        below = below._replace(unsettled=place.unsettled.union(entry.get("set", ())))
        if any(is_unsettled(each, place) for each in entry.get("with", {}).values()):
            return not below.tags & place.exclude and self.can_fill(place.later, world)
        return not below.tags & place.exclude and self.has_live_entry(entry["table"], below, world, trail)

    def has_live_entry(self, name, place, world, trail=()):
        visit = name, place.inputs, place.tags, place.unsettled
        if visit in trail:
            return False
        if len(trail) > 20:
            raise TooLarge
        if name in world.kept:
            for drop in world.kept[name]:
                world = world and self.admit_kept(drop, place, world)
            return world is not None and self.can_fill(place.later, world)
        if "slots" in self.tables[name]:
            opened = self.open_card(
                name, self.tables[name], place, self.supposing(name, self.tables[name], place, world)
            )
            return opened is not None and self.can_fill(opened[1], opened[0])
        place = self.with_distinct(self.tables[name], place)
        place = place._replace(unsettled=place.unsettled.union(self.tables[name].get("set", ())))
        if place.cards:
            world = self.refilled(name, world)
        keys = [(name, at) for at in range(len(self.tables[name]["entries"]))]
        known = {**place.inputs, **world.variables}
        scopes = [{**known, "left": self.left(key, world), "misses": world.misses.get(key, 0)} for key in keys]
        return any(
            self.is_live(key, place, scope, world, (*trail, visit)) for key, scope in zip(keys, scopes, strict=True)
        )

    def can_fill(self, seats, world):
        if not seats:
            return True
        seat = self.with_inputs(seats[0][1], world)
        if seat is None:
            return self.can_fill(seats[0][1].later, world)
        return self.has_live_entry(seats[0][0], seat._replace(unsettled=seat.unsettled | seat.may_set), world)

    def foreseen(self, formula, place):
        """None if it depends on more than the inputs."""
        is_plain = isinstance(formula, int) or formula == "level"
        return value(formula, place.inputs) if is_plain else None

    def foreseen_price(self, piece, place):
        if "values" in piece:
            return None if (price := self.foreseen(piece["values"]["price"], place)) is None else (price,)
        return (piece["data"]["price"],) if "data" in piece else place.price

    def supposing(self, name, piece, place, world):
        """That this fills the slot."""
        if not place.foresees:
            return world
        quantity, price = self.foreseen(piece.get("quantity", 1), place), self.foreseen_price(piece, place)
        if name is None or (quantity is not None and quantity < 1):
            return self.handing(place, BLANKS, world)
        tags = place.tags | set(piece.get("tags", ()))
        return self.handing(
            place,
            {"name": name, "tags": tags, "quantity": quantity, "price": None if price is None else sum(price)},
            world,
        )


class _Turn:
    """The entries of one roll of one table. A way is its chance, the world, the drops, and the entries hit."""

    def __init__(self, brute, name, place, scope, misses, room):
        self.brute, self.place, self.scope, self.misses, self.room = brute, place, scope, misses, room
        self.table = brute.tables[name]
        self.entries = {(name, at): entry for at, entry in enumerate(self.table["entries"])}

    def ways(self, world, picks):
        ways = [(1, world, (), ())]
        if "mode" not in self.table:
            for key in [key for key, entry in self.entries.items() if "always" in entry]:
                ways = [each for way in ways for each in self.attempt(key, way)]
            ways = [each for way in ways for each in self.pick(way, picks - sum(map(self.cost, way[3])), {})]
        for key in [key for key, entry in self.entries.items() if "chance" in entry or "mode" in self.table]:
            ways = [
                each for way in ways for each in ([way] if way[3] and "mode" in self.table else self.attempt(key, way))
            ]
        return ways

    def cost(self, key):
        return self.entries[key].get("cost", 1)

    def scope_of(self, key, world):
        return {**self.scope, "left": self.brute.left(key, world), "misses": self.misses.get(key, 0)}

    def live_rate(self, key, way):
        scope = self.scope_of(key, way[1])
        is_live = len(way[2]) != self.room and self.brute.is_live(key, self.place, scope, way[1])
        return self.brute.rate(key, scope, self.place) if is_live else 0

    def hit(self, key, way, share):
        chance, world, drops, hit = way
        room = self.room and self.room - len(drops)
        for each, after, more in self.brute.give(
            key, self.place, self.scope_of(key, world), self.brute.spend(key, world), room
        ):
            self.brute.step()
            yield chance * share * each, after, drops + more, (*hit, key)

    def attempt(self, key, way):
        rate = self.live_rate(key, way)
        if rate > 0:
            yield from self.hit(key, way, rate)
        if rate < 1:
            yield (way[0] * (1 - rate), *way[1:])

    def pick(self, way, picks, used):
        """`used` has the weight that each unique entry had when it was picked."""
        weights = {}
        for key, entry in self.entries.items():
            if "chance" not in entry and "always" not in entry and self.cost(key) <= picks and len(way[2]) != self.room:
                weights[key] = used[key] * ("on_repeat" in self.table) if key in used else self.live_rate(key, way)
        total = F(sum(weights.values()))
        if not total:
            yield way
        for key, weight in weights.items():
            if weight and key in used:
                yield from self.pick((way[0] * weight / total, *way[1:]), picks - self.cost(key), used)
            elif weight:
                now_used = {**used, key: weight} if self.entries[key].get("unique") else used
                for after in self.hit(key, way, weight / total):
                    yield from self.pick(after, picks - self.cost(key), now_used)

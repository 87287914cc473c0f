"""What the game would look up in the world, as the inputs of a deck."""

import json
import re
from functools import lru_cache
from typing import Any

from lootwright.formats.harvest import Unreadable, field
from lootwright.formats.minecraft.ids import full_id, listed, short_id
from lootwright.formats.minecraft.logic import FALSE, TRUE, both, either, negated
from lootwright.formats.minecraft.pack import Pack
from lootwright.formulas import is_name

# The plainest case in which a thing drops at all. Every other input starts as 0, false or "".
DEFAULTS = {
    "killed_by_player": True,
    "in_open_water": True,
    "structure_found": True,
    "other_half_present": True,
    "entity_present": True,
    "size": 1,
    "sheep_color": "white",
    "chicken_variant": "temperate",
    "mooshroom_variant": "red",
    "block_half": "lower",
    "block_part": "head",
    "block_type": "bottom",
    **dict.fromkeys(("block_layers", "block_candles", "block_pickles"), 1),
    **dict.fromkeys(("block_flower_amount", "block_segment_amount"), 1),
}
ENTITIES = {"this": "", "killer": "attacker", "direct_killer": "direct_attacker"}
ENTITIES |= {"killer_player": "player", "attacking_player": "player"}
_GROUPING_KEYS = ("flags", "components", "predicates", "equipment", "type_specific", "blocks", "items", "state")
_RENAMED = {"entity_type": "type", "biomes": "biome", "structures": "structure", "source_entity": "attacker"}
_RENAMED |= {"direct_entity": "direct_attacker"}
_TAG_KINDS = {"items": "item", "blocks": "block", "type": "entity_type", "biome": "worldgen/biome"}
_WEAPONS = ("tool", "attacker_mainhand", "direct_attacker_mainhand", "player_mainhand")
_RESERVED = ("left", "misses", "only", "exclude", "table", "rolls")


class World:
    def __init__(self, pack: Pack, inputs: dict[str, Any]) -> None:
        self.pack = pack
        self.inputs = inputs
        self.switches: dict[str, None] = {}  # the inputs that stand for tags that are not all here
        self.mods_switches: dict[str, None] = {}  # those that stand for mods' conditions
        self._questions: dict[str, str] = {}

    def input(self, words: str, blank: Any) -> str:
        """Declares an input of the type of `blank`, and gives its name."""
        name = _as_name(words)
        if type(self.inputs.get(name, DEFAULTS.get(name, blank))) is not type(blank):
            name += {bool: "_flag", int: "_number", str: "_name"}[type(blank)]
        self.inputs.setdefault(name, DEFAULTS.get(name, blank))
        return name

    def level(self, enchantment: str) -> str:
        return self.input(enchantment.removeprefix("#"), 0)

    def score(self, objective: str, holder: Any) -> str:
        """Each holder has its own: one of the entities at hand, or a fixed name."""
        if isinstance(holder, dict):
            holder = field(holder, "name", str, None) or field(holder, "target", str)
        subject = ENTITIES.get(str(holder or "this"), holder)
        return self.input(f"score_{objective}_of_{subject}" if subject else f"score_{objective}", 0)

    def matches(self, subject: str, predicate: Any) -> str:
        """The condition that a tool, an entity, a place or a blow fits a predicate."""
        if not isinstance(predicate, dict):
            raise Unreadable(f"a predicate cannot be {predicate!r:.40}", "Correct the file.")
        return both([self._part(subject, short_id(key), value) for key, value in predicate.items()])

    def state(self, subject: str, properties: Any) -> str:
        """A block's state, whose values are text even where they are numbers or switches."""
        if not isinstance(properties, dict):
            raise Unreadable(f"a block state cannot be {properties!r:.40}", "Correct the file.")
        return both([self._value(f"{subject}_{key}", "", _typed(value)) for key, value in properties.items()])

    def _part(self, subject: str, key: str, value: Any) -> str:
        key = _RENAMED.get(key, key)
        if key in ("enchantments", "stored_enchantments") and isinstance(value, list):
            return both([self._enchanted("" if subject in _WEAPONS else f"{subject}_", each) for each in value])
        if key == "state":
            return self.state(subject, value)
        if key == "tags" and isinstance(value, list) and all(isinstance(each, dict) for each in value):
            tags = [(short_id(field(each, "id", str).lstrip("#")), field(each, "expected", bool)) for each in value]
            return both([self._value(f"{subject}_{tag}", "", expected) for tag, expected in tags])
        if key == "tag" and isinstance(value, str):
            key, value = "items" if subject == "tool" else "blocks", f"#{value}"
        if key.startswith("type_specific") and isinstance(value, dict):
            key, value = "type_specific", {name: each for name, each in value.items() if name != "type"}
        if key in ("attacker", "direct_attacker"):
            words = key
        elif key in _GROUPING_KEYS:
            words = subject
        else:
            words = f"{subject or ('entity' if key == 'type' else '')}_{key.removeprefix('is_')}".lstrip("_")
        if key in ("nbt", "custom_data") or value == {}:
            return self.question(words, value)
        return self._value(words, key, value)

    def _value(self, words: str, key: str, value: Any) -> str:
        if isinstance(value, bool):
            return self.input(words, False) if value else negated(self.input(words, False))
        if isinstance(value, int | float) or (isinstance(value, dict) and value.keys() <= {"min", "max"}):
            return within(self.input(words, 0), value)
        if isinstance(value, dict):
            return self.matches(words, value)
        if all(isinstance(each, str) and re.fullmatch(r"#?[\w.:/-]+", each) for each in listed(value)):
            return either([self._is(words, _TAG_KINDS.get(key, key), each) for each in listed(value)])
        return self.question(words, value)

    def _is(self, words: str, kind: str, name: str) -> str:
        if not name.startswith("#"):
            return self._among(words, [name]) if kind else f"{self.input(words, '')} == '{name}'"
        ids, is_whole = self.pack.tags.known(kind, name)
        listed_here = self._among(words, ids) if ids or is_whole else FALSE
        if is_whole:
            return listed_here
        switch = self.input(f"{words}_in_{short_id(name[1:])}", False)
        self.switches[switch] = None
        return either([listed_here, switch])

    def _among(self, words: str, ids: list[str]) -> str:
        spellings = dict.fromkeys(spelling for each in ids for spelling in (short_id(each), full_id(each)))
        return f"{self.input(words, '')} in {list(spellings)}"

    def _enchanted(self, prefix: str, wanted: Any) -> str:
        names = listed(field(wanted, "enchantments", str | list, None) or field(wanted, "enchantment", str, None))
        levels = [self.level(prefix + short_id(str(name).lstrip("#"))) for name in names or ["any_enchantment"]]
        bounds = wanted.get("levels", {})
        bounds = {"min": 1, **bounds} if isinstance(bounds, dict) else bounds
        return either([within(level, bounds) for level in levels])

    def question(self, words: str, value: Any) -> str:
        """One switch for a part of a predicate that is not a plain value."""
        asked = f"{words} {json.dumps(value, sort_keys=True)}"
        if asked not in self._questions:
            name, taken = asked[:60], len(self.inputs)
            while (found := self.input(name, False)) and len(self.inputs) == taken:
                name += f" {len(self._questions) + 1}"
            self._questions[asked] = found
        return self._questions[asked]


def within(value: str, bounds: Any) -> str:
    """`bounds` is a number, or has "min", "max" or both."""
    if not isinstance(bounds, dict):
        return f"{value} == {field({'value': bounds}, 'value', int | float)}"
    return between(value, *(field(bounds, key, int | float, None) for key in ("min", "max")))


def between(value: str, low: object, high: object) -> str:
    if high is None:
        return TRUE if low is None else f"{value} >= {low}"
    return f"{value} <= {high}" if low is None else f"{low} <= {value} <= {high}"


@lru_cache(maxsize=1024)
def _as_name(words: str) -> str:
    name = re.sub(r"[\W_]+", "_", short_id(words).lower(), flags=re.ASCII).strip("_")
    return name if is_name(name) and name not in _RESERVED and not name.startswith("passes_") else f"world_{name}"


def _typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _typed(each) for key, each in value.items()}
    return (
        json.loads(value) if isinstance(value, str) and re.fullmatch("true|false|0|[1-9][0-9]{0,8}", value) else value
    )

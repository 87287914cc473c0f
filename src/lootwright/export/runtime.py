"""The dealer's own source, translated."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from lootwright.export.translator import Boundary, Sources, Target, Translated, translate

PUBLIC = ("Drop", "LootwrightError", "UsageError", "RollError", "EndlessRoll", "SaveError")

# What the faces call.
_ROOTS = {
    "export.unpacking": ["unpacked"],
    "dealing.dealer": [
        *["Dealer._start", "Dealer._deal", "Dealer.fork", "Dealer._kept_forks", "Dealer.left", "Dealer.misses"],
        *["Dealer.put_back", "Dealer.refill", "Dealer.override", "Dealer.force", "Dealer.lift", "Dealer.weight"],
        *["Dealer._assign", "Dealer._variable"],
    ],
    "dealing.state.saves": ["as_saved", "resume"],
    "dealing.state.save_format": ["check_save", "not_json"],
    "tables.drop": ["Drop.data"],
    "formulas.dates": ["shortest"],
}
# What each prelude has in place of Python's: the steps on 64 bits, and what the system gives.
_PRIMITIVES = {
    "sampling.stream": [
        *[
            "Stream._hash",
            "Stream._set",
            "Stream._next",
            "Stream._below",
            "Stream._to_hex",
            "Stream._from_hex",
            "system_seed",
        ],
    ],
    "sampling.alias_table": ["AliasTable._locate"],
}
_FROZEN = {"tables.deck": ["Deck"], "tables.entry": ["Entry"], "tables.origin": ["Origin"]}
_READ_BY_HAND = [
    *["_alias_bits", "_cells", "_counter", "_size", "_state", "defaults", "seed", "cause", "fix"],
    *["_data", "_label", "data", "entry", "item", "parts", "quantity", "tags", "text"],
]
_JOURNALED = ["forced", "hits", "is_overridden", "kept", "misses", "orphans", "overrides", "spent", "waits"]
_JOURNALED += ["variables"]


# Each guards all the code of a key, which a deck that leaves it empty everywhere can do without.
OPTIONAL = [
    *[f"CompiledTable.{name}" for name in ("card", "cooling", "is_stable", "once", "readings", "slot_inputs")],
    *[f"CompiledTable.{name}" for name in ("sets", "variables")],
    *[f"CompiledEntry.{name}" for name in ("gives_by_variables", "leads_to_parts", "sets", "text")],
]


Language = Callable[[tuple[str, ...]], Target]


@lru_cache(maxsize=8)
def runtime(language: Language, unused: frozenset[str] = frozenset()) -> Translated:
    sources = Sources(Path(__file__).parents[2])
    boundary = Boundary(_paths(_ROOTS), _paths(_PRIMITIVES), _paths(_FROZEN), _READ_BY_HAND + _JOURNALED, unused)
    return translate(sources, language(PUBLIC), boundary)


def _paths(names: dict[str, list[str]]) -> list[str]:
    return [f"lootwright.{module}:{name}" for module, listed in names.items() for name in listed]

"""Loot, spawns, pools, gacha and dungeons: fast reproducible rolls with exact odds."""

__version__ = "0.1.0"

TYPE_CHECKING = False  # importing `typing` would cost more than all the rest of this file
if TYPE_CHECKING:
    from lootwright.advice import Declare, Rename, SetOption, remedies
    from lootwright.balance import audit, check, convert, diff, simulate, tune, write_back
    from lootwright.dealing import Dealer
    from lootwright.dungeon import Dungeon, dig
    from lootwright.dungeon.tiles import lay_tiles
    from lootwright.errors import (
        DeckError,
        GuessWarning,
        KeyConflict,
        LootwrightError,
        RollError,
        SaveError,
        StoreError,
        StrandedState,
        UsageError,
    )
    from lootwright.export import export_code
    from lootwright.formats import describe, load, save
    from lootwright.formulas import Dice
    from lootwright.odds import Odds, sources
    from lootwright.sampling import COMPILED, AliasTable, Distribution, Stream, SumArray, SumTree, choice
    from lootwright.store import Store
    from lootwright.tables import Deck, Drop, Entry, Table, stack
else:

    def __getattr__(name):
        """Each name loads its package on first use, so that a game pays only for what it calls."""
        if name not in _HOMES:
            raise AttributeError(f"module 'lootwright' has no attribute {name!r}")
        value = globals()[name] = getattr(__import__(f"lootwright.{_HOMES[name]}", fromlist=[name]), name)
        return value

    def __dir__():
        return __all__


_PACKAGES = {
    "advice": "Declare Rename SetOption remedies",
    "balance": "audit check convert diff simulate tune write_back",
    "dealing": "Dealer",
    "dungeon": "Dungeon dig",
    "dungeon.tiles": "lay_tiles",
    "errors": "DeckError GuessWarning KeyConflict LootwrightError "
    "RollError SaveError StoreError StrandedState UsageError",
    "export": "export_code",
    "formats": "describe load save",
    "formulas": "Dice",
    "odds": "Odds sources",
    "sampling": "COMPILED AliasTable Distribution Stream SumArray SumTree choice",
    "store": "Store",
    "tables": "Deck Drop Entry Table stack",
}
_HOMES = {name: package for package, names in _PACKAGES.items() for name in names.split()}

__all__ = [
    "COMPILED",
    "AliasTable",
    "Dealer",
    "Deck",
    "DeckError",
    "Declare",
    "Dice",
    "Distribution",
    "Drop",
    "Dungeon",
    "Entry",
    "GuessWarning",
    "KeyConflict",
    "LootwrightError",
    "Odds",
    "Rename",
    "RollError",
    "SaveError",
    "SetOption",
    "Store",
    "StoreError",
    "StrandedState",
    "Stream",
    "SumArray",
    "SumTree",
    "Table",
    "UsageError",
    "audit",
    "check",
    "choice",
    "convert",
    "describe",
    "diff",
    "dig",
    "export_code",
    "lay_tiles",
    "load",
    "remedies",
    "save",
    "simulate",
    "sources",
    "stack",
    "tune",
    "write_back",
]

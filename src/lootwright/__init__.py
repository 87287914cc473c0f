"""Loot, spawns, pools, gacha and dungeons: fast reproducible rolls with exact odds."""

__version__ = "0.1.0"

TYPE_CHECKING = False  # importing `typing` would cost more than all the rest of this file
if TYPE_CHECKING:
    from lootwright.errors import LootwrightError
    from lootwright.sampling import COMPILED, AliasTable, Distribution, Stream, SumArray, SumTree, choice
else:

    def __getattr__(name):
        """Each name loads its package on first use, so that a game pays only for what it calls."""
        if name not in _HOMES:
            raise AttributeError(f"module 'lootwright' has no attribute {name!r}")
        value = globals()[name] = getattr(__import__(f"lootwright.{_HOMES[name]}", fromlist=[name]), name)
        return value

    def __dir__():
        return __all__


_HOMES = {
    "AliasTable": "sampling",
    "COMPILED": "sampling",
    "Distribution": "sampling",
    "LootwrightError": "errors",
    "Stream": "sampling",
    "SumArray": "sampling",
    "SumTree": "sampling",
    "choice": "sampling",
}

__all__ = [
    "COMPILED",
    "AliasTable",
    "Distribution",
    "LootwrightError",
    "Stream",
    "SumArray",
    "SumTree",
    "choice",
]

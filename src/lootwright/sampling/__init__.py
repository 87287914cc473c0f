"""The frozen generator, and the ways to draw by weight."""

from lootwright.sampling import stream
from lootwright.sampling.alias_table import AliasTable
from lootwright.sampling.distribution import Distribution, choice
from lootwright.sampling.stream import Seed, Stream, seed_text, system_seed
from lootwright.sampling.sum_array import SumArray
from lootwright.sampling.sum_tree import SumTree

COMPILED = not stream.__file__.endswith(".py")

__all__ = [
    "COMPILED",
    "AliasTable",
    "Distribution",
    "Seed",
    "Stream",
    "SumArray",
    "SumTree",
    "choice",
    "seed_text",
    "system_seed",
]

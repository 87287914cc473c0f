"""Prints the dealer's own Python as JavaScript or C#. It knows a narrow subset, and refuses all else."""

from lootwright.export.translator.sources import Sources, Untranslatable
from lootwright.export.translator.targets import CSharp, JavaScript, Target, quoted
from lootwright.export.translator.translation import Boundary, Translated, translate

__all__ = [
    "Boundary",
    "CSharp",
    "JavaScript",
    "Sources",
    "Target",
    "Translated",
    "Untranslatable",
    "quoted",
    "translate",
]

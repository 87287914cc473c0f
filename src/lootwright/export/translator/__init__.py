"""Turns the dealer's own Python into a typed tree, for a language to print. It refuses all but a narrow subset."""

from lootwright.export.translator.sources import Sources, Untranslatable
from lootwright.export.translator.translation import Boundary, translate
from lootwright.export.translator.tree import Tree

__all__ = ["Boundary", "Sources", "Tree", "Untranslatable", "translate"]

"""Text with formulas in braces."""

import re

from lootwright.formulas import prose
from lootwright.formulas.formula import Formula
from lootwright.formulas.nodes import Constant, Node
from lootwright.formulas.parser import applied, mistake, parse

_PIECE = re.compile(r"""\{\{|\}\}|\{(?P<formula>(?:"[^"]*"|'[^']*'|[^{}])*+)\}|[{}]|[^{}]+""")


class Template(Formula):
    """A formula whose value is the text, filled.

    >>> Template("{a(thing)} {{worth}} {2 * level} gp").evaluate({"thing": "opal", "level": 3})
    'an opal {worth} 6 gp'
    """

    __slots__ = ()

    def __reduce__(self) -> tuple[object, ...]:
        return Template, (self.source, self.item)

    def _read(self, source: str) -> Node:
        self.text = source
        pieces: list[Node] = []
        words = ""
        for found in _PIECE.finditer(source):
            if found["formula"] is not None:
                formula = parse(source[: found.end("formula")], found.start("formula"), item=self.item)
                pieces += [Constant(0, words), formula]
                words = ""
            elif found[0] in "{}":
                raise mistake(
                    f'this "{found[0]}" has no partner', f"For a brace itself, write {found[0] * 2}.", found.start()
                )
            else:
                words += found[0][0] if found[0] in ("{{", "}}") else found[0]
        return applied(0, prose.filled, *pieces, Constant(0, words))

"""A formula about what has dropped."""

from lootwright.formulas.formula import Formula
from lootwright.formulas.nodes import Node, Random
from lootwright.formulas.parser import mistake, parse


class Condition(Formula):
    """It reads count('x') and total('x') as the names "count:x" and "total:x".

    >>> Condition("count('life') and total(price) > 5").evaluate({"count:life": 1, "total:price": 7})
    True
    """

    __slots__ = ()

    def __reduce__(self) -> tuple[object, ...]:
        return Condition, (self.source,)

    def _read(self, source: str) -> Node:
        self.text = source
        waiting = [root := parse(source, is_of_drops=True)]
        for node in waiting:
            if isinstance(node, Random):
                raise mistake("an event cannot roll dice", "Compare with a number.", node.offset)
            waiting += node.operands
        return root

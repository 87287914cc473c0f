"""Drops that differ only in their quantity, made one."""

from collections.abc import Iterable
from typing import Any

from lootwright.errors import FormulaError, UsageError
from lootwright.tables.drop import Drop, set_text


def stack(drops: Iterable[Drop]) -> list[Drop]:
    """Each stack has the place of its first drop. Those given are left alone.

    A text that tells the quantity is filled again. Where that cannot be done, as with dice in it, the drops stay apart.

    >>> stack([Drop("gold", 3), Drop("gem"), Drop("gold", 4)])
    [Drop('gold', 7), Drop('gem', 1)]
    """
    given = list(drops) if isinstance(drops, Iterable) else [drops]
    if not all(isinstance(drop, Drop) for drop in given):
        raise UsageError("stack() takes a list of drops", "Give it what roll() gives.")
    stacks: list[Drop] = []
    alike: dict[Any, list[Drop]] = {}
    for drop in given:
        is_retold = _text_for(drop, drop.quantity) == drop.text
        key = drop.name, drop.tags, _text_for(drop, 1), _likeness(drop.data), _likeness(drop.parts)
        others = alike.setdefault(key, []) if is_retold else []
        same = next((it for it in others if (it.item, it.data, it.parts) == (drop.item, drop.data, drop.parts)), None)
        if same is None or (text := _text_for(same, same.quantity + drop.quantity)) is None:
            others.append(drop.copy())
            stacks.append(others[-1])
        else:
            same.quantity += drop.quantity
            if same.has_text:
                set_text(same, text)
    return stacks


def _text_for(drop: Drop, quantity: int) -> str | None:
    """Had it this quantity. None if the drop alone does not tell."""
    template = drop.entry and drop.entry.text
    if not drop.has_text or template is None or "quantity" not in template.names:
        return drop.text
    known = {name: drop.data[name] for name in drop.entry.values if name in drop.data} | {"quantity": quantity}
    known |= {slot: [part.text for part in parts] for slot, parts in drop.parts.items()}
    try:
        return None if template.is_random or template.names - known.keys() else str(template.evaluate(known))
    except FormulaError:
        return None


def _likeness(value: Any) -> Any:
    """Equal for values that are equal, and seldom for others."""
    if isinstance(value, Drop):
        return value.name, value.text, value.tags, _likeness(value.data), _likeness(value.parts)
    if isinstance(value, dict):
        return frozenset((key, _likeness(each)) for key, each in value.items())
    if isinstance(value, list | tuple):
        return tuple(map(_likeness, value))
    return value if isinstance(value, str | int | float) else None

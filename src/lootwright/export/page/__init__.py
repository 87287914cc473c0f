"""A deck and its dealer as one HTML page, which needs no server and no network."""

import json
from base64 import b64encode
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from lootwright.dealing.state.sketches import owner_of
from lootwright.errors import printable
from lootwright.export import javascript
from lootwright.export.braces import quoted
from lootwright.export.runtime import Extent
from lootwright.formulas import plain
from lootwright.formulas.dates import is_date
from lootwright.tables import Deck


def source(deck: Deck, title: str, dungeons: bool) -> str:
    facts = {
        "tables": _tables(deck),
        "inputs": [[name, *_field(default)] for name, default in deck.inputs.items()],
        "events": list(deck.events),
        "digging": _digging(deck) if dungeons else None,
    }
    lines = [
        javascript.module(deck, Extent.MAPS if dungeons else Extent.DEALER),
        "{",  # so that the page's names do not clash with the module's
        f"const FACTS = JSON.parse({quoted(json.dumps(facts, separators=(',', ':')))});",
        *map(_part, ["fields.mjs", "page.mjs", *["dungeon.mjs"] * dungeons]),
        "start();\n}",
    ]
    script = "\n".join(lines)
    return Template(_part("page.html")).substitute(
        title=escape(printable(title)),
        style=_part("page.css"),
        dungeon=_part("dungeon.html") if dungeons else "",
        script=script,
        digest=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _tables(deck: Deck) -> list[dict[str, Any]]:
    """Top tables come first. One with no name of its own is in no group, and so is not offered."""
    tables, tops = [], set(deck.top_tables)
    for name in dict.fromkeys([*deck.top_tables, *deck.tables]):
        read = {each for _, formula in deck.tables[name].all_formulas() for each in formula.names}
        owner = owner_of(name, deck)
        group = None if owner != name else "Top tables" if name in tops else "Other tables"
        inputs = sorted(each for each in read if each in deck.inputs)
        tables.append({"name": name, "owner": owner, "group": group, "rolls": deck.children(name), "reads": inputs})
    return tables


def _field(default: Any) -> tuple[str, str]:
    """An input's kind, and its default as a person would type it."""
    if isinstance(default, bool):
        return "switch", json.dumps(default)
    if isinstance(default, str):
        return "date" if is_date(default) else "text", default
    if isinstance(default, tuple | Mapping):
        text = json.dumps(plain(default), ensure_ascii=False) if default else ""
        return "list" if isinstance(default, tuple) else "map", text
    decimal = Decimal(default.numerator) / default.denominator
    return "number", f"{decimal:f}" if Fraction(decimal) == default else str(default)


def _digging(deck: Deck) -> dict[str, Any]:
    from lootwright.dungeon import STYLES
    from lootwright.dungeon.digging.steps.stocking import ROOM_INPUTS
    from lootwright.dungeon.planning.pools import DEPTH_RANGE, can_stock

    is_stocked = can_stock(deck)
    return {
        "styles": list(STYLES),
        "isStocked": is_stocked,
        "hasDepth": is_stocked and "depth" in deck.inputs,
        "inputs": [name for name in deck.inputs if is_stocked and name not in (*ROOM_INPUTS, DEPTH_RANGE)],
    }


def _part(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")

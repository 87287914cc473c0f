"""The rates of a table's items and tags, as the command and the server give them."""

from collections.abc import Sequence
from typing import Any

from lootwright.estimate import method_of
from lootwright.odds.result import Odds
from lootwright.wording import as_json


class Listing:
    """`fields` has the figures of each name, for "item" and perhaps "tag". With `items`, no other is calculated."""

    def __init__(self, odds: Odds, items: Sequence[Any] = (), tags: bool = False) -> None:
        self._odds = odds
        self.fields: dict[str, dict[Any, dict[str, Any]]] = {}
        for kind, amounts in {"item": odds, **({"tag": odds.tags} if tags else {})}.items():
            is_chosen = kind == "item" and bool(items)
            names = dict.fromkeys(map(odds.key, items) if is_chosen else amounts)
            later: dict[Any, Any] = {}
            if odds.changes_over_time:
                later = {it: odds.long_run(it) for it in names} if is_chosen else odds.long_runs(tags=kind == "tag")
            self.fields[kind] = {
                name: {"chance": amounts[name].chance, "mean": amounts[name].mean}
                | ({"long_run": later.get(name, 0)} if odds.changes_over_time else {})
                for name in {**names, **later}  # some cannot drop at first
            }
        self.method = method_of(*[each["chance"] for each in self.fields["item"].values()]) if items else odds.method

    @property
    def figures(self) -> list[Any]:
        return [value for group in self.fields.values() for each in group.values() for value in each.values()]

    def to_json(self, **facts: Any) -> dict[str, Any]:
        odds = self._odds
        listed = {
            f"{kind}s": {str(it): as_json(each) for it, each in group.items()} for kind, group in self.fields.items()
        }
        return {
            **header_of(odds, self.method),
            "changes_over_time": odds.changes_over_time,
            **as_json({"empty": odds.empty, **facts}),
            **listed,
        }


def header_of(odds: Odds, method: str) -> dict[str, Any]:
    return {"method": method, "table": odds.table, "rolls": odds.rolls}

"""What a game has changed about one entry, at run time."""

from typing import Any, NamedTuple

from lootwright.errors import UsageError
from lootwright.tables import Entry, Table
from lootwright.tables.origin import Invalid


class Override(NamedTuple):
    """None leaves that part as the deck has it. `rate` is a weight, or a chance if the entry has one."""

    rate: Any = None
    enabled: bool | None = None
    always: bool | None = None

    def is_always(self, entry: Entry) -> bool:
        return entry.always if self.always is None else self.always

    def changed(self, table: Table, entry: Entry, changes: dict[str, Any]) -> "Override":
        """With new values for any of weight, chance, enabled and always."""
        fields = {}
        for key, value in changes.items():
            if value is None:
                continue
            if key in ("weight", "chance"):
                fields["rate"] = _rate(table, entry, key, value)
            elif isinstance(value, bool):
                fields[key] = value
            else:
                raise UsageError(f"{key} is True or False, not {value!r:.40}")
        if fields.get("always") is False and entry.cost == 0:
            raise UsageError(f'entry "{entry.name}" costs no picks, so it must stay "always"', "Use enabled=False.")
        return self._replace(**fields)


NO_OVERRIDE = Override()


def rate_key(table: Table, entry: Entry) -> str:
    return table.way_of(entry, always=False)


def _rate(table: Table, entry: Entry, key: str, value: Any) -> Any:
    if key != rate_key(table, entry):
        raise UsageError(f'entry "{entry.name}" has no {key}', f"Override its {rate_key(table, entry)}.")
    try:
        rate = Entry.READERS[key](key, value).constant
    except Invalid as invalid:
        raise UsageError(str(invalid.problem)) from None
    if rate is None:
        raise UsageError(f"an override's {key} is a number, not a formula")
    return rate

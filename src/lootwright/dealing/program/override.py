"""What a game has changed about one entry, at run time."""

import re
from fractions import Fraction
from typing import Any, NamedTuple

from lootwright.errors import UsageError
from lootwright.formulas import arithmetic
from lootwright.portable import IN_PYTHON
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
        rate = self.rate
        for key, value in changes.items():
            if value is not None and key in ("weight", "chance"):
                rate = _rate(table, entry, key, value)
            elif value is not None and not isinstance(value, bool):
                raise UsageError(f"{key} is True or False, not {value!r:.40}")
        enabled, always = changes.get("enabled"), changes.get("always")
        if always is False and entry.cost == 0:
            raise UsageError(f'entry "{entry.name}" costs no picks, so it must stay "always"', "Use enabled=False.")
        return Override(rate, self.enabled if enabled is None else enabled, self.always if always is None else always)


NO_OVERRIDE = Override()


def rate_key(table: Table, entry: Entry) -> str:
    return table.way_of(entry, always=False)


def _rate(table: Table, entry: Entry, key: str, value: Any) -> Any:
    if key != rate_key(table, entry):
        raise UsageError(f'entry "{entry.name}" has no {key}', f"Override its {rate_key(table, entry)}.")
    if not IN_PYTHON:
        return plain_rate(key, value)
    try:
        rate = Entry.READERS[key](key, value).constant
    except Invalid as invalid:
        raise UsageError(str(invalid.problem)) from None
    if rate is None:
        raise UsageError(f"an override's {key} is a number, not a formula")
    return rate


def plain_rate(key: str, value: Any) -> Any:
    """Exported code has no parser of formulas, so it takes only a number, a ratio or a percentage."""
    text = str(value) if type(value) in (int, float, Fraction, str) else ""
    if not re.fullmatch(r"[0-9]{1,1000}(\.[0-9]{1,1000})?(e[-+]?[0-9]{1,3}|%|/[1-9][0-9]{0,999})?", text):
        raise UsageError(f"a {key} is a number from 0 up, not {value!r:.40}", 'Write 0.25, "1/4" or "25%".')
    top, _, bottom = text.replace("%", "/100").partition("/")
    rate = arithmetic.divide(Fraction(top), Fraction(bottom or "1"))
    if key == "chance" and text == "1":
        raise UsageError("chance 1 could mean 1% or 100%", 'Write "1%" or "100%".')
    if rate > (1 if key == "chance" else 1.7976931348623157e308):
        raise UsageError(f"{key} {text[:40]} is too large", "A chance is from 0 to 100%, and a weight up to 1e308.")
    return rate

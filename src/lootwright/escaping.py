"""Users' text, made safe for the programs that will open what we write."""

from lootwright.errors import printable


def inert_markdown(text: str) -> str:
    """Users' text, with nothing in it that Markdown would obey."""
    return "".join(f"\\{each}" if each in "\\`*_[]<>|&~#$!" else each for each in printable(text))


def inert_cell(value: object) -> object:
    """Text that a spreadsheet would take for a formula gets an apostrophe before it."""
    is_risky = isinstance(value, str) and value.lstrip(" '").startswith(("=", "+", "-", "@", "\t", "\r", "\n"))
    return f"'{value}" if is_risky else value

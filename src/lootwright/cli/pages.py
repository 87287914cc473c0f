"""Pages of HTML that need no other file. All text is escaped here."""

from collections.abc import Mapping
from html import escape
from typing import TYPE_CHECKING

from lootwright.errors import printable

if TYPE_CHECKING:
    from lootwright.cli.reports import Grid

_STYLE = """\
body { font: 16px/1.5 system-ui, sans-serif; max-width: 48rem; margin: 2rem auto; padding: 0 1rem; }
h1, h2, h3, li, th { overflow-wrap: break-word; }
h2 { margin-top: 3rem; border-top: 2px solid #8886; padding-top: 1rem; }
h3 { margin: 1.5rem 0 -1rem; }
nav ul { columns: 14rem; padding-left: 1.2rem; }
figure { margin: 1.5rem 0; overflow-x: auto; }
table { border-collapse: collapse; min-width: 60%; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .8rem; border-bottom: 1px solid #8884; text-align: right; }
tr > :first-child { text-align: left; }
tbody th { font-weight: normal; }
:target { background: #fc04; }"""


def page(title: str, body: list[str]) -> str:
    lines = ["<!doctype html>", '<html lang="en">', '<meta charset="utf-8">']
    lines += ['<meta name="viewport" content="width=device-width">', '<meta name="color-scheme" content="light dark">']
    return "\n".join([*lines, tag("title", title), f"<style>\n{_STYLE}\n</style>", tag("h1", title), *body, "</html>"])


def table(grid: "Grid", places: Mapping[str, str]) -> list[str]:
    """A row whose name has a place on the page links to it."""
    headers = "".join(tag("th", header, scope="col") for header in grid.headers)
    lines = ["<figure><table>", f"<thead><tr>{headers}</tr></thead>", "<tbody>"]
    for name, *cells in grid.rows:
        first = f'<th scope="row">{link(name, places[name])}</th>' if name in places else tag("th", name, scope="row")
        lines.append(f"<tr>{first}{''.join(tag('td', each) for each in cells)}</tr>")
    return [*lines, "</tbody>", "</table></figure>"]


def link(text: str, place: str) -> str:
    return tag("a", text, href=f"#{place}")


def tag(name: str, text: str, **attributes: str) -> str:
    listed = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    return f"<{name}{listed}>{escape(printable(text))}</{name}>"

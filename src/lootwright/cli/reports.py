"""One result in each of its forms: for a terminal, for a program, and for publishing."""

import re
from collections.abc import Callable, Sequence
from html import escape
from typing import Any, NamedTuple

from lootwright.cli import output
from lootwright.errors import printable
from lootwright.escaping import inert_markdown

_NUMBER = re.compile(r"(~?-?[\d,]+)(\.\d+)?%?")
_STYLE = """\
body { font: 16px/1.5 system-ui, sans-serif; max-width: 48rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; margin: 1.5rem 0; min-width: 60%; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .8rem; border-bottom: 1px solid #8884; text-align: right; }
tr > :first-child { text-align: left; }
tbody th { font-weight: normal; }"""


class Grid(NamedTuple):
    """A table whose first column is text, and the others numbers."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    bars: Sequence[float] = ()


class Chart(NamedTuple):
    """`series` maps each name to its values over `x`. Bars have one series."""

    kind: str  # "ranking", "bars" or "lines"
    x: Sequence[Any]
    series: dict[str, Sequence[float]]
    x_label: str
    y_label: str
    is_chance: bool = True


class Report(NamedTuple):
    title: str
    grids: list[Grid]
    notes: list[str]
    json: dict[str, Any]
    records: list[dict[str, Any]]  # the rows of its CSV
    chart: Callable[[], Chart]


def publish(report: Report, form: str) -> None:
    grids = [grid for grid in report.grids if grid.rows]
    if form == "json":
        output.print_json(report.json)
    elif form == "csv":
        _print_csv(report.records)
    elif form == "markdown":
        blocks = [f"## {inert_markdown(report.title)}", *map(_markdown, grids), *map(inert_markdown, report.notes)]
        print("\n\n".join(blocks))
    elif form == "html":
        print(_page(report, grids))
    else:
        print(printable(report.title))
        for grid in grids:
            print()
            names, *numbers = zip(*grid.rows, strict=True)
            output.print_table(grid.headers, list(zip(names, *map(_lined_up, numbers), strict=True)), grid.bars)
        if report.notes:
            print("", *map(printable, report.notes), sep="\n")


def _lined_up(column: Sequence[str]) -> list[str]:
    """So that the decimal points are under each other."""
    matches = [_NUMBER.match(cell) for cell in column]
    tails = [len(cell) - match.end(1) if match else 0 for cell, match in zip(column, matches, strict=True)]
    longest = max(tails)
    return (
        [cell + " " * (longest - tail) for cell, tail in zip(column, tails, strict=True)]
        if longest < 25
        else list(column)
    )


def _print_csv(records: list[dict[str, Any]]) -> None:
    flat = []
    for record in records:
        cells: dict[str, Any] = {}
        for name, value in record.items():
            if name.endswith("_interval"):
                cells |= zip([name.replace("interval", end) for end in ("low", "high")], value, strict=True)
            else:
                cells[name] = value
        flat.append(cells)
    headers = list(dict.fromkeys(name for cells in flat for name in cells)) or ["item", "chance", "mean"]
    output.print_csv([headers, *([cells.get(name) for name in headers] for cells in flat)])


def _markdown(grid: Grid) -> str:
    header, *rows = ([inert_markdown(cell) for cell in row] for row in (grid.headers, *grid.rows))
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def _page(report: Report, grids: list[Grid]) -> str:
    def tag(name: str, text: str, attributes: str = "") -> str:
        return f"<{name}{attributes}>{escape(printable(text))}</{name}>"

    lines = ["<!doctype html>", '<html lang="en">', '<meta charset="utf-8">']
    lines += ['<meta name="viewport" content="width=device-width">', '<meta name="color-scheme" content="light dark">']
    lines += [tag("title", report.title), f"<style>\n{_STYLE}\n</style>", tag("h1", report.title)]
    for grid in grids:
        headers = "".join(tag("th", header, ' scope="col"') for header in grid.headers)
        lines += ["<table>", f"<thead><tr>{headers}</tr></thead>", "<tbody>"]
        for name, *cells in grid.rows:
            lines.append(
                "<tr>" + tag("th", name, ' scope="row"') + "".join(tag("td", each) for each in cells) + "</tr>"
            )
        lines += ["</tbody>", "</table>"]
    return "\n".join([*lines, *(tag("p", note) for note in report.notes), "</html>"])

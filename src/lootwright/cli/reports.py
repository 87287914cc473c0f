"""One result in each of its forms: for a terminal, for a program, and for publishing."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from lootwright.cli import output, pages
from lootwright.errors import printable
from lootwright.escaping import inert_markdown

_NUMBER = re.compile(r"(~?-?[\d,]+)(\.\d+)?%?")


class Grid(NamedTuple):
    """A table whose first column is text, and the others numbers."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    bars: Sequence[float] = ()


class Chart(NamedTuple):
    """`series` maps each name to its values over `x`. Bars have one series.

    Lines may be sorted into `panels`, each with its heading and the names of its series.
    """

    kind: str  # "ranking", "bars" or "lines"
    x: Sequence[Any]
    series: dict[str, Sequence[float]]
    x_label: str
    y_label: str
    is_chance: bool = True
    panels: Mapping[str, Sequence[str]] = {}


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
        tables = [line for grid in grids for line in pages.table(grid, {})]
        print(pages.page(report.title, tables + [pages.tag("p", note) for note in report.notes]))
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

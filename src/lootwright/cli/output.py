"""How commands print."""

import csv
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import Any, TextIO
from unicodedata import east_asian_width

import click

from lootwright.errors import printable
from lootwright.escaping import inert_cell

_BAR_WIDTH = 24
_BAR_STEPS = 1000
_EIGHTHS = " ▏▎▍▌▋▊▉"

force_option = click.option("--force", is_flag=True, help="Replace OUT even if it holds something else, or is read.")


def note(message: str) -> None:
    """A message that is not part of the result."""
    print(printable(message), file=sys.stderr)


def note_lines(text: str) -> None:
    for line in text.split("\n"):
        note(line)


def print_json(value: Any, indent: int | None = 2, out: TextIO | None = None) -> None:
    (out or sys.stdout).write(json.dumps(value, indent=indent, default=str) + "\n")


def print_csv(rows: Iterable[Sequence[Any]], out: TextIO | None = None) -> None:
    csv.writer(out or sys.stdout, lineterminator="\n").writerows([inert_cell(cell) for cell in row] for row in rows)


def print_table(
    headers: Sequence[str], rows: Sequence[Sequence[str]], bars: Sequence[float] = (), text_columns: int = 1
) -> None:
    """Columns after the first `text_columns` are right-aligned. In a terminal each row gets a bar of its size."""
    lines = [[printable(cell) for cell in row] for row in (headers, *rows)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    widths = [min(width, 60) for width in widths]  # one long name must not push every row apart
    in_terminal = sys.stdout.isatty()
    longest = max(bars, default=0) or 1
    for number, line in enumerate(lines):
        gaps = [" " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [cell + gaps[at] if at < text_columns else gaps[at] + cell for at, cell in enumerate(line)]
        text = "  ".join(cells)
        if in_terminal and not number:
            text = styled(text, bold=True)
        elif in_terminal and bars:
            whole, rest = divmod(round(bars[number - 1] / longest * _BAR_WIDTH * 8), 8)
            text += "  " + styled("█" * whole + _EIGHTHS[rest], fg="cyan")
        print(text.rstrip())


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share done so far. A terminal shows a bar once the work proves long."""
    started = monotonic()
    with ExitStack() as shown:
        bar: Any = None

        def advance(done: float) -> None:
            nonlocal bar
            if bar is None and monotonic() - started > 0.3 and sys.stderr.isatty():
                bar = shown.enter_context(click.progressbar(length=_BAR_STEPS, label=label, file=sys.stderr))
            if bar is not None:
                bar.update(max(0, round(done * _BAR_STEPS) - bar.pos))

        yield advance


def styled(text: str, **style: Any) -> str:
    return text if os.environ.get("NO_COLOR") else click.style(text, **style)


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (east_asian_width(each) in "WF") for each in text)

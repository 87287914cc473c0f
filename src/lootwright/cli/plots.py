"""Draws a report's chart."""

import warnings
from collections import Counter
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from textwrap import fill
from typing import Any

from lootwright import wording
from lootwright.cli.reports import Chart
from lootwright.errors import UsageError, printable
from lootwright.extras import require
from lootwright.writing import check_sealed, write_sealed

_MOST_BARS, _MOST_LINES = 100, 10
_METADATA: Any = {".png": {}, ".svg": {"Date": None}}
_COLOUR = "#2a7ab0"
_SETTINGS: Any = {
    "text.parse_math": False,  # a name with two dollar signs stays text
    "svg.fonttype": "none",
    "svg.hashsalt": "lootwright",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
}


def check_save(path: str, force: bool) -> None:
    if Path(path).suffix.lower() not in _METADATA:
        raise UsageError(f"{path}: a chart is a .png or an .svg file", "End its name with one of them.")
    require("plot")
    if not force:
        check_sealed(path, "chart")


def save(chart: Chart, title: str, path: str, force: bool) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    picture = BytesIO()
    with rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        height = 1.6 + 0.22 * min(len(chart.x), _MOST_BARS) if chart.kind == "ranking" else 5
        panels = _panels(chart)
        figure = Figure((9, max(2.5, height, 3.6 * len(panels))), layout="constrained")
        draw = {"ranking": _ranking, "bars": _bars, "lines": _lines}[chart.kind]
        for place, (heading, panel) in enumerate(panels.items(), 1):
            axes = figure.add_subplot(len(panels), 1, place)
            left_out = draw(axes, panel)
            if heading:
                axes.set_title(heading + left_out, loc="left", fontsize=10)
                left_out = ""
        figure.suptitle(fill(printable(title) + left_out, 90, max_lines=3), x=0.01, ha="left", fontweight="bold")
        suffix = Path(path).suffix.lower()
        figure.savefig(picture, format=suffix[1:], dpi=120, metadata=_METADATA[suffix])
    write_sealed({path: picture.getvalue()}, "chart", force)


def _panels(chart: Chart) -> dict[str, Chart]:
    """One in which nothing moves is left out, unless that is so of all."""
    panels = {
        heading: chart._replace(series={name: chart.series[name] for name in names})
        for heading, names in chart.panels.items()
    }
    moving = {heading: panel for heading, panel in panels.items() if any(map(_movement, panel.series.values()))}
    return moving or panels or {"": chart}


def _movement(values: Sequence[float]) -> float:
    """None is left by rounding."""
    return max(values) - min(values) if max(values) > min(values) * (1 + 1e-9) else 0


def _ranking(axes: Any, chart: Chart) -> str:
    (values,) = (each[:_MOST_BARS] for each in chart.series.values())
    bars = axes.barh(range(len(values)), values, color=_COLOUR)
    axes.bar_label(bars, [wording.percent(value) for value in values], padding=3, fontsize=8)
    axes.set_yticks(range(len(values)), [_label(name) for name in chart.x[:_MOST_BARS]], fontsize=9)
    axes.set(xlabel=chart.y_label, ylim=(max(1, len(values)) - 0.4, -0.6))
    axes.margins(x=0.1)
    _scale(axes.xaxis, axes.set_xscale, chart, list(values))
    return f" (the {_MOST_BARS} likeliest of {len(chart.x):,})" * (len(chart.x) > _MOST_BARS)


def _bars(axes: Any, chart: Chart) -> str:
    (values,) = chart.series.values()
    if len(values) > 300:
        axes.vlines(chart.x, 0, values, color=_COLOUR)
    else:
        gap = min((high - low for low, high in zip(chart.x, chart.x[1:], strict=False)), default=1)
        axes.bar([float(x) for x in chart.x], values, 0.85 * gap, color=_COLOUR, edgecolor=_COLOUR)
    _axes(axes, chart, [])
    return ""


def _lines(axes: Any, chart: Chart) -> str:
    kept = sorted(chart.series, key=lambda name: -_movement(chart.series[name]))[:_MOST_LINES]
    if len(kept) < len(chart.series):
        kept = [name for name in kept if _movement(chart.series[name])] or kept
    shown = {name: values for name, values in chart.series.items() if name in kept}
    x = [float(each) if _is_number(each) else _label(each) for each in chart.x]
    style = {"marker": "o", "markersize": 3} if len(x) <= 30 else {}
    lines, drawn = [], Counter[tuple[str, ...]]()
    for values in shown.values():
        drawn[path := tuple([f"{value:.9g}" for value in values])] += 1
        dashes = (0, (4, 4 * drawn[path] - 4)) if drawn[path] > 1 else "-"  # so that the one beneath shows
        lines += axes.plot(x, values, linestyle=dashes, **style)
    if len(shown) > 1 or any(shown):
        axes.legend(lines, map(_label, shown), loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, fontsize=9)
    if all(map(_is_number, chart.x)):  # also where a wait never ends, and has no point
        axes.update_datalim([(each, 0) for each in x], updatey=False)
        axes.autoscale_view()
    _axes(axes, chart, [max(values) for values in shown.values()])
    return f" (the {len(shown)} that move most, of {len(chart.series):,})" * (len(chart.series) > len(shown))


def _axes(axes: Any, chart: Chart, peaks: list[float]) -> None:
    axes.set(xlabel=_label(chart.x_label), ylabel=chart.y_label)
    if all(type(each) is int for each in chart.x):
        axes.xaxis.get_major_locator().set_params(integer=True)
    if not _scale(axes.yaxis, axes.set_yscale, chart, peaks):
        axes.set_ylim(bottom=0)


def _scale(axis: Any, set_scale: Any, chart: Chart, sizes: list[float]) -> bool:
    """Logarithmic, and says so, if the rarest would otherwise not show."""
    sizes = [size for size in sizes if size > 0]
    is_logarithmic = chart.is_chance and bool(sizes) and max(sizes) > 500 * min(sizes)
    if is_logarithmic:
        set_scale("log")
        axis.set_label_text(f"{chart.y_label} (logarithmic)")
    axis.set_major_formatter(lambda value, _: (wording.percent if chart.is_chance else wording.number)(float(value)))
    axis.grid(True)
    return is_logarithmic


def _is_number(value: Any) -> bool:
    return not isinstance(value, str | bool | tuple)


def _label(name: Any) -> str:
    text = printable(str(name))
    return text if len(text) <= 48 else f"{text[:16]}…{text[-31:]}"

"""Options for ECharts. Labels and tooltips come from functions, which it takes as text and not as templates.

Values are plain floats, since NiceGUI cannot send an Estimate.
"""

from typing import Any

from nicegui import ui

from lootwright.designer.page.numbers import percent

_GOLD, _TEAL = "#e0a030", "#2a9d8f"
_TOOLTIP = {
    "confine": True,
    "className": "chart-tip",
    ":formatter": "(p) => Object.assign(document.createElement('div'), {textContent: [p].flat()[0].data.tip})",
}
_LINES = {"lineStyle": {"color": "#8884"}}
_PERCENT_AXIS = {
    "type": "value",
    "splitNumber": 5,
    ":max": "({ max }) => (max > 0.8 ? 1 : null)",
    "splitLine": _LINES,
    "axisLabel": {":formatter": "(value) => +(100 * value).toPrecision(3) + '%'"},
}
_NUMBER_AXIS = _PERCENT_AXIS | {":max": "() => null", "axisLabel": {":formatter": "(value) => value.toLocaleString()"}}


def chart() -> ui.echart:
    return ui.echart({}, renderer="svg").classes("chart")


def draw(target: ui.echart, options: dict[str, Any]) -> None:
    target.options.update({"animation": False, "textStyle": {"fontFamily": "Roboto, sans-serif"}, **options})


def bars(chances: list[tuple[str, float]]) -> dict[str, Any]:
    data = [{"value": float(chance), "tip": f"{label}: {percent(chance)}"} for label, chance in chances]
    series = {"type": "bar", "data": data, "color": _GOLD, "barMaxWidth": 28}
    return _plot({"type": "category", "data": [label for label, _ in chances]}, series)


def line(points: list[tuple[float, float, str]], are_chances: bool = True) -> dict[str, Any]:
    """Each point has its tooltip."""
    data = [{"value": [float(x), float(chance)], "tip": tip} for x, chance, tip in points]
    series = {"type": "line", "data": data, "color": _TEAL, "showSymbol": False, "areaStyle": {"opacity": 0.12}}
    plot = _plot({"type": "value", "min": "dataMin", "max": "dataMax", "splitLine": {"show": False}}, series)
    return plot if are_chances else plot | {"yAxis": _NUMBER_AXIS}


def _plot(across: dict[str, Any], series: dict[str, Any]) -> dict[str, Any]:
    return {
        "grid": {"left": 46, "right": 16, "top": 10, "bottom": 22},
        "tooltip": {**_TOOLTIP, "trigger": "axis"},
        "xAxis": {**across, "axisLine": _LINES, "axisTick": _LINES},
        "yAxis": _PERCENT_AXIS,
        "series": [series],
    }

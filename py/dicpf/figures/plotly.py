"""A Chart as plotly.js data and layout. Plotly reads text as markup, so all of it is escaped here."""

from collections.abc import Sequence
from html import escape
from typing import Any

from dicpf.figures.chart import Area, Axis, Boxes, Chart, Dots, Label, Line

Json = dict[str, Any]


def plot(chart: Chart) -> Json:
    traces = [_trace(mark) for mark in chart.marks if not isinstance(mark, Label)]
    labels = _labels([mark for mark in chart.marks if isinstance(mark, Label) and mark.text])
    margin = dict(zip("trbl", chart.margins, strict=True), autoexpand=False)
    layout = {"xaxis": _axis(chart.x), "yaxis": _axis(chart.y), "margin": margin}
    return {"data": [*traces, labels], "layout": layout}


def _axis(axis: Axis) -> Json:
    return {
        "type": "linear",
        "range": [axis.low, axis.high],
        "tickvals": [value for value, _ in axis.ticks],
        "ticktext": _escaped([text for _, text in axis.ticks]),
        "tickangle": 0,
        "ticklabelstandoff": 5,
        "ticklabeloverflow": "allow",
        "showgrid": axis.grid,
        "gridcolor": "var(--grid)",
        "zeroline": False,
        "fixedrange": True,
    }


def _trace(mark: Dots | Line | Area | Boxes) -> Json:
    colour = f"var(--{mark.colour})"
    if isinstance(mark, Boxes):
        return _boxes(mark) | {"marker": {"color": colour, "opacity": mark.opacity}}
    points = {"x": mark.x, "y": mark.y}
    if isinstance(mark, Dots):
        marker = {"color": colour, "symbol": mark.symbol, "size": mark.size, "opacity": mark.opacity}
        return points | _hints(mark.hints) | {"mode": "markers", "marker": marker, "cliponaxis": False}
    path = points | {"mode": "lines", "hoverinfo": "skip", "opacity": mark.opacity}
    if isinstance(mark, Area):
        return path | {"fill": "toself", "fillcolor": colour, "line": {"width": 0}}
    dash = "6px,4px" if mark.dashed else "solid"
    return path | {"line": {"color": colour, "width": mark.width, "dash": dash}}


def _boxes(mark: Boxes) -> Json:
    return _hints(mark.hints) | {
        "type": "bar",
        "x": [(left + right) / 2 for left, right, _, _ in mark.boxes],
        "width": [abs(right - left) or 1e-9 for left, right, _, _ in mark.boxes],
        "base": [bottom for _, _, bottom, _ in mark.boxes],
        "y": [top - bottom for _, _, bottom, top in mark.boxes],
    }


def _labels(labels: list[Label]) -> Json:
    """All the labels as one trace, which draws far quicker than annotations. Unseen markers set the gaps."""
    return {
        "mode": "markers+text",
        "x": [label.x for label in labels],
        "y": [label.y for label in labels],
        "text": _escaped([label.text for label in labels]),
        "textposition": [label.side for label in labels],
        "textfont": {
            "color": [f"var(--{label.colour})" for label in labels],
            "size": [label.size for label in labels],
        },
        "marker": {"size": [max(label.gap - 1, 0) * 1.6 for label in labels], "opacity": 0},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }


def _hints(hints: Sequence[str]) -> Json:
    return {"hovertext": _escaped(hints), "hoverinfo": "text"} if hints else {"hoverinfo": "skip"}


def _escaped(texts: Sequence[str]) -> list[str]:
    return [escape(text, quote=False) for text in texts]

"""Figures that the first paint does without. The templates hand them over as they render."""

import json
import re
from dataclasses import dataclass, field

from dicpf.builder.assets import Assets
from dicpf.figures import svg
from dicpf.figures.chart import Chart, Figure
from dicpf.paths import SITE
from dicpf.worker.jobs import message
from dicpf.worker.protocol import Update

PICTURE = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="100%" height="100%"><style>{colours}'
    ".drawing{{box-sizing:border-box;height:100%;background:var(--card);font-family:Arial,sans-serif}}"
    '.drawing>svg{{width:100%;height:100%;overflow:visible}}[data-at="345"]{{display:none}}'
    "path{{vector-effect:non-scaling-stroke}}</style>"
    '<foreignObject width="100%" height="100%">{drawing}</foreignObject></svg>'
)


@dataclass
class Deferred:
    assets: Assets
    figures: dict[str, Figure] = field(default_factory=dict)

    def add(self, name: str, figure: Figure) -> bool:
        """Have site/js/deferred.js draw this figure."""
        self.figures[name] = figure
        return True

    def address(self) -> str:
        """Of all that were added, so the page asks for it last."""
        figures = message(Update(self.figures))["figures"]
        return self.assets.add("figures.json", json.dumps(figures, separators=(",", ":")).encode())

    def picture(self, chart: Chart) -> str:
        """The address of an image that stretches as the chart would, for readers without scripts."""
        theme = (SITE / "css/1-theme.css").read_text(encoding="utf-8")
        light, dark = ("".join(re.findall(r"--[\w-]+: #\w+;", part)) for part in theme.split("@media"))
        drawing = svg.drawing(chart, hints=False).replace("&nbsp;", "\xa0")
        drawing = drawing.replace("<div", '<div xmlns="http://www.w3.org/1999/xhtml"', 1)
        drawing = drawing.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
        colours = f":root{{{light}}}@media(prefers-color-scheme:dark){{:root{{{dark}}}}}"
        return self.assets.add("chart.svg", PICTURE.format(colours=colours, drawing=drawing).encode())

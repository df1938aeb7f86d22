"""A Chart as SVG: a drawing that stretches to any width on the page, or a file that stands alone.

Places are percentages of the plotting area, so the browser resizes a drawing with no script.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape

from dicpf.figures import words
from dicpf.figures.chart import Area, Boxes, Chart, Dots, Label, Line
from dicpf.paths import SITE

STRETCHED = '<svg viewBox="0 0 100 100" preserveAspectRatio="none">'
ANCHORS = {"left": "end", "center": "middle", "right": "start"}
# A file's width, and the room around its chart for the axes' titles, in pixels.
WIDTH, PAD, TITLE = 640, 12, 22


def drawing(chart: Chart, *, hints: bool = True) -> str:
    """Markup for the page. It holds both wordings, and names its colours as CSS variables."""
    marks = (_mark(chart, mark, hints) for mark in chart.marks if not isinstance(mark, Label))
    labels = (_label(chart, mark) for mark in chart.marks if isinstance(mark, Label) and mark.text)
    return (
        f'<div class="drawing" style="padding:{"px ".join(map(str, chart.margins))}px">'
        f'<svg aria-hidden="true"><g fill="var(--muted)" font-size="12">{"".join(_ticks(chart))}</g>'
        f'{"".join(marks)}<g class="labels{" halo" * chart.halo}">{"".join(labels)}</g></svg></div>'
    )


def file(chart: Chart, height: int = 320) -> str:
    """The text of an .svg file, in the technical wording: what Save SVG gives from Undergraduate up."""
    titles = [words.in_technical(axis.title) for axis in (chart.x, chart.y)]
    return standalone(drawing(chart), titles, height, light_colours(), technical=True)


def light_colours() -> dict[str, str]:
    light = (SITE / "css/1-theme.css").read_text(encoding="utf-8").partition("@media")[0]
    return dict(re.findall(r"--([\w-]+): (#\w+)", light))


def standalone(
    drawn: str, titles: Sequence[str], height: int, colours: Mapping[str, str], *, technical: bool
) -> str:
    """A drawing at a fixed size, with one wording and no CSS, which editors and LaTeX would not apply."""
    opening, _, body = drawn.removesuffix("</svg></div>").partition('<svg aria-hidden="true">')
    top, right, bottom, left = map(int, re.findall(r"\d+", opening))
    across, down = WIDTH - left - right, height - top - bottom

    def unstretched(found: re.Match[str]) -> str:
        def point(at: re.Match[str]) -> str:
            return f"{at[1]}{float(at[2]) * across / 100:.1f} {float(at[3]) * down / 100:.1f}"

        return "<svg>" + re.sub(r"([ML])([-\d.]+) ([-\d.]+)", point, found[1])

    def with_halos(found: re.Match[str]) -> str:
        rims = f'<g stroke="var(--card)" stroke-width="3" stroke-linejoin="round">{found[1]}</g>'
        return f"{rims}<g>{found[1]}</g>"

    body = re.sub(f"{STRETCHED}(<path [^>]*)", unstretched, body)
    body = re.sub('<g class="labels halo">(.*)</g>', with_halos, body)
    body = re.sub(
        r'<tspan data-at="12">(.*?)</tspan><tspan data-at="345">(.*?)</tspan>', rf"\{1 + technical}", body
    )
    body = re.sub(r' data-(hint|technical)="[^"]*"', "", body).replace("&nbsp;", "\xa0")
    x_title, y_title = (escape(title) for title in titles)
    size = f'width="{WIDTH + 2 * PAD}" height="{height + 2 * (PAD + TITLE)}"'
    whole = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="Helvetica, Arial, sans-serif">'
        f'<rect {size} fill="var(--card)"/><g fill="var(--muted)" font-size="13">'
        f'<text x="{PAD}" y="{PAD + 13}">{y_title}</text>'
        f'<text x="{PAD + WIDTH}" y="{PAD + TITLE + height + 15}" text-anchor="end">{x_title}</text></g>'
        f'<svg x="{PAD + left}" y="{PAD + TITLE + top}" width="{across}" height="{down}" overflow="visible">'
        f"{body}</svg></svg>\n"
    )
    return re.sub(r'(fill="|stroke=")var\(--([\w-]+)\)', lambda it: it[1] + colours.get(it[2], "#000"), whole)


def _x(chart: Chart, value: float) -> float:
    """Rounded, also because the last digits depend on the machine, and builds must give the same bytes."""
    return round(100 * float(chart.x.place(value)), 1) + 0.0


def _y(chart: Chart, value: float) -> float:
    return round(100 - 100 * float(chart.y.place(value)), 1) + 0.0


def _text(text: str, attributes: str) -> str:
    return f"<text {attributes}>{words.in_html(text, tag='tspan')}</text>"


def _ticks(chart: Chart) -> Iterator[str]:
    for value, text in chart.x.ticks:
        x = f"{_x(chart, value):g}%"
        yield f'<line x1="{x}" x2="{x}" y2="100%" stroke="var(--grid)"></line>' * chart.x.grid
        yield _text(text, f'x="{x}" y="100%" dy="18" text-anchor="middle"')
    for value, text in chart.y.ticks:
        y = f"{_y(chart, value):g}%"
        yield f'<line y1="{y}" y2="{y}" x2="100%" stroke="var(--grid)"></line>' * chart.y.grid
        yield _text(text, f'x="-6" y="{y}" dy="4" text-anchor="end"')


def _mark(chart: Chart, mark: Dots | Boxes | Line | Area, hints: bool) -> str:
    if isinstance(mark, Line | Area):
        return _outline(chart, mark)
    return _group(mark, _dots(chart, mark) if isinstance(mark, Dots) else _boxes(chart, mark), hints)


def _group(mark: Dots | Boxes, shapes: list[str], hints: bool) -> str:
    """Each shape has a {} where its hint goes, in the plain wording and, if it differs, the technical one."""
    said = [""] * len(shapes)
    for index, hint in enumerate(mark.hints if hints else ()):
        plain, technical = escape(words.in_plain(hint)), escape(words.in_technical(hint))
        said[index] = f' data-hint="{plain}"' + f' data-technical="{technical}"' * (technical != plain)
    filled = "".join(map(str.format, shapes, said))
    return f'<g fill="var(--{mark.colour})" fill-opacity="{mark.opacity:g}">{filled}</g>'


def _dots(chart: Chart, mark: Dots) -> list[str]:
    radius = mark.size / 2
    turn = ' transform="rotate(45) scale(.92)"' * (mark.symbol == "diamond")
    size = f'width="{mark.size:g}" height="{mark.size:g}"'
    square = f'<rect x="{-radius:g}" y="{-radius:g}" {size}{turn}{{}}></rect>'
    return [
        f'<circle cx="{_x(chart, x):g}%" cy="{_y(chart, y):g}%" r="{radius:g}"{{}}></circle>'
        if mark.symbol == "circle"
        else f'<svg x="{_x(chart, x):g}%" y="{_y(chart, y):g}%" overflow="visible">{square}</svg>'
        for x, y in zip(mark.x, mark.y, strict=True)
    ]


def _boxes(chart: Chart, mark: Boxes) -> list[str]:
    shapes = []
    for left, right, bottom, top in mark.boxes:
        x0, x1 = sorted(min(max(_x(chart, side), 0), 100) for side in (left, right))
        y0, y1 = sorted(min(max(_y(chart, side), 0), 100) for side in (bottom, top))
        shapes.append(
            f'<rect x="{x0:g}%" y="{y0:g}%" width="{x1 - x0:.4g}%" height="{y1 - y0:.4g}%"{{}}></rect>'
        )
    return shapes


def _outline(chart: Chart, mark: Line | Area) -> str:
    """A path cannot take percentages, so it has an SVG of its own that stretches, and cuts it at the axes."""
    steps, pen = [], "M"
    for x, y in zip(mark.x, mark.y, strict=True):
        if x is None or y is None:
            pen = "M"
        else:
            steps.append(f"{pen}{_x(chart, x):g} {_y(chart, y):g}")
            pen = "L"
    look = f'fill="var(--{mark.colour})"'
    if isinstance(mark, Line):
        dashes = ' stroke-dasharray="6 4"' * mark.dashed
        look = f'fill="none" stroke="var(--{mark.colour})" stroke-width="{mark.width:g}"{dashes}'
    return f'{STRETCHED}<path d="{"".join(steps)}" {look} opacity="{mark.opacity:g}"></path></svg>'


def _label(chart: Chart, mark: Label) -> str:
    vertical, horizontal = mark.side.split()
    dx = {"left": -mark.gap, "center": 0, "right": mark.gap}[horizontal]
    dy = {
        "top": -mark.gap - 0.25 * mark.size,
        "middle": 0.3 * mark.size,
        "bottom": mark.gap + 0.75 * mark.size,
    }
    place = f'x="{_x(chart, mark.x):g}%" y="{_y(chart, mark.y):g}%" dx="{dx:g}" dy="{dy[vertical]:.0f}"'
    look = f'text-anchor="{ANCHORS[horizontal]}" font-size="{mark.size:g}" fill="var(--{mark.colour})"'
    return _text(mark.text, f"{place} {look}")

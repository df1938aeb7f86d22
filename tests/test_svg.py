"""Charts as SVG, read back by an XML parser."""

from xml.etree import ElementTree

import pytest

from dicpf.figures import svg
from dicpf.figures.chart import Axis, Boxes, Chart, Dots, Label, Line
from dicpf.figures.words import say

ODD = '<b a="{}">&amp; data-x="y" M1 2 var(--z) "var(--ink)'
CHART = Chart(
    Axis(0, 10, [(5, "five")], say("Gap", "Parity")),
    Axis(100, 200, [(200, ODD)], ODD),
    [
        Dots([2.5], [175], "model", hints=[ODD]),
        Boxes([(8, 4, 100, 250)], "pass", hints=[say("office", "agent")]),
        Line([0, 5, None, 10, 10], [100, 150, None, 100, 200], "ink"),
        Label(5, 150, say("block", "atom")),
    ],
    margins=(10, 20, 10, 20),
)


def test_a_drawing_places_marks_by_their_share_of_the_axes_and_keeps_text_as_text():
    drawn = ElementTree.fromstring(svg.drawing(CHART))
    assert drawn.find(".//circle").attrib == {"cx": "25%", "cy": "25%", "r": "4.5", "data-hint": ODD}
    box = {"x": "40%", "y": "0%", "width": "40%", "height": "100%"}
    assert drawn.find(".//rect").attrib == box | {"data-hint": "office", "data-technical": "agent"}
    assert drawn.find(".//path").get("d") == "M0 100L50 50M100 100L100 0"
    assert ["".join(text.itertext()) for text in drawn.iter("text")] == ["five", ODD, "blockatom"]


@pytest.mark.parametrize("halo", [True, False])
def test_a_file_is_in_pixels_with_its_titles_one_wording_and_real_colours(halo):
    saved = ElementTree.fromstring(svg.file(Chart(**vars(CHART) | {"halo": halo}), height=220))
    assert saved.find(".//{*}path").get("d") == "M0.0 200.0L300.0 100.0M600.0 200.0L600.0 0.0"
    texts = [text.text for text in saved.findall(".//{*}text")]
    assert texts == [ODD, "Parity", "five", ODD, *["atom"] * (1 + halo)]
    painted = {node.get(name) for node in saved.iter() for name in ("fill", "stroke")} - {None, "none"}
    assert {colour[0] for colour in painted} == {"#"}

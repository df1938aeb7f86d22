"""The researcher notes, at the two ends of the reading levels, on a phone."""

import re


def test_general_gets_a_plain_summary_and_researcher_the_detail(new_reader, in_cpython):
    reader = new_reader(viewport={"width": 360, "height": 740}).open("#notes", ready=False)
    section = reader.page.locator("#notes")
    section.get_by_role("list").wait_for()
    plain = section.inner_text()
    assert f"wrong {in_cpython('train.run').values['error']:.1%} of the time" in plain
    assert not re.search(r"[λρβε≥]|AUC|dicpf|atom", plain)

    reader.choose("Researcher")
    section.get_by_role("heading", name="The released scripts").wait_for()
    assert section.get_by_role("table").count() == 6 and "dicpf reproduce" in section.inner_text()
    assert reader.page.evaluate("document.documentElement.scrollWidth") <= 360
    reader.wait_for_python()

"""The build, from top to bottom: tables, dictionaries, assets, pages, and only then the output folder."""

import re
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from dicpf.builder import classroom, hosting, markup, notes, offline, page, typeface
from dicpf.builder.assets import Assets, gather
from dicpf.builder.deferred import Deferred
from dicpf.builder.publish import publish
from dicpf.builder.results import with_ordinary
from dicpf.datasets import dictionaries, tables
from dicpf.evaluation.study import Study
from dicpf.paper import family
from dicpf.paths import SITE

PAGES = ("index.html", "licences.html")


def build(out: Path, data: str | None = None, *, relearn: bool = False) -> None:
    chosen = tables.load(data)
    why = ", as the authors' files cannot be had" if data is None and chosen.name == "crime" else ""
    source = "authors' Crime files" if chosen.name == "authors" else f"bundled {chosen.wording.title} table"
    print(f"Data: the {source}{why}.", flush=True)
    opening = family(chosen)
    offered = {name: chosen if name == opening else tables.load(name) for name in tables.BUNDLED}
    studies = {
        name: with_ordinary(Study(table, dictionaries.for_table(table, relearn=relearn)))
        for name, table in offered.items()
    }
    with threadpool_limits(1):  # The same inputs must build the same bytes on any number of threads.
        publish(render(studies, opening, relearn=relearn), out)
    print(f"Built {out}", flush=True)


def render(studies: dict[str, Study], opening: str, *, relearn: bool = False) -> dict[str, bytes]:
    """Every file of the site, by its path."""
    assets = Assets()
    early = markup.script(SITE / "early.js")
    context: dict[str, Any] = page.context(studies, opening) | {
        "manifest": gather(assets, studies, opening, relearn=relearn),
        "notes": notes.context(studies["crime"]),
        "modules": sorted({path.name for path in SITE.glob("js/*.js")} - {"download.js"}),
        "icon": assets.add("icon.svg", (SITE / "icon.svg").read_bytes()),
        "styles": typeface.add(assets) + _styles(),
        "deferred": Deferred(assets),
        "early": early,
    }
    context |= hosting.context()
    context |= classroom.add(assets, context)
    files = assets.files | {name: markup.render(name, context) for name in PAGES}
    files |= {name: hosting.with_policy(files[name], early) for name in files if name.endswith(".html")}
    return offline.with_service_worker(files, context["manifest"], opening) | {
        "share.png": (SITE / "share.png").read_bytes(),
        ".nojekyll": b"",
    }


def _styles() -> str:
    """The style sheets go inside the page, which saves the first paint a round trip."""
    sheets = "".join(path.read_text(encoding="utf-8") for path in sorted(SITE.glob("css/*.css")))
    return re.sub(r"\s*([{};])\s*", r"\1", re.sub(r"/\*.*?\*/", "", sheets, flags=re.DOTALL))

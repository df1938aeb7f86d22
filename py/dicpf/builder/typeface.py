"""The page's two typefaces, Source Serif and Source Sans, each cut down to the scripts that the page uses."""

from dicpf.builder import vendor
from dicpf.builder.assets import Assets

SERIF, SANS = "@fontsource-variable/source-serif-4", "@fontsource-variable/source-sans-3"
RANGES = {"latin": "U+0-FF,U+131,U+152-153,U+2000-206F,U+20AC,U+2191,U+2193,U+2212", "greek": "U+370-3FF"}
# Each is scaled to the width of its fallback in site/css/1-theme.css, so that lines stay as they are.
FACES = [
    ("Story Serif", SERIF, "latin", "normal", 95),
    ("Story Serif", SERIF, "latin", "italic", 95),
    ("Story Sans", SANS, "latin", "normal", 106),
    ("Story Sans", SANS, "greek", "normal", 106),
]


def add(assets: Assets) -> str:
    """Add the files, and return the rules that name them. Text is painted without waiting for any."""
    rules = []
    for family, package, script, style, size in FACES:
        name = f"{package.split('/')[1]}-{script}-wght-{style}.woff2"
        address = assets.add(name, (vendor.npm_package(package) / "files" / name).read_bytes())
        rules.append(
            f'@font-face{{font-family:"{family}";font-style:{style};font-weight:200 900;font-display:swap;'
            f"size-adjust:{size}%;src:url({address});unicode-range:{RANGES[script]}}}"
        )
    return "".join(rules)

"""The jinja2 environment: escaping on, unknown names refused, formulas turned into MathML."""

import html
import re
import traceback
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError
from jinja2.ext import Extension
from latex2mathml.converter import convert
from markupsafe import Markup

from dicpf.errors import DicpfError
from dicpf.figures import svg, words
from dicpf.paths import TEMPLATES

FORMULA = re.compile(r"\\\((.+?)\\\)|\\\[(.+?)\\\]", re.DOTALL)


class Formulas(Extension):
    r"""In a template, \( … \) is a formula in the line and \[ … \] is one on a line of its own."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return FORMULA.sub(lambda match: _mathml(match[1] or match[2], block=not match[1]), source)


@cache
def _mathml(latex: str, *, block: bool) -> str:
    markup = convert(latex, display="block" if block else "inline")
    markup = re.sub(r' xmlns="[^"]*"| display="inline"', "", markup)
    markup = re.sub(r"&#x[0-9A-F]+;", lambda code: html.escape(html.unescape(code[0])), markup)
    markup = markup.replace("{", "&#123;")  # or jinja2 might take it for its own
    return f'<span class="formula" tabindex="0">{markup}</span>' if block else markup


def environment() -> Environment:
    made = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=[Formulas],
    )
    made.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    made.filters |= {
        "worded": lambda text: Markup(words.in_html(text)),
        "worded_svg": lambda text: Markup(words.in_html(text, tag="tspan")),
        "plain": words.in_plain,
        "percent": words.percent,
        "decimal": words.decimal,
        "drawn": lambda chart, **options: Markup(svg.drawing(chart, **options)),
    }
    made.globals["say"] = words.say
    return made


def render(name: str, context: dict[str, Any]) -> bytes:
    """A page. A mistake in a template is reported with its file and line."""
    try:
        return squeeze(environment().get_template(name).render(context)).encode()
    except TemplateError as error:
        frames = traceback.extract_tb(error.__traceback__)
        places = [
            f"{frame.filename}, line {frame.lineno}" for frame in frames if frame.filename.endswith(".html")
        ]
        raise DicpfError(f"{(places or [name])[-1]}: {error.message}") from error


def script(path: Path) -> str:
    """Without its indentation or its whole-line comments, which are a quarter of its bytes."""
    code = path.read_text(encoding="utf-8")
    return squeeze(re.sub(r"(?m)^ *(//.*|/\*\*(?s:.*?)\*/)\n", "", code))


def squeeze(text: str) -> str:
    """Without the indentation, which is a tenth of a page's bytes. Keep <pre> blocks flush left."""
    return re.sub(r"\n\s+", "\n", text)

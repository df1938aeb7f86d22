"""Frozen dataclasses as versioned JSON. Their annotations are the format, and reading checks against them."""

import json
from collections import Counter
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, ClassVar, Literal, Self, get_args, get_origin, get_type_hints

from dicpf.errors import DicpfError
from dicpf.files.columns import LARGEST
from dicpf.files.notices import quoted

VERSION = 1
KINDS = ("schema", "message", "model")
WORDS = {str: "text", tuple: "a list"}


class Document:
    KIND: ClassVar[str]

    def to_json(self) -> str:
        head = {"format": f"dicpf {self.KIND}", "version": VERSION}
        return json.dumps(head | _parts(self), default=_parts, indent=1, allow_nan=False) + "\n"

    @classmethod
    def from_json(cls, text: str | bytes, name: str = "The text") -> Self:
        try:
            found = json.loads(text, object_pairs_hook=_without_repeats)
        except DicpfError as repeat:
            raise DicpfError(f"{name} is damaged: {repeat}") from None
        except (ValueError, RecursionError) as error:
            where = f", from line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
            raise DicpfError(
                f"{name} is not a dicpf {cls.KIND}, or is cut short: it is not valid JSON{where}."
            ) from None
        kind = found.pop("format", None) if isinstance(found, dict) else None
        if kind != f"dicpf {cls.KIND}":
            other = f"a {kind}, " if kind in [f"dicpf {each}" for each in KINDS] else ""
            raise DicpfError(f"{name} is {other}not a dicpf {cls.KIND}.")
        if (version := found.pop("version", None)) != VERSION:
            raise DicpfError(
                f"{name} is in version {quoted(json.dumps(version))} of its format, and this release reads "
                f"version {VERSION}. If it comes from a newer dicpf, upgrade."
            )
        try:
            return _built(cls, found, cls.KIND)
        except DicpfError as fault:
            raise DicpfError(f"{name} is damaged: {fault}") from None


def require(holds: object, what: str) -> None:
    if not holds:
        raise DicpfError(f"{what}.")


def _parts(value: Any) -> dict[str, Any]:
    """A field that is None is left out."""
    return {name: part for name, part in vars(value).items() if part is not None}


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        ((name, _),) = Counter(name for name, _ in pairs).most_common(1)
        raise DicpfError(f"{quoted(name)} is in it twice.")
    return found


def _built(hint: Any, value: Any, name: str) -> Any:
    origin, inner = get_origin(hint), get_args(hint)
    if origin is UnionType:
        return None if value is None and NoneType in inner else _built(inner[0], value, name)
    if origin is Literal:
        fits, wanted = value in inner, " or ".join(map(str, inner))
    elif hint in (int, float):
        fits, wanted = type(value) in (int, float) and abs(value) <= LARGEST, "a number"
    else:
        shape = dict if is_dataclass(hint) else list if origin is tuple else origin or hint
        fits, wanted = type(value) is shape, WORDS.get(origin or hint, "an object")
    if not fits:
        raise DicpfError(f"{quoted(name)} is {'missing' if value is None else f'not {wanted}'}.")
    if isinstance(hint, type) and is_dataclass(hint):
        hints = get_type_hints(hint)
        return hint(
            **{each.name: _built(hints[each.name], value.get(each.name), each.name) for each in fields(hint)}
        )
    if origin is tuple:
        return tuple(_built(inner[0], each, name) for each in value)
    if origin is dict:
        return {key: _built(inner[1], each, key) for key, each in value.items()}
    return hint(value) if hint in (int, float) else value

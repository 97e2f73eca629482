"""Python source from plain data. Whatever a text holds, it stays a string or a comment."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from portwire.engine.line_text import visible
from portwire.operators.macros import MACRO

WIDTH = 100
INDENT = "    "


@dataclass(frozen=True)
class Brackets:
    """On one line if it fits, and else with a line for each item."""

    opening: str
    items: Sequence[Code]
    closing: str
    separator: str = ","


Code: TypeAlias = str | Brackets


def after(start: str, code: Code) -> Code:
    if isinstance(code, str):
        return start + code
    return Brackets(start + code.opening, code.items, code.closing, code.separator)


def laid_out(code: Code, indent: str = "") -> str:
    line = _one_line(code)
    if isinstance(code, str) or (len(indent + line) < WIDTH and "\n" not in line):
        return indent + line
    items = (laid_out(item, indent + INDENT) + code.separator for item in code.items)
    return "\n".join([indent + code.opening, *items, indent + code.closing])


def _one_line(code: Code) -> str:
    if isinstance(code, str):
        return code
    joint = ", " if code.separator else "\n"
    return code.opening + joint.join(map(_one_line, code.items)) + code.closing


def literal(value: Any, variables: Mapping[str, str]) -> Code:
    """`variables` stand in for the macros of those names."""
    if isinstance(value, str):
        if (match := MACRO.fullmatch(value)) and match[1] in variables:
            return variables[match[1]]
        if len(lines := value.splitlines(keepends=True)) > 1:
            return Brackets("(", [_text(line, variables) for line in lines], ")", separator="")
        return _text(value, variables)
    if isinstance(value, Mapping):
        pairs = [after(f"{string(str(k))}: ", literal(v, variables)) for k, v in value.items()]
        return Brackets("{", pairs, "}")
    if isinstance(value, list | tuple):
        opening, closing = "()" if isinstance(value, tuple) and len(value) > 1 else "[]"
        return Brackets(opening, [literal(item, variables) for item in value], closing)
    if value is None or isinstance(value, int) or (type(value) is float and math.isfinite(value)):
        return repr(value)
    return string(str(value))


def _text(text: str, variables: Mapping[str, str]) -> str:
    pieces = MACRO.split(text)
    if variables.keys().isdisjoint(pieces[1::2]):
        return string(text)
    for place, piece in enumerate(pieces):
        if place % 2 and piece in variables:
            pieces[place] = f"{{{variables[piece]}}}"
        else:
            written = f"%{{{piece}}}" if place % 2 else piece
            pieces[place] = written.replace("{", "{{").replace("}", "}}")
    return "f" + string("".join(pieces))


def string(text: str) -> str:
    if '"' in text:
        return repr(text)
    if "\\" in text and text.isprintable() and not text.endswith("\\"):
        return f'r"{text}"'
    return f'"{repr(text)[1:-1]}"'


def comment(text: str, indent: str = "") -> list[str]:
    lines = map(visible, text.splitlines())
    width = WIDTH - len(indent) - 2
    return [f"{indent}# {part}" for line in lines for part in textwrap.wrap(line, width)]

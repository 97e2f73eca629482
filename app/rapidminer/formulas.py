"""Expressions, as the parameters of a Generate Attributes."""

import re
from collections.abc import Iterable
from typing import Any

from portwire.operators.expressions.vocabulary import SIGNATURES
from portwire.rapidminer.settings import Settings

ISO_DATES = "yyyy-MM-dd HH:mm:ss"
ENGLISH = "English (United States)"
_LITERALS = re.compile(r'"(?:[^"\\]|\\.)*+"|\[(?:[^\]\\]|\\.)*+\]|[%#]\{[^{}]*+\}', re.DOTALL)


def formulas(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    rows = [{"name": name, "expression": expression} for name, expression in pairs]
    return {"function_descriptions": rows}


def listed_formulas(settings: Settings, key: str = "function_descriptions") -> dict[str, Any]:
    for _, expression in settings.pairs(key):
        require_functions(settings, expression)
    return formulas(settings.pairs(key))


def require_functions(settings: Settings, expression: str) -> None:
    for name in re.findall(r"\b([^\W\d]\w*+)\s*+\(", _LITERALS.sub("0", expression)):
        if name not in SIGNATURES:
            settings.obstacles.append(f"RapidMiner's function '{name[:60]}' is not supported.")


def literal(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'


def date_format(settings: Settings) -> str:
    """Names of months and days are known in English only."""
    pattern, locale = settings.text("date_format"), settings.text("locale", ENGLISH)
    settings.text("time_zone")
    if re.search("MMM|E", re.sub("'[^']*'", "", pattern)) and not locale.startswith("English"):
        settings.refuse("locale")
    return pattern

"""Keeping passwords, keys and tokens out of what is handed to others."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import quote, unquote

from portwire.operators.addresses import HIDDEN, PASSWORD_VARIABLE
from portwire.operators.macros import MACRO, filled_in
from portwire.operators.secret_names import may_name_secret, words_of
from portwire.process.model import Process

SHORTEST = 4
"""A shorter secret is hidden only where it is given, or it would blot out ordinary figures."""
_IN_QUERY = re.compile(r"\b(key|sig|signature|code|jwt|sas|session ?(id)?)$")
# People type a password unescaped, even its / and @. Digits before a slash are a port.
_IN_PLACE = (
    re.compile(r"://[^/:\s\[]{0,200}:(?P<secret>(?!\d+/)\S{1,500}|[^/\s]{1,500})@"),
    re.compile(r"://[^/:\s\[]{0,200}:(?P<secret>(?!\d+[/…])[^\s@]{1,500})…"),  # cut short
    re.compile(r"https?://(?P<secret>[^/:\s@?#]{1,500})@"),
    re.compile(r"\b(?:Bearer|Authorization: Basic) (?P<secret>[\w.~+/=-]{8,})"),
    re.compile(r"(?i)\bpassw(?:or)?d ?[:=] (?P<secret>[^\s\"';]+)"),
)
_SETTING = re.compile(r"(?<![\w-])(?P<name>[\w-]{2,60})(?:[\"']? ?[=:] ?(?=[\"'])|=(?!=))")
_VALUE = re.compile(r"""(?:"[^"\n]+"|'[^'\n]+'|\{[^}\n]+\}|[^\s&;"']+)""")


class Secrets:
    """Hides what looks like a secret, and wherever it recurs, what is known to be one."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        spellings = {
            spelling
            for secret in known
            for spelling in (secret, unquote(secret), quote(secret, "", errors="replace"))
            if len(spelling) >= SHORTEST and not MACRO.fullmatch(spelling)
        }
        self._known = sorted(spellings, key=len, reverse=True)

    @classmethod
    def of(cls, process: Process) -> "Secrets":
        graphs = [process.graph, *(g for n in process.nodes.values() for g in n.subprocesses)]
        typed = [
            process.macros,
            *(node.parameters for node in process.nodes.values()),
            *(note.text for graph in graphs for note in graph.notes),
        ]
        return cls(_secrets_in(typed, process.macros))

    def hide(self, text: str) -> str:
        text = HIDDEN.join(_outside_places(text))
        for secret in self._known:
            if secret[:SHORTEST] in text:
                text = _without(secret, text)
        return text


def is_secret_name(name: str) -> bool:
    return name != PASSWORD_VARIABLE and may_name_secret(name)


def is_secret_value(parameter: str, settings: Mapping[str, object]) -> bool:
    """Whether a parameter sets a macro with a secret's name, as in Set Macro."""
    names = (str(settings.get(key, "")) for key in ("name", "macro"))
    return parameter in ("value", "expression") and any(map(is_secret_name, names))


def _places(text: str) -> Iterator[tuple[int, int]]:
    for pattern in _IN_PLACE:
        yield from (match.span("secret") for match in pattern.finditer(text))
    end = 0
    for setting in _SETTING.finditer(text):
        name, start = setting["name"], setting.start()
        in_query = text[start - 1 : start] in ("?", "&") and _IN_QUERY.search(words_of(name))
        is_secret = start >= end and (in_query or is_secret_name(name))
        if is_secret and (value := _VALUE.match(text, setting.end())):
            marks, end = value[0][0] in "\"'", value.end()
            yield value.start() + marks, end - marks


def _outside_places(text: str) -> Iterator[str]:
    """Places may overlap."""
    end = 0
    for start, stop in sorted(_places(text)):
        if start > end:
            yield text[end:start]
        end = max(end, stop)
    yield text[end:]


def _secrets_in(typed: object, macros: Mapping[str, str]) -> Iterator[str]:
    if isinstance(typed, str):
        text = filled_in(typed, macros)
        yield from (text[start:stop] for start, stop in _places(text))
    elif isinstance(typed, Mapping):
        for name, value in typed.items():
            if name == PASSWORD_VARIABLE:
                yield os.environ.get(filled_in(str(value), macros), "")
            elif is_secret_name(name) or is_secret_value(name, typed):
                yield filled_in(str(value), macros) * (not isinstance(value, bool))
            yield from _secrets_in(value, macros)
    elif isinstance(typed, list):
        for item in typed:
            yield from _secrets_in(item, macros)


def _without(secret: str, text: str) -> str:
    whole = re.escape(secret)
    # A short one may well be part of a word.
    text = re.sub(whole if len(secret) >= 8 else rf"(?<![^\W_]){whole}(?![^\W_])", HIDDEN, text)

    def cut_short(match: re.Match[str]) -> str:
        return HIDDEN if secret.startswith(match[0]) else match[0]

    # Long cells and messages are shortened, perhaps in the middle of it.
    return re.sub(rf"{re.escape(secret[:SHORTEST])}[^…']{{0,300}}(?=[…'])", cut_short, text)

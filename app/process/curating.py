"""Edits of the vocabulary, made from a word that the user points at."""

from collections.abc import Callable
from typing import Any

from portwire.ports.errors import PortwireError
from portwire.process import edits
from portwire.process.gestures import add_operator, splice
from portwire.process.layout import COLUMN
from portwire.process.model import EDGE, End, Process, Wire

LISTS = ("replacements", "additional_words", "exceptions")
JOINING = ("generate_n_grams", "join_phrases")


def with_stop_word(process: Process, holder: str, token: str) -> Process:
    def added(parameters: dict[str, Any]) -> dict[str, Any]:
        kept = [word for word in parameters["exceptions"] if word != token]
        return {"additional_words": [*parameters["additional_words"], token], "exceptions": kept}

    box = "My stop words", "filter_stopwords", {"source": "none"}
    return _edited(process, holder, _passed_for(token), box, added)


def with_merged(process: Process, holder: str, token: str, by: str) -> Process:
    def added(parameters: dict[str, Any]) -> dict[str, Any]:
        return {"replacements": [*parameters["replacements"], {"word": token, "by": by}]}

    # Ahead of the user's stop words, so that removing the one removes both.
    passed = (*_passed_for(token), "My stop words")
    return _edited(process, holder, passed, ("Replace Tokens", "replace_tokens", {}), added)


def _passed_for(token: str) -> tuple[str, ...]:
    """A single word is changed before runs are made of it."""
    return () if "_" in token else JOINING


def _edited(
    process: Process,
    holder: str,
    passed: tuple[str, ...],
    box: tuple[str, str, dict[str, Any]],
    change: Callable[[dict[str, Any]], dict[str, Any]],
) -> Process:
    """The token is one that the steps have made, so its box comes last, or is added there."""
    title, key, settings = box
    changed = set()
    for sink in [wire.target for wire in process.graph_at(holder).wires if not wire.target.node]:
        wire = _last_wire(process, holder, sink, passed)
        last = process.nodes.get(name := wire.source.node)
        if not last or last.operator != key or last.disabled:
            x, y = last.position if last else (-COLUMN, 0)
            process, name = add_operator(process, holder, key, settings, (x + COLUMN, y), title)
            process = splice(process, holder, wire, name)
        parameters = dict(process.nodes[name].parameters)
        if any(isinstance(parameters.get(own), str) for own in LISTS):
            raise PortwireError(f"The list of '{name}' is set by a macro. Change that macro.")
        if name not in changed:
            process = edits.set_parameters(process, name, change(parameters))
            changed.add(name)
    return process


def _last_wire(process: Process, holder: str, end: End, passed: tuple[str, ...]) -> Wire:
    sources = process.graph_at(holder).sources
    while (name := sources[end].node) != EDGE and End(name, "doc") in sources:
        if process.nodes[name].operator not in passed and not name.startswith(passed):
            break
        end = End(name, "doc")
    return Wire(sources[end], end)

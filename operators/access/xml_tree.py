"""Parsing XML that anyone may have written."""

import io
from contextlib import suppress
from typing import NoReturn
from xml.etree.ElementTree import Element, ParseError, iterparse
from xml.parsers import expat

from portwire.ports.errors import PortwireError

DEEPEST = 100


class _AtRoot(Exception):
    pass


def parse_xml(data: bytes, complete: bool = True) -> Element:
    """Without namespaces. Entities are refused, so nothing expands and nothing else is read."""
    root: Element | None = None
    data, depth = data.lstrip(), 0
    try:
        _require_no_entities(data)
        for event, element in iterparse(io.BytesIO(data), ("start", "end")):
            if event == "end":
                depth -= 1
                continue
            if (depth := depth + 1) > DEEPEST:
                raise PortwireError(f"The XML is nested over {DEEPEST} deep.", "file")
            root = element if root is None else root
            if "}" in element.tag:
                element.tag = element.tag.rpartition("}")[2]
    except (ParseError, expat.ExpatError, LookupError, ValueError) as error:
        if complete or root is None:
            raise PortwireError(f"The XML is broken: {error}. Correct it.", "file") from None
    assert root is not None
    return root


def _require_no_entities(data: bytes) -> None:
    """They are declared before the root. defusedxml would build all the tree in Python."""

    def refuse(*_: object) -> NoReturn:
        raise PortwireError(
            "The XML declares entities, which are not read. Remove its DOCTYPE.", "file"
        )

    def stop(*_: object) -> NoReturn:
        raise _AtRoot

    parser = expat.ParserCreate()
    parser.EntityDeclHandler, parser.StartElementHandler = refuse, stop
    with suppress(_AtRoot):
        parser.ParseFile(io.BytesIO(data))

"""XML whose repeated elements are rows."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, ParseError

import pyarrow as pa
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from portwire.operators.access.json_rows import table_of
from portwire.operators.access.sources import Source
from portwire.operators.contract import Notes
from portwire.ports.errors import PortwireError, suggestion

if TYPE_CHECKING:
    from portwire.operators.access.retrieve import Retrieve

DEEPEST = 100


def parse_xml(data: bytes, complete: bool = True) -> Element:
    """Without namespaces. Entities are refused, so nothing expands and nothing else is read."""
    root: Element | None = None
    depth = 0
    try:
        for event, element in iterparse(io.BytesIO(data.lstrip()), ("start", "end")):
            if (depth := depth + (1 if event == "start" else -1)) > DEEPEST:
                raise PortwireError(f"The XML is nested over {DEEPEST} deep.", "file")
            root = element if root is None else root
            element.tag = element.tag.rpartition("}")[2]
    except DefusedXmlException:
        raise PortwireError(
            "The XML declares entities, which are not read. Remove its DOCTYPE.", "file"
        ) from None
    except (ParseError, LookupError, ValueError) as error:
        if complete or root is None:
            raise PortwireError(f"The XML is broken: {error}. Correct it.", "file") from None
    assert root is not None
    return root


def read_xml(source: Source, settings: Retrieve, notes: Notes) -> pa.Table:
    (document := Element("")).append(parse_xml(bytes(source.data), source.complete))
    path = settings.row_path or _repeated_path(document)
    notes.guessed("row_path", path)
    rows = _found(document, "." + path if path.startswith("/") else ".//" + path, "row_path")
    if not rows and source.complete:
        tags = Counter(element.tag for element in document[0].iter())
        raise PortwireError(
            f"No element is at '{path}'. {suggestion(path, dict(tags.most_common(50)))}", "row_path"
        )
    if settings.column_paths:
        return table_of(
            [
                {c.name or c.path: _value_at(row, c.path) for c in settings.column_paths}
                for row in rows
            ]
        )
    return table_of([_joined(_fields(row, "")) for row in rows])


def _found(parent: Element, path: str, parameter: str) -> list[Element]:
    try:
        return parent.findall(path)
    except (SyntaxError, TypeError, KeyError, StopIteration):
        raise PortwireError(
            f"'{path}' is no path. Write one like items/item or author/@id.", parameter
        ) from None


def _repeated_path(document: Element) -> str:
    """Of the outermost elements that repeat; failing that, the root's children or the root."""
    path, level = "", [document]
    first_steps = []
    while tags := Counter(child.tag for element in level for child in element):
        tag, count = tags.most_common(1)[0]
        if count == 1:  # go on where most of the content is
            tag = max((child for element in level for child in element), key=len).tag
        path, level = (
            f"{path}/{tag}",
            [child for element in level for child in element if child.tag == tag],
        )
        if count > 1:
            return path
        if len(level[0]) or level[0].attrib:
            first_steps.append(path)
    return first_steps[:2][-1] if first_steps else path


def _text(element: Element) -> str | None:
    """Without the line breaks and indentation of a pretty-printed file."""
    text = "".join(element.itertext())
    return (text.strip() if text[:1] == "\n" or text.isspace() else text) or None


def _fields(element: Element, prefix: str) -> Iterator[tuple[str, str | None]]:
    for name, value in element.attrib.items():
        yield prefix + name.rpartition("}")[2], value or None
    is_prose = any(
        (text or "").strip() for text in (element.text, *(child.tail for child in element))
    )
    if is_prose or (prefix and not len(element) and not element.attrib):
        yield prefix[:-1] or element.tag, _text(element)
    else:
        for child in element:
            yield from _fields(child, f"{prefix}{child.tag}.")


def _joined(fields: Iterable[tuple[str, str | None]]) -> dict[str, str | None]:
    """The values of an element that repeats within a row are joined by |."""
    found: dict[str, list[str]] = {}
    for name, value in fields:
        found.setdefault(name, []).extend([value] if value else [])
    return {name: "|".join(values) or None for name, values in found.items()}


def _value_at(row: Element, path: str) -> str | None:
    steps, at, attribute = path.removesuffix("/text()").rpartition("@")
    if not at or "]" in attribute:
        steps, attribute = path.removesuffix("/text()"), ""
    elements = _found(row, steps.rstrip("/") or ".", "column_paths")
    return (
        "|".join(filter(None, (e.get(attribute) if attribute else _text(e) for e in elements)))
        or None
    )

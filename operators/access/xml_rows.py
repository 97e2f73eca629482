"""XML whose repeated elements are rows."""

from __future__ import annotations

import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, ParseError

import pyarrow as pa
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from portwire.operators.access.json_rows import table_of
from portwire.operators.access.sources import Source
from portwire.operators.contract import Notes
from portwire.ports.errors import Fix, PortwireError, suggestion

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
    path = settings.row_path or _likeliest_path(document, notes)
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


def _likeliest_path(document: Element, notes: Notes) -> str:
    """Of the repeated elements that hold the most; failing that, a lone row."""
    sizes = Counter(dict(_repeats(document, "")))
    root = document[0]
    if not sizes:
        is_wrapper = len(root) == 1 and (len(root[0]) or root[0].attrib)
        return f"/{root.tag}/{root[0].tag}" if is_wrapper else f"/{root.tag}"
    (path, size), *others = sizes.most_common(4)
    if others or 2 * size < _size(root):
        notes.warn(
            f"The rows are taken from '{path}', and the rest is left out. If that is wrong, set "
            "the row path.",
            "row_path",
            [Fix(f"Read {other}", {"row_path": other}) for other, _ in others],
        )
    return path


def _repeats(parent: Element, path: str) -> Iterator[tuple[str, int]]:
    """The outermost elements that repeat, and how much they hold."""
    by_tag = defaultdict(list)
    for child in parent:
        by_tag[child.tag].append(child)
    for tag, children in by_tag.items():
        if len(children) > 1:
            yield f"{path}/{tag}", sum(map(_size, children))
        else:
            yield from _repeats(children[0], f"{path}/{tag}")


def _size(element: Element) -> int:
    return sum(len(inner.attrib) + (not len(inner)) for inner in element.iter())


def _text(element: Element) -> str | None:
    """Without the line breaks and indentation of a pretty-printed file."""
    text = "".join(element.itertext())
    return (text.strip() if text[:1] == "\n" or text.isspace() else text) or None


def _fields(element: Element, prefix: str) -> Iterator[tuple[str, str | None]]:
    tags = {child.tag for child in element}
    for qualified, value in element.attrib.items():
        name = qualified.rpartition("}")[2]
        yield prefix + "@" * (name in tags) + name, value or None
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

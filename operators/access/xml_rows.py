"""XML whose repeated elements are rows."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

import pyarrow as pa

from portwire.operators.access.json_rows import table_of
from portwire.operators.access.sources import Source
from portwire.operators.access.xml_tree import parse_xml
from portwire.operators.contract import Notes
from portwire.ports.errors import Fix, PortwireError, suggestion

if TYPE_CHECKING:
    from portwire.operators.access.retrieve import Retrieve

Fields = defaultdict[str, list[str | None]]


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
    fields = (_fields(row, "", defaultdict(list)) for row in rows)
    return table_of([{name: _joined(values) for name, values in own.items()} for own in fields])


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
    if others or 2 * size < _size([root]):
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
            yield f"{path}/{tag}", _size(children)
        else:
            yield from _repeats(children[0], f"{path}/{tag}")


def _size(elements: Iterable[Element]) -> int:
    return sum([len(e.keys()) + (not len(e)) for outer in elements for e in outer.iter()])


def _text(element: Element) -> str | None:
    """Without the line breaks and indentation of a pretty-printed file."""
    text = "".join(element.itertext()) if len(element) else element.text or ""
    return (text.strip() if text[:1] == "\n" or text.isspace() else text) or None


def _fields(element: Element, prefix: str, found: Fields) -> Fields:
    """Adds to `found`, and returns it."""
    if attributes := element.items():
        tags = {child.tag for child in element}
        for qualified, value in attributes:
            name = qualified.rpartition("}")[2]
            found[prefix + "@" * (name in tags) + name].append(value)
    if "".join([element.text or "", *[child.tail or "" for child in element]]).strip():
        found[prefix[:-1] or element.tag].append(_text(element))
        return found
    for child in element:
        if len(child) or child.keys():
            _fields(child, f"{prefix}{child.tag}.", found)
        else:
            found[prefix + child.tag].append(_text(child))
    return found


def _joined(values: Iterable[str | None]) -> str | None:
    """Those of an element that repeats within a row."""
    return "|".join(filter(None, values)) or None


def _value_at(row: Element, path: str) -> str | None:
    steps, at, attribute = path.removesuffix("/text()").rpartition("@")
    if not at or "]" in attribute:
        steps, attribute = path.removesuffix("/text()"), ""
    elements = _found(row, steps.rstrip("/") or ".", "column_paths")
    return _joined(e.get(attribute) if attribute else _text(e) for e in elements)

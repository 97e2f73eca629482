"""XML as people share it: a whole file, or some operators amid a forum post."""

import re
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from portwire.ports.errors import PortwireError
from portwire.process.file_format import MOST_OPERATORS
from portwire.process.model import DEEPEST

MOST_ELEMENTS = 50 * MOST_OPERATORS
NO_DTD = "It declares a DTD or entities, which no process needs."
_START = re.compile(r"<(?:process|operator)[\s>]")
_END = re.compile(r"</(?:process|operator)\s*>|<(?:operator|connect)\s[^<]*/>")


def is_xml(data: bytes) -> bool:
    start = data[:4096].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
    return start.startswith(b"<") or (not start.startswith(b"{") and b"<operator " in data)


def main_operator(data: bytes) -> tuple[Element, Element | None]:
    """The operator that holds all others, and the context."""
    try:
        top = [_parsed(data.lstrip())]
    except PortwireError as error:
        if isinstance(error, _Excessive) or (excerpt := _excerpt(data)) is None:
            raise
        try:
            top = list(_parsed(excerpt))
        except PortwireError:
            raise error from None
    level = Element("process")
    for element in top:
        children = list(element) if element.tag == "process" else [element]
        for child in children:
            if child.tag == "operator" and child.get("class") == "process":
                return child, element.find("context")
        level.extend(children)
    if level.find("operator[@class]") is None:
        raise PortwireError("It is XML, but not a RapidMiner process.")
    main = Element("operator", {"class": "process"})
    main.append(level)
    return main, None


class _Excessive(PortwireError):
    pass


class _Limited(TreeBuilder):
    """Gives up as soon as it is clear that this is no process, without reading on."""

    depth = elements = operators = 0

    def start(self, tag: Any, attrs: Any, /) -> Element:
        self.depth += 1
        self.elements += 1
        self.operators += tag == "operator"
        if self.depth > 2 * DEEPEST + 20:
            raise _Excessive(f"Its sub-processes nest more than {DEEPEST} deep.")
        if self.operators > MOST_OPERATORS:
            raise _Excessive(f"It has over {MOST_OPERATORS:,} operators.")
        if self.elements > MOST_ELEMENTS:
            raise _Excessive(f"It has over {MOST_ELEMENTS:,} XML elements.")
        return super().start(tag, attrs)

    def end(self, tag: Any, /) -> Element:
        self.depth -= 1
        return super().end(tag)


def _parsed(data: bytes | str) -> Element:
    parser = DefusedXMLParser(target=_Limited(), forbid_dtd=True)
    try:
        parser.feed(data)
        root: Element = parser.close()
    except DefusedXmlException:
        raise _Excessive(NO_DTD) from None
    except (ParseError, LookupError, ValueError) as error:
        raise PortwireError(f"Its XML is broken ({error}).") from None
    return root


def _excerpt(data: bytes) -> str | None:
    """From the first process or operator to the last, under one root."""
    try:
        text = data.decode().replace("\xa0", " ")
    except UnicodeDecodeError:
        return None
    if "<!DOCTYPE" in text or "<!ENTITY" in text:
        raise _Excessive(NO_DTD)
    start, end = _START.search(text), max((m.end() for m in _END.finditer(text)), default=0)
    if not start or end <= start.start() or _START.search(text, end):
        return None
    return "<excerpt>" + re.sub(r"<\?xml[^<>]*>", "", text[start.start() : end]) + "</excerpt>"

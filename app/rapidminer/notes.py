"""A `<description>` as a note of ours."""

import html
import re
from xml.etree.ElementTree import Element

from portwire.process.model import Note, Position

COLOURS = {"orange": "yellow", "gray": "grey", "transparent": "grey"} | {
    colour: colour for colour in ("yellow", "green", "blue", "purple", "red")
}
_HIDDEN = re.compile(r"<(head|style)\b.{0,5000}?</\1>", re.IGNORECASE | re.DOTALL)
_LINE_END = re.compile(r"<(?:br|/p|/div|/h\d|/tr|/?[uo]l)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
LONGEST_NOTE = 20_000


def note_of(description: Element) -> Note | None:
    """At RapidMiner's scale. Where the file gives no size, it is (0, 0)."""
    text = plain_text("".join(description.itertext())[:LONGEST_NOTE])
    size = _number(description, "width"), _number(description, "height")
    colour = COLOURS.get(description.get("color", ""), "yellow")
    return Note(text, position_of(description), size, colour) if text or all(size) else None


def plain_text(markup: str) -> str:
    if _TAG.search(markup):
        markup = _LINE_END.sub("\n", " ".join(_HIDDEN.sub("", markup).split()))
        markup = _TAG.sub("", re.sub(r"(?i)<li\b[^<>]*>", "\n• ", markup))
    lines = (" ".join(line.split()) for line in html.unescape(markup).splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def position_of(element: Element) -> Position:
    return _number(element, "x"), _number(element, "y")


def _number(element: Element, attribute: str) -> int:
    match = re.match(r"-?\d{1,5}", element.get(attribute, ""), re.ASCII)
    return int(match[0]) if match else 0

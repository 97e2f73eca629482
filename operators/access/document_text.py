"""The plain text of a text, HTML, PDF or Word file."""

import re
import threading
from contextlib import suppress
from pathlib import Path

from portwire.operators.access.archives import checked_zip, member_bytes
from portwire.operators.access.files import decode, read_bytes
from portwire.operators.access.html_text import html_text
from portwire.operators.access.said import Said
from portwire.operators.access.xml_tree import parse_xml
from portwire.ports.errors import PortwireError

LARGEST_BYTES = 1 << 30
_PDF_LOCK = threading.Lock()  # PDFium allows one caller at a time


def texts_of(paths: list[Path], encoding: str) -> list[tuple[str | None, str]]:
    return [text_of(path, encoding) for path in paths]


def text_of(path: Path, encoding: str) -> tuple[str | None, str]:
    """The text, and what is wrong with the file, if anything."""
    doubts = Said()
    try:
        with suppress(OSError):  # reading it says what is wrong
            if path.stat().st_size > LARGEST_BYTES:
                return None, "It is over 1 GB. Split it."
        text = _text(path, read_bytes(str(path)), encoding, doubts)
    except PortwireError as error:
        return None, str(error)
    return text or None, "".join(doubts.warnings)


def _text(path: Path, data: bytes, encoding: str, doubts: Said) -> str:
    suffix = path.suffix.lower()
    if data.startswith(b"%PDF") or suffix == ".pdf":
        if not (text := _of_pdf(data)):
            doubts.warn("It has no text; it may be a scan. Run OCR on it first.")
        return text
    if data.startswith((b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise PortwireError("It is an old or encrypted Word file. Save it as .docx.")
    if data.startswith(b"PK\x03\x04") or suffix == ".docx":
        return _of_word(path.name, data)
    text = decode(data, encoding, doubts)
    if suffix in (".html", ".htm", ".xhtml"):
        return html_text(text)[0]
    return re.sub(r"\r\n?", "\n", text)


def _of_pdf(data: bytes) -> str:
    import pypdfium2

    with _PDF_LOCK:
        try:
            document = pypdfium2.PdfDocument(data)
            pages = [page.get_textpage().get_text_range() for page in document]
            document.close()
        except pypdfium2.PdfiumError:
            raise PortwireError("It is damaged or needs a password. Save it again.") from None
    # PDFium marks with U+FFFE where it has joined a word that was hyphenated.
    return "\n".join(pages).replace("\r\n", "\n").replace("\ufffe", "").strip()


def _of_word(name: str, data: bytes) -> str:
    body = parse_xml(member_bytes(checked_zip(name, data), "word/document.xml"))
    for hidden in (*body.iter("Fallback"), *body.iter("tabs")):  # a repeated text box; tab stops
        hidden.clear()
    marks = {"p": "\n", "br": "\n", "tab": "\t", "noBreakHyphen": "-"}
    return "".join(
        (e.text or "") if e.tag == "t" else marks.get(e.tag, "") for e in body.iter()
    ).strip()

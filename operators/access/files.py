"""Opening a user's file, and turning its bytes into text."""

import codecs
import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from mmap import mmap
from pathlib import Path

from portwire.operators.contract import Notes
from portwire.ports.errors import Fix, PortwireError, quoted

ENCODINGS = (
    "UTF-8",
    "UTF-16",
    "Windows-1252",
    "Windows-1251",
    "ISO-8859-1",
    "MacRoman",
    "Shift_JIS",
)
DOUBTFUL = 0.2
"""Below this confidence, the user is shown what the guessed encoding made of the file."""


def read_bytes(file: str, limit: int = -1) -> bytes:
    if not file:
        raise PortwireError(
            "No file is chosen. Choose one.", "file", [Fix("Choose a file…", choose_file="file")]
        )
    path = Path(file)
    if "\0" in file:
        raise PortwireError("The path holds a null character. Choose the file again.", "file")
    if path.is_dir():
        raise PortwireError(f"'{file}' is a folder. Choose a file.", "file")
    try:
        with path.open("rb") as stream:
            return stream.read(limit)
    except FileNotFoundError:
        raise PortwireError(
            f"File not found: '{path.name}' is not in '{path.parent}'. Choose it again, or on the "
            f"command line add --bind {path.name}=PATH.",
            "file",
            [Fix("Find the file…", choose_file="file")],
        ) from None
    except OSError as error:
        message = f"'{file}' cannot be read: {error.strerror}. Check that you may open it."
        raise PortwireError(message, "file") from None


def as_utf8(data: bytes | mmap, encoding: str, notes: Notes, complete: bool) -> bytes | mmap:
    """UTF-8 stays as it is, unchecked and not copied. An empty `encoding` is guessed."""
    confidence = 1.0
    if not encoding:
        encoding, confidence = _guess(data[:], notes)
    if encoding.lower().replace("_", "-") in ("utf-8", "utf8", "utf-8-sig"):
        return data
    return _decoded(data[:], encoding, confidence, notes, complete).encode(errors="replace")


def decode(
    data: bytes | mmap | memoryview,
    encoding: str,
    notes: Notes,
    complete: bool = True,
    keep_mark: bool = False,
) -> str:
    """The text, without a byte-order mark. An empty `encoding` is guessed."""
    encoding, confidence = (encoding, 1.0) if encoding else _guess(bytes(data), notes)
    text = _decoded(bytes(data), encoding, confidence, notes, complete)
    return text if keep_mark else text.removeprefix("\ufeff")


def _guess(data: bytes, notes: Notes) -> tuple[str, float]:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    guess = chardet.detect(data, encoding_era=era, prefer_superset=True, max_bytes=len(data) or 1)
    if guess["encoding"] is None:
        raise PortwireError(
            "The file does not hold text. Choose its format, or set its encoding.", "file"
        )
    encoding = (
        "UTF-8" if data.isascii() and guess["encoding"] == "Windows-1252" else guess["encoding"]
    )
    notes.guessed("encoding", encoding)
    return encoding, guess["confidence"]


def _decoded(data: bytes, encoding: str, confidence: float, notes: Notes, complete: bool) -> str:
    try:
        "".encode(encoding)  # refuses the codecs that are not for text, such as zip
        text = codecs.getincrementaldecoder(encoding)().decode(data, final=complete)
    except UnicodeError as error:
        before = data[: getattr(error, "start", 0)]
        raise PortwireError(
            f"Line {len((before + b'.').splitlines()):,} is not {encoding} text. Set the encoding "
            "that the file was saved in.",
            "encoding",
        ) from None
    except (LookupError, ValueError):
        message = f"'{encoding}' is not an encoding. Choose one such as UTF-8, or leave it empty."
        raise PortwireError(message, "encoding") from None
    if confidence < DOUBTFUL and not text.isascii():
        words = dict.fromkeys(re.findall(r"\w{0,20}[^\x00-\x7f]\w{0,20}", text[:1_000_000]))
        notes.warn(
            f"The encoding is unclear. Read as {encoding}, the file has {quoted(words, 4)}. "
            "If that is wrong, set the encoding.",
            "encoding",
        )
    return text


def files_in(folder: str, recursive: bool = True, shown: Collection[str] = ()) -> list[Path]:
    """In order. Without Office's lock files, and without hidden ones that are not `shown`."""
    found: list[Path] = []
    waiting = [(Path(folder), True)] if folder and "\0" not in folder else []
    while waiting:
        path, is_folder = waiting.pop()
        if not is_folder:
            found.append(path)
            continue
        with suppress(OSError), os.scandir(path) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name, reverse=True):
                if entry.name in shown or not entry.name.startswith((".", "~$", "__MACOSX")):
                    with suppress(OSError):  # such as a link to itself
                        is_folder = recursive and entry.is_dir(follow_symlinks=False)
                        if is_folder or entry.is_file():
                            waiting.append((path / entry.name, is_folder))
    return found


def in_order(paths: Iterable[Path]) -> list[Path]:
    """The same on every system. Paths themselves compare without case on Windows."""
    return sorted(paths, key=lambda path: path.parts)

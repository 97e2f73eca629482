"""From what the user typed to the bytes of one or more files: path, wildcard, URL or archive."""

from __future__ import annotations

import glob
import mmap
import os
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from portwire.operators.access import large_file
from portwire.operators.access.archives import (
    FREE_BYTES,
    MOST_GROWTH,
    PACKED_STARTS,
    PIECE,
    checked_zip,
    decompressed,
    member_pieces,
    too_large,
)
from portwire.operators.access.downloading import download
from portwire.operators.access.files import in_order, read_bytes
from portwire.operators.access.formats import COMPRESSIONS, JSON_LINES, SUFFIXES, data_suffix
from portwire.operators.access.large_file import Mapped, UsersFile, gathered
from portwire.operators.addresses import is_url
from portwire.ports.errors import Fix, PortwireError, quoted

_LIST_OF_OBJECTS = re.compile(rb"(\xef\xbb\xbf)?\s*\[\s*\{")
_LINES_OF_OBJECTS = re.compile(rb"(\xef\xbb\xbf)?\{[^\n]*\}\r?\n\{")


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes | mmap.mmap
    complete: bool = True
    """False if only its head was unpacked."""

    @property
    def is_json_lines(self) -> bool:
        """Of JSON. Many files of lines are called .json, and a few of one list .jsonl."""
        if data_suffix(self.name) in JSON_LINES:
            return not _LIST_OF_OBJECTS.match(self.data)
        return bool(_LINES_OF_OBJECTS.match(self.data, 0, PIECE))


def is_pattern(file: str) -> bool:
    """A file whose name holds * or ? is itself, not a pattern."""
    return bool(set("*?") & set(file)) and not is_url(file) and not Path(file).exists()


def matching_files(file: str) -> list[Path]:
    if not is_pattern(file):
        return [] if is_url(file) or not file else [Path(file)]
    found = glob.glob(file.replace("[", "[[]"), recursive=True)  # noqa: PTH207
    return in_order(path for path in map(Path, found) if path.is_file())


def sources(file: str, members: str, head: int | None) -> Iterator[Source]:
    """With `head`, a packed text is unpacked only so far."""
    if is_url(file):
        data = download(file)
        name = PurePosixPath(unquote(urlsplit(file).path)).name or "download"
        yield from _unpacked(name, data, members, head)
        return
    paths = matching_files(file)
    if file and not paths:
        raise PortwireError(f"No file matches '{file}'. Check the folder and the pattern.", "file")
    read_bytes(str(paths[0]) if paths else "", 0)
    folder = os.path.commonpath(paths) if len(paths) > 1 else paths[0].parent
    for path in paths:
        name = path.relative_to(folder).as_posix()
        for source in _unpacked(name, _contents(path), members, head):
            is_member = len(paths) > 1 and source.name != name
            yield replace(source, name=f"{name}/{source.name}") if is_member else source


def _contents(path: Path) -> bytes | mmap.mmap:
    """A large file is mapped, which spares a copy, and reads only the parts that are used."""
    if not read_bytes(str(path), 1) or path.stat().st_size < large_file.MAPPED_BYTES:
        return read_bytes(str(path))
    with path.open("rb") as stream:
        return Mapped.of(UsersFile(path), stream.fileno())


def _has_head(name: str) -> bool:
    suffix = data_suffix(name)
    return suffix in JSON_LINES or SUFFIXES.get(suffix, "delimited") in ("delimited", "xml")


def _all_or_head(pieces: Iterator[bytes], head: int | None) -> tuple[bytes | mmap.mmap, bool]:
    """With whether that is all."""
    if not head:
        return gathered(pieces), True
    data = b"".join(islice(pieces, head // PIECE + 1))
    return data, len(data) <= head or not next(pieces, b"")


def _unpacked(
    name: str, data: bytes | mmap.mmap, members: str, head: int | None, depth: int = 0
) -> Iterator[Source]:
    start = data[:8]
    is_stream = start.startswith(PACKED_STARTS)
    is_zip = start.startswith(b"PK\x03\x04") and SUFFIXES.get(data_suffix(name)) not in (
        "spreadsheet",
        "stored",
    )
    if is_zip:
        archive = checked_zip(name, data)
        is_zip = not {"xl/workbook.xml", "content.xml", "value.json"} & set(
            archive.namelist()
        ) or name.lower().endswith(".zip")
    if data[257:263] in (b"ustar\0", b"ustar ") and b"\0" in data[:257]:
        raise PortwireError(f"'{name}' is a tar archive. Unpack it, or make it a zip.", "file")
    if not (is_stream or is_zip):
        yield Source(name, data)
    elif depth == 2 or (is_zip and depth):
        raise PortwireError(
            f"'{name}' is an archive inside an archive. Unpack it yourself.", "file"
        )
    elif is_zip:
        for member in _chosen_members(name, archive, members):
            packed = archive.getinfo(member).compress_size
            is_plain = _has_head(member) and PurePosixPath(member.lower()).suffix in SUFFIXES
            pieces = member_pieces(archive, member)
            unpacked, complete = _all_or_head(pieces, head if is_plain else None)
            for source in _unpacked(member, unpacked, "", head, 1):
                if len(source.data) > FREE_BYTES + MOST_GROWTH * packed:
                    raise too_large(name)
                yield replace(source, complete=source.complete and complete)
    else:
        plain = name[: name.rindex(".")] if name.lower().endswith(COMPRESSIONS) else name
        pieces = decompressed(name, data)
        unpacked, complete = _all_or_head(pieces, head if _has_head(plain) else None)
        for source in _unpacked(plain, unpacked, members, head, 2):
            yield Source(name, source.data, complete)


def _chosen_members(name: str, archive: zipfile.ZipFile, pattern: str) -> list[str]:
    files = [
        m.filename
        for m in archive.filelist
        if not m.is_dir()
        and not m.filename.startswith("__MACOSX/")
        and not PurePosixPath(m.filename).name.startswith(".")
    ]
    if pattern:
        chosen = [
            file
            for file in files
            if pattern in (file, PurePosixPath(file).name) or fnmatchcase(file, pattern)
        ]
    else:
        chosen = [file for file in files if data_suffix(file) in SUFFIXES] or files
    if not chosen or (len(chosen) > 1 and not pattern):
        raise PortwireError(
            f"Which file? '{name}' holds {quoted(files) or 'nothing'}. "
            "Name one, or a pattern such as *.csv.",
            "archive_member",
            [Fix(f"Read {file}", {"archive_member": file}) for file in (chosen or files)[:3]],
        )
    return sorted(chosen)

"""Unpacking zips and packed streams, within bounds."""

from __future__ import annotations

import bz2
import gzip
import lzma
import mmap
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from portwire.operators.access.large_file import stream_of
from portwire.ports.errors import PortwireError

FREE_BYTES = 64 << 20
MOST_GROWTH = 200
"""Unpacked data may be this many times its packed size, plus `FREE_BYTES`. Beyond, it is a bomb."""
MOST_MEMBERS = 100_000
PIECE = 1 << 20
_PACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open}
_PACKERS |= dict.fromkeys((b"BZh%d1AY" % level for level in range(1, 10)), bz2.open)
PACKED_STARTS = (*_PACKERS, b"\x28\xb5\x2f\xfd")
"""The last is Zstandard's."""


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except (
        OSError,
        EOFError,
        zlib.error,
        lzma.LZMAError,
        zipfile.BadZipFile,
        RuntimeError,
        KeyError,
    ) as error:
        raise PortwireError(
            f"'{name}' is damaged or encrypted ({error}). Get a new copy, or unpack it yourself.",
            "file",
        ) from None


def too_large(name: str) -> PortwireError:
    return PortwireError(
        f"'{name}' would unpack to over {MOST_GROWTH} times its size. "
        "If you trust it, unpack it yourself.",
        "file",
    )


def checked_zip(name: str, data: bytes | mmap.mmap) -> zipfile.ZipFile:
    """zipfile holds each member to its declared size, so those sizes can be checked first."""
    with unpacking(name):
        archive = zipfile.ZipFile(stream_of(data))
    if len(archive.filelist) > MOST_MEMBERS:
        raise PortwireError(
            f"'{name}' holds over {MOST_MEMBERS:,} files. Unpack it yourself.", "file"
        )
    if sum(member.file_size for member in archive.filelist) > FREE_BYTES + MOST_GROWTH * len(data):
        raise too_large(name)
    return archive


def member_bytes(archive: zipfile.ZipFile, member: str) -> bytes:
    return b"".join(member_pieces(archive, member))


def member_pieces(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """One call would unpack all that is there, whatever the declared size."""
    with unpacking(member), archive.open(member) as stream:
        yield from iter(lambda: stream.read(PIECE), b"")


def decompressed(name: str, data: bytes | mmap.mmap) -> Iterator[bytes]:
    import pyarrow as pa

    packed, size = stream_of(data), 0
    opener = next(
        (opener for magic, opener in _PACKERS.items() if data[:8].startswith(magic)), None
    )
    with unpacking(name):
        stream = opener(packed) if opener else pa.CompressedInputStream(packed, "zstd")
        while piece := stream.read(PIECE):
            if (size := size + len(piece)) > FREE_BYTES + MOST_GROWTH * packed.tell():
                raise too_large(name)
            yield piece

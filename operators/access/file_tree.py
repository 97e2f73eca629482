"""A folder, or a zip or tar archive, as files by their paths. Nothing outside it can be reached."""

import posixpath
import stat
import tarfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from portwire.operators.access.archives import (
    MOST_MEMBERS,
    PACKED_STARTS,
    checked_zip,
    decompressed,
    member_bytes,
)
from portwire.operators.access.downloading import download
from portwire.operators.access.files import read_bytes
from portwire.operators.access.large_file import stream_of
from portwire.operators.addresses import is_url
from portwire.ports.errors import PortwireError

FileTree = dict[str, Callable[[], bytes]]
"""By its path, with forward slashes, what reads each file."""


def folder_tree(folder: Path, files: list[Path]) -> FileTree:
    """Of files that `files_in` has found, which follows no link to a folder."""
    depth, real = len(folder.parts), folder.resolve()
    return {"/".join(path.parts[depth:]): partial(_read_inside, real, path) for path in files}


def _read_inside(folder: Path, path: Path) -> bytes:
    if path.is_symlink() and not path.resolve().is_relative_to(folder):
        raise PortwireError(f"'{path.name}' is a link that leads out of the folder.")
    return read_bytes(str(path))


def archive_tree(location: str) -> FileTree:
    """It is unpacked in memory, never onto the disk."""
    data = download(location) if is_url(location) else read_bytes(location)
    files, links = (_zip if data.startswith(b"PK") else _tar)(location, data)
    tree = {posixpath.normpath(path): read for path, read in files.items()}
    for path, target in links.items():
        if found := tree.get(posixpath.normpath(target)):
            tree[posixpath.normpath(path)] = found
    return {path: tree[path] for path in sorted(tree) if _is_shown(path)}


def _is_shown(path: str) -> bool:
    """Not what lies in hidden folders, nor what macOS adds to an archive."""
    *folders, name = path.split("/")
    return not (name.startswith("._") or any(f.startswith((".", "__MACOSX")) for f in folders))


def _zip(name: str, data: bytes) -> tuple[FileTree, dict[str, str]]:
    archive = checked_zip(name, data)
    files: FileTree = {}
    links = {}
    for member in archive.filelist:
        path, read = member.filename, partial(member_bytes, archive, member.filename)
        if stat.S_ISLNK(member.external_attr >> 16):
            links[path] = posixpath.join(posixpath.dirname(path), read().decode(errors="replace"))
        elif not member.is_dir():
            files[path] = read
    return files, links


def _tar(name: str, data: bytes) -> tuple[FileTree, dict[str, str]]:
    if data.startswith(PACKED_STARTS):
        data = b"".join(decompressed(name, data))
    files: FileTree = {}
    links = {}
    try:
        with tarfile.open(fileobj=stream_of(data), mode="r:", errors="replace") as archive:
            for count, member in enumerate(archive):
                if count == MOST_MEMBERS:
                    raise PortwireError(f"'{name}' holds over {count:,} files. Unpack it yourself.")
                if member.issym() or member.islnk():
                    folder = posixpath.dirname(member.name) if member.issym() else ""
                    links[member.name] = posixpath.join(folder, member.linkname)
                elif member.isfile() and not member.issparse():
                    files[member.name] = partial(_part, data, member.offset_data, member.size)
    except (tarfile.TarError, OSError, ValueError):
        raise PortwireError(
            f"'{name}' is not a zip or tar archive, or it is damaged. Choose one, or a folder."
        ) from None
    return files, links


def _part(data: bytes, start: int, size: int) -> bytes:
    return data[start : start + size]

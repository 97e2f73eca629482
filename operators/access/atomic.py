"""Writing a file so that it is either the old one or the new one, never a part."""

import errno
import os
import secrets
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from portwire.ports.errors import PortwireError

DRAFT_SUFFIX = ".portwire-part"
ABANDONED_SECONDS = 3600
PAUSES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.5)
_REMEDIES: dict[int | None, str] = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), "Free some space"),
    errno.EACCES: "Close it in other programs",  # Windows refuses a file that is open
}


@contextmanager
def replacing(path: Path, durable: bool = True, make_folder: bool = False) -> Iterator[BinaryIO]:
    """`durable` waits for the disk, so that the file also survives a power cut."""
    target = path.resolve()  # a link stays a link
    draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}{DRAFT_SUFFIX}")
    try:
        if make_folder:
            target.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_drafts(target.parent)
        with draft.open("xb") as stream:
            try:
                yield stream
                stream.flush()
                if durable:
                    os.fsync(stream.fileno())
                stream.close()
                if target.exists():
                    shutil.copymode(target, draft)
                _put_in_place(draft, target)
            finally:
                with suppress(OSError):
                    stream.close()
                _remove(draft)
    except OSError as error:
        remedy = _REMEDIES.get(error.errno, "Check the path")
        raise PortwireError(
            f"'{path}' cannot be written: {error.strerror or error}. Nothing there was changed. "
            f"{remedy}, or choose another folder."
        ) from None


def _put_in_place(draft: Path, target: Path) -> None:
    """Windows refuses while anyone reads either file, as a virus scanner does for a moment."""
    for pause in PAUSES:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


@lru_cache
def _remove_abandoned_drafts(folder: Path) -> None:
    """Those of a writer that was killed. Once is enough, as listing a large folder is slow."""
    with suppress(OSError):
        for draft in folder.glob(f".*{DRAFT_SUFFIX}"):
            if draft.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                _remove(draft)


def _remove(draft: Path) -> None:
    with suppress(OSError):
        if not draft.is_symlink():
            draft.chmod(stat.S_IWRITE)  # Windows keeps a read-only file
        draft.unlink()

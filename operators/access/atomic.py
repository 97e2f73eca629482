"""Writing a file so that it is either the old one or the new one, never a part."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from portwire.ports.errors import PortwireError


@contextmanager
def replacing(path: Path, durable: bool = True, make_folder: bool = False) -> Iterator[BinaryIO]:
    """`durable` waits for the disk, so that the file also survives a power cut."""
    target = path.resolve()  # a link stays a link
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        if make_folder:
            target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as stream:
            try:
                yield stream
                stream.flush()
                if durable:
                    os.fsync(stream.fileno())
                stream.close()
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
            finally:
                with suppress(OSError):
                    stream.close()
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise PortwireError(
            f"'{path}' cannot be written: {error.strerror or error}. Nothing there was changed. "
            "Choose another folder, or free some space."
        ) from None

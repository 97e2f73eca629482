"""Room on disk for what is too large to hold."""

import mmap
import tempfile
import threading
import weakref

from portwire.operators.own_folders import cache_root
from portwire.ports.errors import PortwireError


class ScratchFile:
    """It has no name, so it goes with its last user, even if the process is killed."""

    def __init__(self) -> None:
        self.size, self._lock = 0, threading.Lock()
        try:  # not in the system's folder for temporary files, which may itself be in memory
            cache_root().mkdir(mode=0o700, parents=True, exist_ok=True)
            self._file = tempfile.TemporaryFile(dir=cache_root(), buffering=0)  # noqa: SIM115
        except OSError as error:
            raise _no_room(error) from None
        weakref.finalize(self, self._file.close)

    def append(self, data: bytes | memoryview) -> slice:
        """Returns where it stands."""
        start, rest = self.size, memoryview(data).cast("B") if len(data) else memoryview(b"")
        try:
            with self._lock:
                self._file.seek(start)
                while rest:
                    written = self._file.write(rest)
                    rest, self.size = rest[written:], self.size + written
        except OSError as error:
            raise _no_room(error) from None
        return slice(start, self.size)

    def read(self, start: int, stop: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(stop - start)

    def fileno(self) -> int:
        return self._file.fileno()

    def mapped(self) -> mmap.mmap:
        """The system reads only the parts that are used, and may drop them again."""
        return mmap.mmap(self.fileno(), 0, access=mmap.ACCESS_READ)


def _no_room(error: OSError) -> PortwireError:
    return PortwireError(
        f"This much data needs room in '{cache_root()}': {error.strerror}. Free some, or set "
        "PORTWIRE_CACHE_DIR to a folder on another disk."
    )

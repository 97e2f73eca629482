"""Telling that a file has changed, without reading it."""

import sys
from pathlib import Path


def stamp_of(path: Path) -> str:
    """It changes when the file does, even if its time is set back. Empty if there is none."""
    try:
        found = path.stat()
    except (OSError, ValueError):
        return ""
    changed = found.st_ctime_ns
    if sys.platform == "win32":  # there, that is when the file was made
        changed = _change_time(path)
    return f"{found.st_size} {found.st_mtime_ns} {changed} {found.st_ino}"


if sys.platform == "win32":
    import ctypes

    _READ_ATTRIBUTES, _SHARE_ALL, _EXISTING, _FOLDERS_TOO, _BASIC_INFO = 0x80, 7, 3, 0x2000000, 0
    _system = ctypes.WinDLL("kernel32")
    _system.CreateFileW.restype = ctypes.c_void_p

    def _change_time(path: Path) -> int:
        """0 where the file system notes none."""
        opening = _READ_ATTRIBUTES, _SHARE_ALL, None, _EXISTING, _FOLDERS_TOO, None
        file = ctypes.c_void_p(_system.CreateFileW(str(path), *opening))
        info = (ctypes.c_int64 * 5)()  # made, read, written, changed; and the attributes
        _system.GetFileInformationByHandleEx(file, _BASIC_INFO, info, ctypes.sizeof(info))
        _system.CloseHandle(file)
        return int(info[3])

"""What the editor needs of a Linux system. run.py reads this too, so it imports no library."""

import ctypes
import os
import sys

# The libraries that Qt's wheels expect of a Linux system, and their Debian or Ubuntu packages.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libX11.so.6": "libx11-6",
}
X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
WAYLAND_LIBRARIES = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
}


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(map(os.environ.get, names))


def obstacle() -> str:
    """Why the editor cannot open, or nothing. Qt itself would abort the process."""
    if not has_display():
        return "There is no display for the editor. Use portwire run FILE."
    usual = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    if missing := missing_packages(os.environ.get("QT_QPA_PLATFORM") or usual):
        return (
            "The editor needs system libraries that are not installed. On Debian or Ubuntu: "
            f"sudo apt install {' '.join(missing)}"
        )
    return ""


def missing_packages(qt_platform: str) -> list[str]:
    own = {"xcb": X11_LIBRARIES, "wayland": WAYLAND_LIBRARIES}.get(qt_platform, {})
    needed = QT_LIBRARIES | own if sys.platform == "linux" else {}
    return [package for library, package in needed.items() if not _can_load(library)]


def _can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True

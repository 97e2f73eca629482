#!/usr/bin/env python3
"""Installs Portwire into .venv on first use, then starts it. Needs the standard library alone.

python3 run.py              the editor, on an example
python3 run.py test [...]   the tests
python3 run.py ...          any other arguments go to the portwire command
"""

import ctypes
import hashlib
import os
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PORTWIRE = [PYTHON, "-P", "-m", "portwire"]
EXAMPLES = ROOT / "examples"
TERMINAL_COMMANDS = ("run", "check", "show", "convert", "operators", "--help", "--version")
# Between them, these reach the kernels that most processes need.
COMPILING_EXAMPLES = (
    "task-similarity-text",
    "task-similarity",
    "question-tagging",
    "find-duplicates",
    "topics",
    "text-classifier",
)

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


def say(message):
    print(message, file=sys.stderr, flush=True)


def missing_qt_packages(x11=False, wayland=False):
    if sys.platform != "linux":
        return []
    needed = {
        **QT_LIBRARIES,
        **(X11_LIBRARIES if x11 else {}),
        **(WAYLAND_LIBRARIES if wayland else {}),
    }
    missing = []
    for library, package in needed.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    return missing


def install(for_tests):
    """Unless these requirements are installed already."""
    requirements = b"".join(
        (ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")
    )
    digest = hashlib.sha256(requirements + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / "installed.txt"
    installed = stamp.read_text().split() if stamp.exists() and PYTHON.exists() else []
    if digest in installed and ("tests" in installed or not for_tests):
        return
    say("Installing Portwire into .venv. This takes a few minutes, once.")
    try:
        if not PYTHON.exists() or subprocess.call(
            [PYTHON, "-m", "pip", "--version"], stdout=subprocess.DEVNULL
        ):
            venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Cannot make .venv ({error}). On Debian or Ubuntu: sudo apt install python3-venv")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    target = ".[dev]" if for_tests else "."
    if subprocess.call([*pip, "-c", "constraints.txt", "-e", target], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message above says why. Run this again to retry.")
    say("Compiling the fast paths.")
    # pip leaves the bytecode of an editable package to the first start, which may not write it.
    subprocess.call([PYTHON, "-m", "compileall", "-q", "app", "operators", "ports"], cwd=ROOT)
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        pool.map(run_quietly, COMPILING_EXAMPLES)
    stamp.write_text(digest + " tests" * for_tests)


def run_quietly(example):
    command = [*PORTWIRE, "run", EXAMPLES / f"{example}.portwire", "--no-cache"]
    subprocess.run(command, capture_output=True, check=False)


def command_for(arguments):
    if arguments[:1] == ["test"]:
        os.chdir(ROOT)
        return [PYTHON, "-P", "-m", "pytest", *arguments[1:]]
    if arguments and arguments[0] in TERMINAL_COMMANDS:
        return [*PORTWIRE, *arguments]
    example = EXAMPLES / "task-similarity.portwire"
    x11, wayland, chosen = map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    if sys.platform == "linux" and not (x11 or wayland or chosen or arguments):
        say("There is no display, so the example runs on the terminal.")
        return [*PORTWIRE, "run", example]
    missing = missing_qt_packages(x11=x11 and not wayland, wayland=wayland)
    if missing:
        sys.exit(
            "The editor needs system libraries that are not installed. On Debian or Ubuntu:\n"
            f"    sudo apt install {' '.join(missing)} fonts-dejavu-core"
        )
    return [*PORTWIRE, *(arguments or [example, "--run"])]


def main():
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Portwire needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    command = list(map(str, command_for(sys.argv[1:])))
    install(for_tests=sys.argv[1:2] == ["test"])
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()

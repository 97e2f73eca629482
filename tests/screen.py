"""A screen for driving the editor that neither needs nor disturbs a desktop."""

import os
import shutil
import subprocess
import sys

from portwire.gui.system import missing_packages

_servers = []


def can_load_qt():
    return not missing_packages("xcb")


def start_virtual_screen():
    """False if there is none to be had. Other systems than Linux use their own screen."""
    if sys.platform != "linux":
        return True
    if not shutil.which("Xvfb"):
        return False
    # It ends by itself a few seconds after its last window's process.
    options = [
        "-displayfd",
        "1",
        "-screen",
        "0",
        "2800x1600x24",
        "-nolisten",
        "tcp",
        "-terminate",
        "5",
    ]
    _servers.append(
        subprocess.Popen(["Xvfb", *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    )
    os.environ["DISPLAY"] = f":{int(_servers[-1].stdout.readline())}"
    os.environ["QT_QPA_PLATFORM"] = "xcb"
    return True

"""Starting one of our modules as a Python process of its own."""

import subprocess
import sys
from typing import Any


def start_module(module: str, *arguments: str, **streams: Any) -> subprocess.Popen[bytes]:
    # -P keeps the working directory off the path, where a user's `csv.py` would shadow ours.
    command = [sys.executable, "-P", "-u", "-m", module, *arguments]
    hidden = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    return subprocess.Popen(command, creationflags=hidden, **streams)

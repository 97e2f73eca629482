"""Compiles the common kernels before anyone waits for them, by running examples.

`python -m portwire.precompiling` uses up to four cores. The editor starts it in the background.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from portwire.engine.installation import installation
from portwire.examples import FOLDER
from portwire.operators.compiling import compiling
from portwire.operators.kernel_cache import KernelCache

# What people meet first comes first. None of them writes or downloads.
EXAMPLES = (
    "task-similarity",
    "question-tagging",
    "topics",
    "text-classifier",
    "task-similarity-text",
    "find-duplicates",
    "keywords",
    "survey",
    "similar-tools",
)


def run_example(name: str) -> None:
    from portwire import api

    compiling.announce = lambda has_started: None
    api.run(api.load(FOLDER / f"{name}.portwire"), cache=False)


def main(in_background: bool) -> None:
    if in_background:
        psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
    # It lies where the kernels do, so that it goes when they go.
    stamp = Path(KernelCache(main).cache_path, "precompiled.txt")
    versions = str(installation()).encode()
    if stamp.exists() and stamp.read_bytes() == versions:
        return
    if in_background:
        for name in EXAMPLES:
            run_example(name)
    else:
        with ProcessPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
            list(pool.map(run_example, EXAMPLES))
    with suppress(OSError):
        stamp.write_bytes(versions)


if __name__ == "__main__":
    main(in_background="--background" in sys.argv)

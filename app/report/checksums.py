"""The SHA-256 of each file that a run has read."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from portwire.engine.readings import Reading
from portwire.operators.stamps import stamp_of

PIECE_BYTES = 1 << 22
CHANGED = "It has changed since it was read."


class Input(NamedTuple):
    place: str
    readers: list[str]
    size: int | None = None
    checksum: str = ""
    obstacle: str = ""
    """Why it has no checksum."""


def inputs_of(
    read: Mapping[str, frozenset[Reading]], progress: Callable[[float], None]
) -> list[Input]:
    readers = defaultdict(list)
    for step, readings in read.items():
        for reading in readings:
            readers[reading].append(step)
    total, done = max(sum(reading.size for reading in readers), 1), 0

    def advance(size: int) -> None:
        nonlocal done
        done += size
        progress(min(done / total, 1))

    return [_input(reading, readers[reading], advance) for reading in sorted(readers)]


def _input(reading: Reading, readers: list[str], advance: Callable[[int], None]) -> Input:
    found, path = Input(reading.place, readers), Path(reading.place)
    if not reading.stamp:
        return found._replace(obstacle="It is no file on this computer.")
    if stamp_of(path) != reading.stamp:
        return found._replace(obstacle=CHANGED)
    if path.is_file():  # a pipe would give other bytes now, or wait for ever
        with suppress(OSError), path.open("rb") as stream:
            digest = hashlib.sha256()
            while piece := stream.read(PIECE_BYTES):
                digest.update(piece)
                advance(len(piece))
            if stamp_of(path) != reading.stamp:
                return found._replace(obstacle=CHANGED)
            return found._replace(size=reading.size, checksum=digest.hexdigest())
    return found._replace(obstacle="It cannot be read again.")

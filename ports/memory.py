"""Refusing work that would not fit in memory, before it starts."""

import psutil

from portwire.ports.errors import PortwireError


def require_memory(needed: float, what: str, way_out: str) -> None:
    free = psutil.virtual_memory().available
    if needed > free:
        raise PortwireError(
            f"{what}: about {needed / 1e9:,.1f} GB, and {free / 1e9:,.1f} GB are free. {way_out}"
        )

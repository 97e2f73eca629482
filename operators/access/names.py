"""Column names from a file's header."""

import unicodedata
from collections.abc import Iterable

from portwire.ports.schema import unused_name


def column_names(header: Iterable[str]) -> list[str]:
    """Trimmed, never empty and never repeated."""
    written = [unicodedata.normalize("NFC", name).strip() for name in header]
    taken, names = set(written), {}
    for position, name in enumerate(written):
        if not name or name in names:
            name = unused_name(name or f"att{position + 1}", taken)
            taken.add(name)
        names[name] = position
    return list(names)

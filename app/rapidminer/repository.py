"""Repository entries as files beside the process."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from portwire.operators.access.formats import STORED_SUFFIX
from portwire.operators.macros import MACRO, filled_in

FOLDER = "repository"


@dataclass
class Repository:
    """Where the process lay in its repository is not recorded. So a relative location is taken
    for the absolute one in the same file that ends alike, if there is just one."""

    folder: Path
    macros: Mapping[str, str]
    locations: list[str]
    """All that the process names."""
    stored: dict[tuple[str, ...], str] = field(default_factory=dict)

    def file_to_write(self, location: str) -> str:
        return self.stored.setdefault(self._entry(location), self._file(location))

    def file_to_read(self, location: str) -> str:
        """What a Store has written, in this process or an earlier one. Else the entry's name."""
        if file := self.stored.get(self._entry(location)):
            return file
        with suppress(OSError):
            if (self.folder / (file := self._file(location))).is_file():
                return file
        # Without its slashes, `//Local Repository/x` cannot be taken for a network path.
        return location.lstrip("/\\")

    def _file(self, location: str) -> str:
        """Always inside our folder, whatever the location climbs to."""
        is_plain = not re.search(r"[/\\]|\.\.", "".join(self._values(location)))
        parts = _parts(location) if is_plain and MACRO.search(location) else self._entry(location)
        return "/".join((FOLDER, *parts)) + STORED_SUFFIX if parts else ""

    def _entry(self, location: str) -> tuple[str, ...]:
        own = _parts(text := self._expanded(location))
        alike = [parts for parts in self._absolute if own and parts[-len(own) :] == own]
        return alike[0] if len(alike) == 1 and not text.startswith("/") else own

    @cached_property
    def _absolute(self) -> set[tuple[str, ...]]:
        return {_parts(text) for text in map(self._expanded, self.locations) if _is_ours(text)}

    def _values(self, location: str) -> list[str]:
        return [self.macros.get(name, "") for name in MACRO.findall(location)]

    def _expanded(self, location: str) -> str:
        return filled_in(location, self.macros)


def _is_ours(location: str) -> bool:
    return location.startswith("/") and not location.startswith("//Samples/")


def _parts(location: str) -> tuple[str, ...]:
    """Its folders and its name, without the repository's name and any steps upwards."""
    parts: list[str] = []
    for part in re.split(r"[/\\]", re.sub(r"^//[^/]*", "", location)):
        if part.strip() == "..":
            parts = parts[:-1]
        elif part.strip(". "):
            parts.append(part.replace(":", "_"))
    return tuple(parts)

"""Which files a result came from, and how they stood when they were read."""

from pathlib import Path
from typing import NamedTuple

from portwire.operators.addresses import is_url
from portwire.operators.contract import Holder, Operator
from portwire.operators.parameters import file_parameters
from portwire.operators.stamps import stamp_of


class Reading(NamedTuple):
    place: str
    """A path, or an address."""
    stamp: str = ""
    """Empty for an address, whose content cannot be looked at again."""

    @property
    def size(self) -> int:
        return int(self.stamp.partition(" ")[0] or 0)


def readings_of(operator: Operator) -> set[Reading]:
    """To be taken just before it runs. A loop only lists its files: the boxes inside read them."""
    if operator.writes or isinstance(operator, Holder):
        return set()
    paths, addresses = operator.files(), set()
    if operator.is_volatile:
        named = [text for n in file_parameters(type(operator)) if (text := getattr(operator, n))]
        addresses = {Reading(text) for text in named if is_url(text)}
        # SQLite keeps its latest changes in a second file.
        paths = [*paths, *(Path(text + end) for text in named for end in ("", "-wal"))]
    return addresses | {Reading(str(path), stamp) for path in paths if (stamp := stamp_of(path))}

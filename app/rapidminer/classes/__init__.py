"""RapidMiner's operator classes. Each module here has the `ENTRIES` of one area."""

import pkgutil
from functools import cache
from importlib import import_module

from portwire.rapidminer.entry import Entry


@cache
def areas() -> dict[str, tuple[Entry, ...]]:
    """By the name of the module."""
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return {name: tuple(import_module(f"{__name__}.{name}").ENTRIES) for name in names}


@cache
def entries() -> dict[str, Entry]:
    """By each spelling of the class."""
    return {n: entry for area in areas().values() for entry in area for n in entry.classes.split()}

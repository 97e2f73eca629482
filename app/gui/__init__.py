"""The editor: the only code that imports Qt."""

from typing import Any

OBJECT: type[Any] = object
"""For a signal that carries a Python object, whose type each slot declares."""

"""Portwire: a dataflow editor for text mining. `load` and `run` use a process from Python."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from portwire.api import load, run

__all__ = ["load", "run"]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("portwire.api"), name)
    raise AttributeError(f"module 'portwire' has no attribute '{name}'")

"""Portwire: a dataflow editor for text mining.

`load` and `run` use a process from Python, and `op` has every operator as a function.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from portwire import op
    from portwire.interface.estimators import Classifier, Clusterer, Regressor, Tagger, Transformer
    from portwire.interface.handing_in import table
    from portwire.interface.processes import Process, Results, load, run
    from portwire.interface.result import Result
    from portwire.interface.session import PortwireWarning, session
    from portwire.ports.errors import PortwireError

__all__ = [
    "Classifier",
    "Clusterer",
    "PortwireError",
    "PortwireWarning",
    "Process",
    "Regressor",
    "Result",
    "Results",
    "Tagger",
    "Transformer",
    "load",
    "op",
    "run",
    "session",
    "table",
]
_MODULES = {
    "interface.estimators": ("Classifier", "Clusterer", "Regressor", "Tagger", "Transformer"),
    "interface.handing_in": ("table",),
    "interface.processes": ("Process", "Results", "load", "run"),
    "interface.result": ("Result",),
    "interface.session": ("PortwireWarning", "session"),
    "ports.errors": ("PortwireError",),
}

if not TYPE_CHECKING:  # or type checkers would accept any name

    def __getattr__(name):
        if name == "op":
            return import_module("portwire.op")
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"portwire.{module}"), name)
        raise AttributeError(f"module 'portwire' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__

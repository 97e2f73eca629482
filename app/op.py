"""Every operator as a function: `op.tokenize`, `op.cross_validation`, and those of plug-ins."""

from collections.abc import Callable

from portwire.interface.functions import function_of
from portwire.interface.result import Result
from portwire.interface.signatures import identifier
from portwire.operators.catalogue import catalogue
from portwire.ports.errors import suggestion


def __getattr__(name: str) -> Callable[..., Result] | list[str]:
    if name == "__all__":
        return __dir__()
    if not name.startswith("__"):
        if kind := catalogue().get(name):
            return function_of(kind)
        for key in catalogue():
            if identifier(key) == name:
                return function_of(catalogue()[key])
        raise AttributeError(f"There is no operator '{name}'. {suggestion(name, __dir__())}")
    raise AttributeError(name)


def __dir__() -> list[str]:
    return list(map(identifier, catalogue()))

"""Operators of other packages, found through their entry points."""

import inspect
import json
import re
import sys
from collections.abc import Container
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from portwire.operators.contract import Operator
from portwire.operators.parameters import defaults, specs
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType

ENTRY_POINTS = "portwire.operators"


@dataclass
class PlugIns:
    operators: dict[str, type[Operator]] = field(default_factory=dict)
    editions: dict[str, str] = field(default_factory=dict)
    """By key: names the code that was loaded, so that no result of other code is served."""
    faults: list[str] = field(default_factory=list)


def load_plug_ins(our_keys: Container[str]) -> PlugIns:
    """Whatever goes wrong with one operator is noted, and leaves the others alone."""
    found = PlugIns()
    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda p: (_package(p), p.name)):
        try:
            with redirect_stdout(sys.stderr):  # standard output may be a JSON document
                kind = _checked(point.load())
            if kind.key in our_keys or kind.key in found.operators:
                owner = "Portwire" if kind.key in our_keys else found.operators[kind.key].plug_in
                raise PortwireError(f"Its key '{kind.key}' is taken by {owner}.")
            edition = f"{point.dist and point.dist.version} {_file(kind).stat().st_mtime_ns}"
        except (Exception, SystemExit) as error:
            found.faults.append(
                f"The plug-in '{_package(point)}' is broken, so its operator '{point.name}' is "
                f"left out. {described(error)} Update it, or pip uninstall {_package(point)}."
            )
        else:
            kind.plug_in = _package(point)
            found.operators[kind.key] = kind
            found.editions[kind.key] = edition
    return found


def described(error: BaseException) -> str:
    if isinstance(error, PortwireError):
        return str(error)
    return f"{type(error).__name__}: {str(error)[:300]}".rstrip(".: ") + "."


def icon_of(kind: type[Operator]) -> bytes:
    """`KEY.svg` beside its module. Empty if there is none."""
    path = _file(kind).with_name(f"{kind.key}.svg")
    return path.read_bytes() if path.is_file() else b""


def _file(kind: type[Operator]) -> Path:
    return Path(inspect.getfile(kind))


def _package(point: EntryPoint) -> str:
    return (point.dist and point.dist.name) or point.module


def _checked(kind: object) -> type[Operator]:
    """All that the palette, the forms and the files rely on."""
    if not (isinstance(kind, type) and issubclass(kind, Operator)):
        raise PortwireError("Its entry point is no subclass of Operator.")
    for name in ("key", "title", "example", "__doc__"):
        if not (isinstance(text := getattr(kind, name, None), str) and text.strip()):
            raise PortwireError(f"It has no {'docstring' if name == '__doc__' else name}.")
    if not re.fullmatch(r"[a-z][a-z0-9_]*", kind.key):
        raise PortwireError("Its key must be small letters, digits and _.")
    for name in ("inputs", "outputs", "inner_sources", "inner_sinks", "keywords"):
        item, items = str if name == "keywords" else Port, getattr(kind, name)
        if not (isinstance(items, tuple) and all(isinstance(each, item) for each in items)):
            raise PortwireError(f"Its {name} must be a tuple of {item.__name__}.")
        if item is Port and not all(isinstance(port.type, PortType) for port in items):
            raise PortwireError(f"Each of its {name} needs a PortType.")
    if kind.run is Operator.run:
        raise PortwireError("It has no run method.")
    kind.model_rebuild()
    try:
        json.dumps(defaults(kind))
    except (RuntimeError, LookupError, TypeError, AttributeError):
        raise PortwireError(
            "Each of its fields must be declared with parameter(), and have a type that forms show."
        ) from None
    if any(spec.when.keys() - specs(kind).keys() for spec in specs(kind).values()):
        raise PortwireError("The `when` of a parameter names one that it does not have.")
    for values in kind.presets.values():
        kind.model_validate(values)
    return kind

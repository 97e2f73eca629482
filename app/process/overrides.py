"""Changes to a process for one run: macros, parameters and files given by its caller."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from portwire.operators.access.formats import STORED_SUFFIX
from portwire.operators.macros import MACRO, filled_in
from portwire.operators.parameters import PATHS, specs, typed, unknown_parameter
from portwire.ports.errors import PortwireError, suggestion
from portwire.process.edits import set_parameters
from portwire.process.model import Node, Process
from portwire.process.paths import located, path_macros, written_paths


class CallError(PortwireError):
    """The call is wrong, not the process."""


def find_node(process: Process, name: str) -> Node:
    if name not in process.nodes:
        raise CallError(f"The process has no operator '{name}'. {suggestion(name, process.nodes)}")
    return process.nodes[name]


def with_macros(process: Process, macros: Mapping[str, object]) -> Process:
    """A macro that starts a path is relative to the working directory, as its caller is."""
    paths = path_macros(process)
    values = {n: located(str(v), Path.cwd()) if n in paths else str(v) for n, v in macros.items()}
    return replace(process, macros={**process.macros, **values})


def with_parameter(process: Process, operator: str, name: str, value: Any) -> Process:
    kind = find_node(process, operator).kind
    if kind is None:
        return set_parameters(process, operator, {name: value})
    if name not in specs(kind):
        raise CallError(f"{operator}: {unknown_parameter(name, kind)}")
    spec = specs(kind)[name]
    if spec.kind in PATHS and not MACRO.match(str(value)):
        value = located(str(value), Path.cwd())
    return set_parameters(process, operator, {name: typed(spec, value)})


def with_bindings(process: Process, bindings: Mapping[str, str | Path]) -> Process:
    """Each file whose last part is a key is replaced by that key's path."""
    seen = set()
    for node, name, text in list(written_paths(process)):
        text = filled_in(text, process.macros)
        last = re.split(r"[/\\]", text.rstrip("/\\"))[-1]
        names, kind = {last}, process.nodes[node].kind
        if kind and not kind.writes:
            names.add(last.removesuffix(STORED_SUFFIX))  # a repository entry has no suffix
        seen |= names
        for bound in names & bindings.keys():
            process = with_parameter(process, node, name, bindings[bound])
    for unused in bindings.keys() - seen:
        raise CallError(f"The process reads no file called '{unused}'. {suggestion(unused, seen)}")
    return process

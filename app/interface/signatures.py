"""How an operator is spelled as a Python function. It imports no heavy library."""

import keyword
import re
import textwrap
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from inspect import Parameter, Signature
from os import PathLike
from typing import Any, Literal

from portwire.operators.contract import Operator
from portwire.operators.parameters import PATHS, Kind, Spec, specs
from portwire.ports.port import Port

STEPS = "steps"
"""The argument that takes a sub-process."""
BOX = "box"
"""The argument that names the box, as `Operator.parameter` and messages need."""

_TYPES: dict[Kind, Any] = {
    Kind.SWITCH: bool,
    Kind.INTEGER: int,
    Kind.NUMBER: float,
    Kind.CELL: str | float,
    Kind.COLUMNS: Sequence[str],
    Kind.WORDS: Sequence[str],
    Kind.ROWS: Sequence[Any] | Mapping[str, Any],
    **dict.fromkeys(PATHS, str | PathLike[str]),
}


def identifier(text: str) -> str:
    """`per 2` becomes `per_2`. Empty if the text has no Latin letter or digit."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = "_".join(re.findall(r"[A-Za-z0-9]+", plain))
    return "_" * name[:1].isdigit() + name + "_" * keyword.iskeyword(name)


@cache
def keywords(kind: type[Operator]) -> dict[str, Spec]:
    """Its parameters by their Python names."""
    taken = {STEPS, BOX, *(identifier(port.name) for port in kind.inputs)}
    named = ((identifier(name), spec) for name, spec in specs(kind).items())
    return {name + "_" * (name in taken): spec for name, spec in named}


def can_wait(kind: type[Operator]) -> bool:
    """Whether a call without its first input stands for a step in a list."""
    first = kind.inputs[0] if kind.inputs else None
    return bool(first and not (first.optional or first.many or kind.writes))


def first_name(port: Port) -> str:
    """`out 1` for a port that stands for many."""
    return port.name + " 1" * port.many


def main_output(kind: type[Operator]) -> str:
    """The port that a call's result stands for."""
    return next(map(first_name, kind.outputs), "")


def numbered_sources(kind: type[Operator], count: int) -> list[str]:
    """The arguments of a sub-process, with so many of each numbered port."""
    return [
        f"{port.name} {number}" if port.many else port.name
        for port in kind.inner_sources
        for number in range(1, count + 1 if port.many else 2)
    ]


@cache
def signature_of(kind: type[Operator]) -> Signature:
    """Inputs come first. An operator that has none takes its first parameter by position."""
    arguments: list[Parameter] = []
    for port in kind.inputs:
        arguments.append(_input(port, kind, arguments))
    if kind.inner_sinks:
        arguments.append(
            Parameter(STEPS, Parameter.KEYWORD_ONLY, default=None, annotation="Steps | None")
        )
    for name, spec in keywords(kind).items():
        how = Parameter.KEYWORD_ONLY if arguments else Parameter.POSITIONAL_OR_KEYWORD
        arguments.append(Parameter(name, how, default=spec.default, annotation=_type(spec)))
    arguments.append(Parameter(BOX, Parameter.KEYWORD_ONLY, default="", annotation=str))
    return Signature(arguments, return_annotation="Result")


def _input(port: Port, kind: type[Operator], earlier: list[Parameter]) -> Parameter:
    name = identifier(port.name)
    is_late = any(other.kind is Parameter.VAR_POSITIONAL for other in earlier)
    how = Parameter.KEYWORD_ONLY if is_late else Parameter.POSITIONAL_OR_KEYWORD
    if port.many and is_late:
        return Parameter(name, how, default=(), annotation="Sequence[Data | None]")
    if port.many:
        return Parameter(name, Parameter.VAR_POSITIONAL, annotation="Data | None")
    if port.optional or can_wait(kind) or any(other.default is None for other in earlier):
        return Parameter(name, how, default=None, annotation="Data | None")
    return Parameter(name, how, annotation="Data")


def _type(spec: Spec) -> Any:
    if spec.kind is Kind.CHOICE:
        return Literal[spec.choices]
    return str | Sequence[Any] if spec.name == "values" else _TYPES.get(spec.kind, str)


def help_of(kind: type[Operator]) -> str:
    """A docstring in NumPy's layout."""
    parts = [textwrap.fill(text, 88) for text in (*kind.help(), f"Example: {kind.example}")]
    entries = [(identifier(port.name), f"Input: {port.title}.") for port in kind.inputs]
    if kind.inner_sinks:
        sides = (_listed(kind.inner_sources), _listed(kind.inner_sinks))
        text = "The boxes inside: a list of steps, or a function that takes {} and returns {}."
        entries.append((STEPS, text.format(*sides)))
    entries += [(name, _meaning(spec)) for name, spec in keywords(kind).items()]
    entries.append((BOX, "Its name, in messages and for a search that varies its parameters."))
    lines = [f"{name}\n{_indented(text)}" for name, text in entries]
    parts.append("\n".join(["Parameters", "----------", *lines]))
    outputs = f"The value at {main_output(kind)}. Its attributes: {_listed(kind.outputs)}."
    return "\n\n".join([*parts, f"Returns\n-------\nResult\n{_indented(outputs)}"])


def _listed(ports: Sequence[Port]) -> str:
    return ", ".join(f"{identifier(p.name)}{'_N' * p.many} ({p.title})" for p in ports)


def _meaning(spec: Spec) -> str:
    sentences = [f"{spec.label}.", spec.help]
    if spec.fields:
        fields = (
            field.name + f" ({', '.join(field.choices)})" * (field.kind is Kind.CHOICE)
            for field in spec.fields
        )
        sentences.append(f"Each row is a tuple or a dict of: {', '.join(fields)}.")
    if spec.when:
        sentences.append(f"Only if {condition_of(spec)}.")
    return " ".join(filter(None, sentences))


def condition_of(spec: Spec) -> str:
    """When a parameter counts, in words."""
    return " and ".join(
        f"{name} is {' or '.join(map(repr, wanted))}" for name, wanted in spec.conditions.items()
    )


def _indented(text: str) -> str:
    return textwrap.fill(text, 88, initial_indent="    ", subsequent_indent="    ")

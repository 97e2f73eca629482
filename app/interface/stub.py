"""The text of `op.pyi`, from which type checkers and editors learn the operators' functions."""

import inspect
import re

from portwire.interface.signatures import help_of, identifier, signature_of
from portwire.interface.source_text import INDENT, Brackets, laid_out
from portwire.operators.catalogue import built_in
from portwire.operators.contract import Operator

HEAD = """\
# Generated from the operators by `python docs/make_reference.py`.
# fmt: off
# ruff: noqa
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal

from portwire.interface.data import Data
from portwire.interface.calls import Steps
from portwire.interface.result import Result

def __getattr__(name: str) -> Callable[..., Result]: ...  # the operators of plug-ins
"""


def stub_text() -> str:
    return "\n".join([HEAD, *map(_function, built_in().values())])


def _function(kind: type[Operator]) -> str:
    arguments: list[str] = []
    for argument in signature_of(kind).parameters.values():
        if argument.kind is argument.KEYWORD_ONLY and not any(a[0] == "*" for a in arguments):
            arguments.append("*")
        arguments.append(_argument(argument))
    head = Brackets(f"def {identifier(kind.key)}(", arguments, ") -> Result:")
    summary = help_of(kind).partition("\n\n")[0].replace("\\", "\\\\").replace('"', "'")
    return f'{laid_out(head)}\n{INDENT}"""{summary.replace(chr(10), chr(10) + INDENT)}"""\n'


def _argument(argument: inspect.Parameter) -> str:
    kind = argument.annotation
    text = kind if isinstance(kind, str) else inspect.formatannotation(kind)
    text = re.sub(r"\b(collections\.abc|os|typing)\.", "", text)
    star = "*" * (argument.kind is argument.VAR_POSITIONAL)
    default = "" if argument.default is argument.empty else f" = {argument.default!r}"
    return f"{star}{argument.name}: {text}{default}"

"""Declaring parameters, and describing them for forms, files and the reference."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo

from portwire.ports.errors import PortwireError, suggestion


class Kind(StrEnum):
    """Decides which editor a form shows."""

    SWITCH = "switch"
    INTEGER = "integer"
    NUMBER = "number"
    TEXT = "text"
    LINES = "lines"
    CHOICE = "choice"
    COLUMN = "column"
    SECOND_COLUMN = "column of the second input"
    COLUMNS = "columns"
    CELL = "cell"
    FILE = "file"
    OUTPUT_FILE = "output file"
    FOLDER = "folder"
    EXPRESSION = "expression"
    SCRIPT = "script"
    WORDS = "words"
    ROWS = "rows"
    INNER_PARAMETER = "inner parameter"


ColumnName = Annotated[str, Kind.COLUMN]
SecondColumnName = Annotated[str, Kind.SECOND_COLUMN]
ColumnNames = Annotated[list[str], Kind.COLUMNS]
CellValue = Annotated[str, Kind.CELL]
"""Text for which the values of the column that is named beside it are suggested."""
Lines = Annotated[str, Kind.LINES]
InputFile = Annotated[str, Kind.FILE]
OutputFile = Annotated[str, Kind.OUTPUT_FILE]
Folder = Annotated[str, Kind.FOLDER]
Expression = Annotated[str, Kind.EXPRESSION]
Script = Annotated[str, Kind.SCRIPT]
InnerParameter = Annotated[str, Kind.INNER_PARAMETER]
"""`Operator.parameter`, of a box in the sub-process."""
Words = Annotated[list[str], Kind.WORDS]

PATHS = (Kind.FILE, Kind.OUTPUT_FILE, Kind.FOLDER)
_PLAIN_KINDS: dict[object, Kind] = {
    bool: Kind.SWITCH,
    int: Kind.INTEGER,
    float: Kind.NUMBER,
    str: Kind.TEXT,
}


class Parameters(BaseModel):
    """Typed parameters: an operator's, or those in one row of a list parameter."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        serialize_by_alias=True,
    )

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        # For every subclass, pydantic evaluates all annotations of all its bases again. Those of
        # class variables were half of the catalogue's import time, and have served their purpose.
        annotations = cls.__annotations__
        for name in cls.__class_vars__ & annotations.keys():
            del annotations[name]


@dataclass(frozen=True)
class _Hints:
    label: str
    when: Mapping[str, Any]
    rare: bool
    suggestions: tuple[str, ...]


def parameter(
    default: Any,
    help: str = "",
    *,
    label: str = "",
    when: Mapping[str, Any] | None = None,
    rare: bool = False,
    suggestions: tuple[str, ...] = (),
    **constraints: Any,
) -> Any:
    """Declare a parameter.

    `when` makes it count only while other parameters have a value, or one of a tuple of values.
    `rare` folds it away in the form. `constraints` are pydantic's, such as `ge=1`.
    """
    field = Field(default, description=help, **constraints)
    field.metadata.append(_Hints(label, when or {}, rare, suggestions))
    return field


@dataclass(frozen=True)
class Spec:
    """One parameter, as plain data."""

    name: str
    label: str
    kind: Kind
    default: Any
    help: str
    choices: tuple[str, ...]
    """All the values of a choice; patterns for a file; suggestions for any other kind."""
    when: Mapping[str, Any]
    rare: bool
    fields: tuple[Spec, ...]
    """The parameters in each row, for `Kind.ROWS`."""

    @cached_property
    def conditions(self) -> dict[str, tuple[Any, ...]]:
        """`when`, with a tuple of values for every parameter."""
        return {n: own if isinstance(own, tuple) else (own,) for n, own in self.when.items()}


@cache
def specs(model: type[Parameters]) -> dict[str, Spec]:
    declared = {
        name: field
        for name, field in model.model_fields.items()
        if name != "macros" or field.metadata
    }
    described = (_spec(field.alias or name, field) for name, field in declared.items())
    return {spec.name: spec for spec in described}


def _spec(name: str, field: FieldInfo) -> Spec:
    hints = next(item for item in field.metadata if isinstance(item, _Hints))
    kind = next((item for item in field.metadata if isinstance(item, Kind)), None)
    choices = hints.suggestions
    fields: tuple[Spec, ...] = ()
    if get_origin(field.annotation) is Literal:
        kind, choices = Kind.CHOICE, get_args(field.annotation)
    elif kind is None and get_origin(field.annotation) is list:
        kind, fields = Kind.ROWS, tuple(specs(get_args(field.annotation)[0]).values())
    return Spec(
        name=name,
        label=hints.label or name.replace("_", " ").capitalize(),
        kind=kind or _PLAIN_KINDS[field.annotation],
        default=field.default,
        help=field.description or "",
        choices=choices,
        when=hints.when,
        rare=hints.rare,
        fields=fields,
    )


def defaults(model: type[Parameters]) -> dict[str, Any]:
    return {name: spec.default for name, spec in specs(model).items()}


def file_parameters(model: type[Parameters]) -> list[str]:
    return [name for name, spec in specs(model).items() if spec.kind in PATHS]


def applies(spec: Spec, values: Mapping[str, Any], siblings: Mapping[str, Spec]) -> bool:
    """Whether a parameter counts, given the values of those that it depends on."""
    return all(
        values.get(name, siblings[name].default) in wanted
        and applies(siblings[name], values, siblings)
        for name, wanted in spec.conditions.items()
    )


def typed(spec: Spec, value: Any) -> Any:
    """A switch or a list that was given as text: `true`, `a|b`, or JSON. Else the value itself."""
    if not isinstance(value, str):
        return value
    if spec.kind is Kind.SWITCH:
        return {"true": True, "false": False}.get(value.strip().lower(), value)
    if spec.kind in (Kind.COLUMNS, Kind.WORDS, Kind.ROWS):
        with suppress(ValueError, RecursionError):
            if isinstance(parsed := json.loads(value), list):
                return parsed
        if spec.kind is not Kind.ROWS:
            return value.split("|") if value else []
    return value


def spelled(value: object) -> str:
    """As it would be typed."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def explain(error: ValidationError, model: type[Parameters]) -> PortwireError:
    """The first fault that pydantic found, in our words."""
    fault = error.errors()[0]
    name, *inside = fault["loc"]
    spec = specs(model).get(str(name))
    if spec is None:
        return unknown_parameter(str(name), model)
    where = f"'{spec.label}'" + "".join(
        f", row {part + 1}" if isinstance(part, int) else f", '{part}'" for part in inside
    )
    if fault["input"] == "":
        return PortwireError(f"{where} is empty. Fill it in.", spec.name)
    reason = fault["msg"].replace("Input should", "It should").partition(", unable")[0]
    return PortwireError(f"{where} cannot be {str(fault['input'])[:80]!r}. {reason}.", spec.name)


def unknown_parameter(name: str, model: type[Parameters]) -> PortwireError:
    return PortwireError(f"It has no parameter '{name}'. {suggestion(name, specs(model))}".strip())

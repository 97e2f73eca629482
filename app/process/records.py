"""The shape of a process file. The published JSON schema is generated from it."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from portwire.process.model import DEFAULT_SEED, ROOT

VERSION = 1

Coordinate = Annotated[int, Field(ge=-(10**7), le=10**7)]


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class WireRecord(_Record):
    source: str = Field(alias="from", description="'Operator:port', or a port on the left edge")
    target: str = Field(alias="to", description="'Operator:port', or a port on the right edge")


class OperatorRecord(_Record):
    name: str = Field(min_length=1, description="Unique in the whole file")
    operator: str = Field(description="The key that `portwire operators` lists")
    disabled: bool = False
    obstacle: str = Field("", description="Why an imported operator is a placeholder")
    caveat: str = Field("", description="How its results differ from those of the original.")
    imported_as: str = Field("", description="The class of that original.")
    parameters: dict[str, JsonValue] = {}
    subprocesses: list[GraphRecord] = []


class GraphRecord(_Record):
    operators: list[OperatorRecord] = []
    wires: list[WireRecord] = []


class NoteRecord(_Record):
    inside: str = Field(ROOT, description="The operator whose sub-process shows it")
    text: str
    position: tuple[Coordinate, Coordinate]
    size: tuple[Coordinate, Coordinate]
    colour: str = "yellow"
    frame: bool = False


class LayoutRecord(_Record):
    positions: dict[str, tuple[Coordinate, Coordinate]] = {}
    notes: list[NoteRecord] = []


class ProcessRecord(_Record):
    """A Portwire process."""

    format: Literal["portwire"]
    version: Literal[1]
    seed: int = Field(DEFAULT_SEED, ge=0)
    macros: dict[str, str] = {}
    process: GraphRecord
    layout: LayoutRecord = Field(default_factory=LayoutRecord)


def json_schema() -> dict[str, Any]:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **ProcessRecord.model_json_schema(),
    }

"""What the worker sends for display. Plain data, so the editor needs no heavy library for it."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from portwire.engine.problem import Problem
from portwire.ports.port import PortType
from portwire.ports.schema import Schema


@dataclass(frozen=True)
class SheetInfo:
    """A grid of cells that the worker serves tile by tile."""

    handle: str
    rows: int
    columns: int
    corner: str = "Row No."
    note: str = ""


@dataclass(frozen=True)
class Heading:
    name: str
    type: str = ""
    role: str = ""
    is_number: bool = False
    separator: str = ""
    """Between the labels of a label set."""


class Bold(str):
    """A cell that is shown so."""


class Underlined(str):
    """A cell that is shown so."""


Cell: TypeAlias = str | tuple[int, ...] | None
"""Text, the bars of a small histogram, or a missing value."""


@dataclass(frozen=True)
class Tile:
    headings: list[Heading]
    labels: list[str]
    """What stands before each row."""
    columns: list[list[Cell]]
    shades: dict[tuple[int, int], float] = field(default_factory=dict)
    """By row and column in the tile: up to 1 for good cells, down to -1 for bad ones."""


@dataclass(frozen=True)
class View:
    key: str
    type: PortType
    summary: str
    sheet: SheetInfo | None = None
    schema: Schema = field(default_factory=Schema)
    score_column: str | None = None
    """For a pair table. Empty if its score was selected away."""
    criteria: tuple[tuple[str, str], ...] = ()
    is_matrix: bool = False
    is_comparison: bool = False
    facets: tuple[str, ...] = ()
    """The ways to look at the value. All else describes the one called `facet`."""
    facet: str = ""
    shown: str = ""
    """The key of that one, for drawing and exporting it."""
    is_counted: bool = True
    """False if the sheet has only the first rows of a large file."""


Style: TypeAlias = Literal[
    "plain", "muted", "heading", "token", "marked", "removed", "added", "word"
]
"""A word can be clicked, to see it in context."""
Passage: TypeAlias = list[tuple[str, Style]]


@dataclass(frozen=True)
class Details:
    """A closer look at one row: lines of passages that stand side by side."""

    title: str
    lead: Passage = field(default_factory=list)
    lines: list[list[Passage]] = field(default_factory=list)
    widths: tuple[int, ...] = (100,)
    """In percent."""


@dataclass(frozen=True)
class Topic:
    number: int
    name: str
    rows: int
    details: Details


@dataclass(frozen=True)
class Drawing:
    data: bytes
    words: tuple[tuple[str, tuple[float, float, float, float]], ...] = ()
    """Each with its left, top, width and height, in the canvas's units."""


@dataclass(frozen=True)
class Canvas:
    """The size and colours in which a chart is drawn."""

    width: int = 900
    height: int = 540
    scale: float = 2.0
    format: Literal["png", "svg"] = "png"
    background: str = "#ffffff"
    ink: str = "#1c2330"
    rules: str = "#e1e4ea"


@dataclass(frozen=True)
class FilePreview:
    sheet: SheetInfo | None = None
    schema: Schema = field(default_factory=Schema)
    guesses: dict[str, object] = field(default_factory=dict)
    """By the name of the parameter that would overrule each."""
    problems: tuple[Problem, ...] = ()


@dataclass(frozen=True)
class Trial:
    """An expression's first values, or its error and the character at which that starts."""

    said: str
    error_at: int | None = None


class Gone(Exception):
    """The worker no longer holds that value, so it must be asked for again."""

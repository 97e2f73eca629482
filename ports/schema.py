"""What is known of a table without its rows."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from portwire.ports.errors import Fix, PortwireError, suggestion

REGULAR = "regular"
METADATA = "metadata"
"""Kept out of measures like any special role, but several columns may have it."""
WORDS = "word"
"""The name of the block that Process Documents makes."""
CONFIDENCE = "confidence_"
"""A column with this role prefix holds the confidences of the class that follows it."""
ROLES = (REGULAR, "id", "label", "prediction", "weight", "cluster", METADATA)


class ColumnType(StrEnum):
    INTEGER = "integer"
    REAL = "real"
    NOMINAL = "nominal"
    TEXT = "text"
    DATE_TIME = "date_time"
    LABEL_SET = "label_set"

    @property
    def is_number(self) -> bool:
        return self in (ColumnType.INTEGER, ColumnType.REAL)

    @property
    def is_string(self) -> bool:
        """A label set is one too: what knows nothing of labels takes its cell as one value."""
        return self in (ColumnType.NOMINAL, ColumnType.TEXT, ColumnType.LABEL_SET)


@dataclass(frozen=True)
class Column:
    name: str
    type: ColumnType
    role: str = REGULAR
    two_valued: bool = False
    separator: str = " "
    """What stands between the labels in a cell of a label set."""
    fit: str = field(default="", compare=False)
    """Of a fitted component: its numbers can be compared only with those of the same fit."""

    def __hash__(self) -> int:
        return hash(self.name)  # a wide table's columns are keys again and again


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...] = ()
    blocks: tuple[str, ...] = ()
    """The names of the blocks, such as `word`. Their columns are known only from the data."""
    partial: bool = False
    """There may be further columns, which only a run can find."""

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def regular(self) -> list[Column]:
        return [column for column in self.columns if column.role == REGULAR]

    def find(self, name: str) -> Column | None:
        return self._by_name.get(name)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in reversed(self.columns)}

    def with_role(self, role: str) -> Column | None:
        return next((column for column in self.columns if column.role == role), None)

    def require(self, name: str, parameter: str | None = None) -> Column:
        """The named column. Beside a block, an unknown name is taken for one of its columns."""
        if not name:
            raise PortwireError("No column is chosen. Choose one.", parameter)
        if column := self.find(name):
            return column
        if self.blocks:
            return Column(name, ColumnType.REAL)
        raise unknown_column(name, self.names, parameter)

    def lifted(self, names: Iterable[str], parameter: str | None = None) -> "Schema":
        """With the named block columns as ordinary ones, as `AnyTable.lifted` makes them."""
        added = [self.require(name, parameter) for name in dict.fromkeys(names)]
        return replace(self, columns=(*self.columns, *(c for c in added if not self.find(c.name))))

    def extended(self, added: Collection[Column]) -> "Schema":
        """With columns at the end, in place of any of those names. They take their roles."""
        names, roles = {c.name for c in added}, {c.role for c in added} - {REGULAR, METADATA}
        kept = (
            replace(column, role=METADATA) if column.role in roles else column
            for column in self.columns
            if column.name not in names
        )
        return replace(self, columns=(*kept, *added))

    def only(self, names: Collection[str]) -> "Schema":
        wanted = set(names)
        return Schema(tuple(column for column in self.columns if column.name in wanted))

    def without(self, names: Iterable[str]) -> "Schema":
        """Unlike `only`, it keeps the blocks."""
        unwanted = set(names)
        return replace(self, columns=tuple(c for c in self.columns if c.name not in unwanted))

    def replacing(self, *columns: Column) -> "Schema":
        new = {column.name: column for column in columns}
        return replace(self, columns=tuple(new.get(old.name, old) for old in self.columns))

    def assigning(self, name: str, role: str) -> "Schema":
        """With the role given to one column, and taken from whichever had it."""
        exclusive = role not in (REGULAR, METADATA)
        columns = tuple(
            replace(column, role=role)
            if column.name == name
            else replace(column, role=REGULAR)
            if exclusive and column.role == role
            else column
            for column in self.columns
        )
        return replace(self, columns=columns)


def unknown_column(name: str, known: Iterable[str], parameter: str | None = None) -> PortwireError:
    message = f"The table has no column '{name}'. {suggestion(name, known)}"
    return PortwireError(message.strip(), parameter)


def unused_name(name: str, taken: Collection[str]) -> str:
    """The name itself if it is free, else `name (2)`, `name (3)`, ..."""
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name} ({number})"
    return candidate


def require_role(schema: Schema, role: str) -> Column:
    if column := schema.with_role(role):
        return column
    raise PortwireError(
        f"No {role} column. Put a Set Role before this operator to give a column that role.",
        fixes=_role_fixes(schema, role),
    )


def _role_fixes(schema: Schema, role: str) -> list[Fix]:
    if not schema.with_role("label") and {"FIRST_ID", "SECOND_ID"} <= set(schema.names):
        second = [{"column": "SECOND_ID", "role": "prediction"}]
        both = {
            "attribute_name": "FIRST_ID",
            "target_role": "label",
            "set_additional_roles": second,
        }
        return [Fix("Compare FIRST_ID with SECOND_ID", both, insert="set_role")]
    usual = ("pred", "second_id") if role == "prediction" else (role, "class", "target", "true")
    named = [c for c in schema.regular if any(word in c.name.lower() for word in usual)]
    likely = named or [c for c in schema.regular if c.type is ColumnType.NOMINAL]
    return [
        Fix(
            f"Make '{c.name}' the {role}",
            {"attribute_name": c.name, "target_role": role},
            "set_role",
        )
        for c in likely[:3]
    ]


def with_unique_roles(columns: Iterable[Column]) -> tuple[Column, ...]:
    """A later column with a role that is taken becomes metadata."""
    taken: set[str] = set()
    unique = []
    for column in columns:
        unique.append(replace(column, role=METADATA) if column.role in taken else column)
        taken |= {column.role} - {REGULAR}
    return tuple(unique)

"""What the tables in `classes/` are made of: an entry for a class, and a rule for a parameter."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from portwire.rapidminer.settings import Settings

if TYPE_CHECKING:
    from portwire.rapidminer.site import Site

Plain = str | bool | float
WIRE = ""
"""In place of our operator's key: the class leaves only wires behind."""


@dataclass(frozen=True)
class Rule:
    default: Plain = ""
    """RapidMiner's, which is what an omitted parameter means."""
    _: KW_ONLY
    choices: Sequence[str] = ()
    """In RapidMiner's order, since a file may hold a position."""
    when: Mapping[str, Plain | tuple[Plain, ...]] = field(default_factory=dict)
    """It counts only while other parameters have such values. Those need rules too."""
    formerly: Sequence[str] = ()
    """Other spellings of its key."""


@dataclass(frozen=True)
class Take(Rule):
    """It becomes a parameter of ours. A choice that ours does not offer is refused."""

    to: str = ""
    """Our name, if that is another."""
    values: Mapping[str, Any] = field(default_factory=dict)
    """Ours for theirs, where they differ."""
    convert: Callable[[str], Any] | None = None
    """Never given a macro. It raises ValueError to refuse the value."""
    is_close: bool = False
    """Theirs is near enough to ours that a macro is handed on, not refused as unconvertible."""


@dataclass(frozen=True)
class Rows(Rule):
    """A list that becomes our rows: its keys go into one field, and its values into another."""

    _: KW_ONLY
    fields: tuple[str, str]
    to: str = ""


@dataclass(frozen=True)
class Only(Rule):
    """It is honoured at its default, or else at the values in `at`, and refused at any other."""

    at: tuple[Plain, ...] = ()


@dataclass(frozen=True)
class Unused(Rule):
    """It tunes an algorithm that we do not share. If it is set, the box's caveat names it."""


@dataclass(frozen=True)
class Read(Rule):
    """One of the entry's functions reads it. If none does, it is honoured only at its default."""


class Step(NamedTuple):
    """A further box of ours, in a chain with the entry's own."""

    operator: str
    parameters: Mapping[str, Any]
    port: str = ""
    """The port of the entry's own box that it hangs on, if not the first."""


@dataclass(frozen=True)
class Entry:
    classes: str
    """All its spellings, parted by spaces."""
    operator: str
    parameters: Mapping[str, Rule] = field(default_factory=dict)
    """By RapidMiner's key. One that is present and not accounted for is refused."""
    _: KW_ONLY
    harmless: Sequence[str] = ()
    """Keys, or patterns with *, that cannot change the result."""
    fixed: Mapping[str, Any] = field(default_factory=dict)
    """Our parameters that the class itself decides. The others keep our defaults."""
    inputs: Mapping[str, str] = field(default_factory=dict)
    """Our ports for theirs, both without numbers, where `ports.port_name` would be wrong."""
    outputs: Mapping[str, str] = field(default_factory=dict)
    inner: Mapping[str, str] = field(default_factory=dict)
    """The same for the edges of its sub-process."""
    passes: Mapping[str, str] = field(default_factory=dict)
    """Their outputs that only hand on one of their inputs. `original` needs no mention."""
    differs: str = ""
    """How our algorithm differs. It stands on the box, and the class counts as approximate."""
    remark: str = ""
    """For the manual alone: a difference that shows only in rare cases."""
    adjust: Sequence[Callable[[Settings], Mapping[str, Any]]] = ()
    """Each gives further parameters of ours, where no rule can."""
    before: Callable[[Settings], Sequence[Step]] | None = None
    after: Callable[[Settings], Sequence[Step]] | None = None
    build: Callable[[Site], None] | None = None
    """Adds and wires the boxes itself, in place of `Site.standard`."""

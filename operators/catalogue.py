"""Every operator: ours, from the `OPERATORS` list of each palette group, and those of plug-ins."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from portwire.operators.contract import Operator

if TYPE_CHECKING:
    from portwire.operators.plug_ins import PlugIns

GROUPS = {
    "access": "Data access",
    "tables": "Tables",
    "text": "Text",
    "exploring": "Explore text",
    "similarity": "Similarity",
    "embedding": "Embeddings",
    "columns": "Columns",
    "rows": "Rows",
    "cleaning": "Cleaning",
    "combining": "Combine and reshape",
    "learning": "Models",
    "tagging": "Tags",
    "multilabel": "Tag models",
    "clustering": "Clusters and components",
    "weighting": "Column weights",
    "mining": "Rules and outliers",
    "validation": "Validation",
    "evaluation": "Evaluation",
    "control": "Control",
    "scripting": "Scripts",
}


class _Catalogue(Mapping[str, type[Operator]]):
    """Looking a key up imports only as many groups as it takes to find it."""

    def __getitem__(self, key: str) -> type[Operator]:
        if kind := _find(key):
            return kind
        raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        return iter((*built_in(), *plug_ins().operators))

    def __len__(self) -> int:
        return len(built_in()) + len(plug_ins().operators)


@cache
def catalogue() -> Mapping[str, type[Operator]]:
    """Operators by key, in palette order, with those of plug-ins last."""
    return _Catalogue()


@cache
def built_in() -> dict[str, type[Operator]]:
    """Without plug-ins."""
    return {key: kind for group in GROUPS for key, kind in _operators_in(group).items()}


@cache
def plug_ins() -> PlugIns:
    from portwire.operators.plug_ins import load_plug_ins

    return load_plug_ins(built_in())


def plug_in_icon(key: str) -> bytes | None:
    """Its own, or else a plug. None if no plug-in has that key."""
    from portwire.operators.plug_ins import icon_of

    if kind := plug_ins().operators.get(key):
        return icon_of(kind) or (files("portwire.resources") / "icons" / "plug_in.svg").read_bytes()
    return None


@cache
def _find(key: str) -> type[Operator] | None:
    if not key.isidentifier():  # a placeholder's
        return None
    # Most operators have a module named after their key, so such a group is tried first.
    folder = Path(__file__).parent
    for group in sorted(GROUPS, key=lambda group: not (folder / group / f"{key[:99]}.py").exists()):
        if kind := _operators_in(group).get(key):
            return kind
    return plug_ins().operators.get(key)


@cache
def _operators_in(group: str) -> dict[str, type[Operator]]:
    return {kind.key: kind for kind in import_module(f"portwire.operators.{group}").OPERATORS}

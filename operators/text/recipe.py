"""What made the words of a table: the text columns, and the steps inside Process Documents."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from portwire.operators.contract import Context, Values
from portwire.operators.replaying import replayed
from portwire.operators.text.text_columns import TextColumns
from portwire.ports.documents import Documents, Field, strings
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.model import Model

if TYPE_CHECKING:
    from portwire.ports.table import Table
    from portwire.ports.word_list import WordList

COMBINING = ("generate_n_grams", "join_phrases")


@dataclass(frozen=True)
class Recipe:
    columns: Mapping[str, float]
    """With their weights."""
    branches: tuple[Model, ...]
    """The steps that lead to each sink."""
    words: WordList | None = None

    @classmethod
    def of(cls, model: Model) -> Recipe:
        for step in reversed(model.steps):
            if step.operator == "process_documents":
                return cls(step.fitted["columns"], step.inner, step.fitted["words"])
        raise PortwireError("Wrong model: it makes no words. Wire the mod of Process Documents.")

    def texts(self, table: Table) -> TextColumns:
        if absent := [name for name in self.columns if not table.schema.find(name)]:
            raise PortwireError(
                f"The text is gone: the words came from {quoted(absent)}, which the table lacks. "
                "Turn on 'Keep source text' in Process Documents, or wire the table before it."
            )
        return TextColumns(table, self.columns)

    def run(self, context: Context, sources: Values) -> Values:
        """As the sub-process does."""
        return {
            str(place): replayed(branch, sources["doc"], context)
            for place, branch in enumerate(self.branches)
        }

    def tokens(self, texts: Sequence[str], context: Context) -> list[list[list[str]]]:
        """By branch, the tokens of each text."""
        documents = Documents.of([strings(texts)], [Field("")], len(texts))
        return [result.tokens() for result in self.run(context, {"doc": documents}).values()]

    def of_single_words(self) -> Recipe:
        """Without the steps that join or cut up words."""
        kept = (
            tuple(step for step in branch.steps if step.operator not in COMBINING)
            for branch in self.branches
        )
        return replace(self, branches=tuple(map(Model, kept)))

from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.contract import (
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.parameters import ColumnNames, Words, parameter
from portwire.operators.text.reading import WORDS_MODEL, chosen_texts, row_column, row_names
from portwire.operators.text.tokenize import Tokenize
from portwire.operators.text.transform_cases import TransformCases
from portwire.operators.unspaced import UNSPACED
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.schema import METADATA, Column, ColumnType, Schema

if TYPE_CHECKING:
    from portwire.operators.text.recipe import Recipe

FOUND = (
    Column("left", ColumnType.TEXT),
    Column("match", ColumnType.TEXT),
    Column("right", ColumnType.TEXT),
    Column("column", ColumnType.NOMINAL, METADATA),
)


class Concordance(Operator):
    """Lists each place where some words or phrases stand, with the text to their left and right.

    It finds whole words, in any case. With the model of a Process Documents at mod, the text and
    your words go through its steps, so that a stemmer also finds the other forms of a word.
    """

    key = "concordance"
    title = "Concordance"
    example = (
        "'late' in 'It came late, again' gives left 'It came ', match 'late', right ', again'."
    )
    keywords = ("kwic", "keyword in context", "search", "find", "occurrences", "quotes")
    inputs = (WHOLE_TABLE_IN, WORDS_MODEL)
    outputs = (TABLE_OUT,)

    words: Words = parameter([], label="Words or phrases")
    columns: ColumnNames = parameter([], "With none: the model's, or all text columns.")
    width: int = parameter(60, "On each side.", label="Characters", ge=0, le=10_000)
    most: int = parameter(100_000, label="Most rows", ge=1, le=10**9, rare=True)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if not self.words:
            raise PortwireError("Nothing to look for. Type a word or a phrase.", "words")
        if self.columns or "mod" not in inputs:
            chosen_texts(inputs["exa"], self.columns, "columns")
        return {"exa": Schema((row_column(inputs["exa"], FOUND), *FOUND))}

    def run(self, inputs: Values, context: Context) -> Values:
        import numpy as np
        import pandas as pd

        from portwire.operators.text.contexts import search, snippets
        from portwire.ports.table import Table, nominal

        table, recipe = inputs["exa"], self._recipe(inputs)
        wanted = recipe.tokens(self.words, context)
        if lost := [
            word for at, word in enumerate(self.words) if not any(own[at] for own in wanted)
        ]:
            context.warn(f"The text steps leave nothing of {quoted(lost)} to look for.", "words")
        found = search(table, np.arange(len(table)), recipe, wanted, context, self.most)
        if len(found.occurrences) == self.most and found.total > self.most:
            context.warn(f"These are the first {self.most:,} of {found.total:,} places.", "most")
        rows = np.array([place.row for place in found.occurrences], np.int64)
        parts = snippets(table, found.occurrences, self.width)
        cells = [pd.array([own[side] for own in parts], dtype="str") for side in range(3)]
        sources = nominal([place.column for place in found.occurrences])
        values = dict(zip(FOUND, [*cells, sources], strict=True))
        return {
            "exa": Table.of({row_column(table.schema, FOUND): row_names(table, rows), **values})
        }

    def _recipe(self, inputs: Values) -> Recipe:
        from dataclasses import replace

        import regex

        from portwire.operators.text.recipe import Recipe
        from portwire.ports.model import Model

        if "mod" in inputs:
            recipe = Recipe.of(inputs["mod"]).of_single_words()
            return replace(recipe, columns=dict.fromkeys(self.columns, 1.0) or recipe.columns)
        split = Tokenize(mode="letters and digits")
        if regex.search(UNSPACED, "".join(self.words)):
            # There, any run of characters may be a word.
            between = rf"[^\p{{L}}\p{{M}}\p{{Nd}}]+|(?={UNSPACED})|(?<={UNSPACED})"
            split = Tokenize(mode="regular expression", expression=between)
        steps = Model(TransformCases().as_model().steps + split.as_model().steps)
        names = chosen_texts(inputs["exa"].schema, self.columns, "columns")
        return Recipe(dict.fromkeys(names, 1.0), (steps,))

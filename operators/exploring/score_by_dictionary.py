from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import TABLE_IN, TABLE_OUT, Context, Notes, Schemas, Values
from portwire.operators.parameters import SecondColumnName, Words, parameter
from portwire.operators.table_step import row_wise
from portwire.operators.text.raw_text import ReadsRawText
from portwire.operators.text.reading import row_column
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import METADATA, Column, ColumnType, Schema, unused_name

if TYPE_CHECKING:
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Table

MATCH_COLUMNS = (
    Column("category", ColumnType.NOMINAL),
    Column("term", ColumnType.NOMINAL),
    Column("match", ColumnType.TEXT),
    Column("weight", ColumnType.REAL),
)
NEGATING = {"negation": ("reverse the weight", "do not count")}
NEGATIONS = ["not", "no", "never", "without", "cannot", "hardly", "neither", "nor", "*n't"]


class ScoreByDictionary(ReadsRawText):
    """Adds up, for each category of a dictionary, the weights of the terms that a text holds.

    Wire the dictionary to dic: a table with a word or phrase in each row, and if you like a
    category and a weight. A * stands for any letters, as in `delay*`. Where terms overlap, the
    one that starts first wins, and then the longest: 'not good' hides 'good'.

    It reads the text as it was written, in any script, so no stop list can take 'not'. The rows
    get a column for each category and one with their matches; mat lists every match.
    """

    key = "score_by_dictionary"
    title = "Score by Dictionary"
    example = "With `delay*` and 'too late' under Delivery, 'Delayed, and too late' scores 2 there."
    keywords = ("lexicon", "word list", "codebook", "coding", "categories", "liwc", "sentiment")
    inputs = (TABLE_IN, Port("dic", PortType.TABLE, "dictionary"))
    outputs = (TABLE_OUT, Port("mat", PortType.TABLE, "matches"))
    in_model = "replayed"

    term_column: SecondColumnName = parameter("", "Left empty, it is guessed.", label="Terms")
    category_column: SecondColumnName = parameter(
        "", "Left empty, it is guessed. Without one, all terms make one score.", label="Categories"
    )
    weight_column: SecondColumnName = parameter(
        "", "Left empty, it is guessed. A term without a weight counts 1.", label="Weights"
    )
    negation: Literal["ignore", "reverse the weight", "do not count"] = parameter(
        "ignore", "For a term that follows a word such as 'not', with no punctuation between."
    )
    negation_words: Words = parameter(NEGATIONS, when=NEGATING)
    negation_reach: int = parameter(3, "In words.", when=NEGATING, ge=1, rare=True)
    negation_ends: Words = parameter(["but"], label="Negation ends at", when=NEGATING, rare=True)
    per_hundred_words: bool = parameter(False, "On: long and short texts can be compared.")
    case_sensitive: bool = parameter(False, "On: 'IT' does not match 'it'.", rare=True)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schema = inputs["exa"]
        notes.guessed("attribute", self.text_column(schema).name)
        for name, column in self._dictionary_columns(inputs["dic"]).items():
            notes.guessed(name, column)
        scored = replace(schema.extended([matches_column(schema)]), partial=True)
        return {"exa": scored, "mat": Schema((row_column(schema, MATCH_COLUMNS), *MATCH_COLUMNS))}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.exploring.dictionary import Dictionary, entries_of

        table, text = inputs["exa"], self.text_column(inputs["exa"].schema).name
        entries = entries_of(inputs["dic"], **self._dictionary_columns(inputs["dic"].schema))
        dictionary = Dictionary(entries, text, self)
        model = self.as_model({"entries": entries, "columns": (text,)})
        if not context.wants("mat"):
            return {
                "exa": row_wise(table, partial(Dictionary.scored, dictionary), context),
                "mod": model,
            }
        table = table.whole(context)
        found = dictionary.matches(table, context)
        return {
            "exa": dictionary.with_scores(table, found),
            "mat": dictionary.listed(table, found),
            "mod": model,
        }

    def replay(self, value: Table, step: FittedStep, context: Context) -> Table:
        from portwire.operators.exploring.dictionary import Dictionary
        from portwire.operators.replaying import require_columns

        require_columns(value.schema, step.fitted["columns"])
        entries, [text] = step.fitted["entries"], step.fitted["columns"]
        return Dictionary(entries, text, self).scored(value, context)

    def _dictionary_columns(self, schema: Schema) -> dict[str, str]:
        """By parameter. Columns are taken by their names first, and then in their order."""
        usual = {
            "term_column": ("term", "word", "phrase", "pattern", "token"),
            "category_column": ("categor", "class", "label", "theme", "topic", "code", "group"),
            "weight_column": ("weight", "score", "value", "valence", "polarity"),
        }
        chosen = {name: getattr(self, name) for name in usual if getattr(self, name)}
        for name, column in chosen.items():
            found = Schema(schema.columns).require(column, name)
            if name == "weight_column" and not found.type.is_number:
                raise PortwireError(f"'{column}' holds no numbers. Choose another column.", name)
        for needs_usual_name in (True, False):
            for name, words in usual.items():
                fitting = (
                    column.name
                    for column in schema.columns
                    if (column.type.is_number if name == "weight_column" else column.type.is_string)
                    and column.name not in chosen.values()
                    and "id" not in (column.role, column.name.lower())
                    and (not needs_usual_name or any(word in column.name.lower() for word in words))
                )
                if name not in chosen and (first := next(fitting, None)):
                    chosen[name] = first
        if "term_column" not in chosen:
            raise PortwireError(
                "The dictionary has no column of words. Wire one that has.", "term_column"
            )
        return chosen


def matches_column(schema: Schema) -> Column:
    return Column(unused_name("matches", schema.names), ColumnType.TEXT, METADATA)

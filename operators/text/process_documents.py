from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal, get_args

from portwire.operators.contract import (
    MODEL,
    TABLE_IN,
    TABLE_OUT,
    Context,
    Facets,
    Holder,
    Notes,
    Round,
    Schemas,
    Values,
)
from portwire.operators.parameters import ColumnName, Parameters, parameter
from portwire.operators.text.join_phrases import JoinPhrases
from portwire.operators.text.step import DOCUMENTS
from portwire.operators.text.weighting import (
    NAMED,
    InverseFrequency,
    RowScaling,
    TermFrequency,
    Weighting,
)
from portwire.ports.errors import Fix, PortwireError, quoted
from portwire.ports.port import Port, PortType
from portwire.ports.schema import METADATA, REGULAR, WORDS, Column, ColumnType, Schema, unused_name
from portwire.ports.table_forms import WORD_LIST_SCHEMA

if TYPE_CHECKING:
    from portwire.operators.text.text_columns import TextColumns
    from portwire.ports.any_table import AnyTable
    from portwire.ports.model import FittedStep, Model
    from portwire.ports.table import Table
    from portwire.ports.word_list import WordList

CUSTOM = {"vector_creation": "custom"}
BM25 = {"term_frequency": "BM25"}
ABSOLUTE = {"prune_method": "absolute"}
PERCENTUAL = {"prune_method": "percentual"}
RANKING = {"prune_method": "by ranking"}
SHOWN_ROWS = 10_000
"""Of a large file, the ports inside show only so many."""


class ColumnWeight(Parameters):
    column: ColumnName = parameter("")
    weight: float = parameter(1.0, ge=0)


class ProcessDocuments(Holder):
    """Turns the text of each row into a vector of word weights.

    Double-click it to put the text steps inside, such as Transform Cases and Tokenize. It reads
    the regular columns of type text. A word list at the wor input fixes the words and their
    weights, so that new text gets the same columns. The model at mod holds the steps too.

    Each phrase in a table at phr, such as Find Phrases makes, goes through the same steps, and its
    tokens are then joined wherever they follow each other.
    """

    key = "process_documents"
    title = "Process Documents"
    version = 2
    example = (
        "With Transform Cases and Tokenize inside, 'Red apple, red pear' counts apple 1, pear 1 "
        "and red 2."
    )
    keywords = ("tf-idf", "tfidf", "bag of words", "vectorize", "word vector", "from data")
    presets = {
        "Process Documents (BM25)": {
            **CUSTOM,
            **BM25,
            "inverse_document_frequency": "BM25",
            "row_scaling": "none",
        },
        "Process Documents (Sublinear TF-IDF)": {**CUSTOM, "term_frequency": "logarithm"},
    }
    inputs = (
        TABLE_IN,
        Port("wor", PortType.WORD_LIST, "word list", optional=True),
        Port("phr", PortType.TABLE, "phrases", optional=True),
    )
    outputs = (TABLE_OUT, Port("wor", PortType.WORD_LIST, "word list"), MODEL)
    in_model = "replayed"
    usual_group = "text"
    first_steps = ("transform_cases", "tokenize")
    inner_sources = (DOCUMENTS,)
    inner_sinks = (replace(DOCUMENTS, many=True),)

    vector_creation: Literal[
        "TF-IDF", "Term Frequency", "Term Occurrences", "Binary Term Occurrences", "custom"
    ] = parameter("TF-IDF", "TF-IDF and Term Frequency scale rows to length 1.", label="Vectors")
    term_frequency: TermFrequency = parameter(
        "count", "Logarithm is 1 + ln(count), so repeats matter less.", when=CUSTOM
    )
    k1: float = parameter(1.5, "The higher, the more repeats matter.", label="k1", when=BM25, ge=0)
    b: float = parameter(
        0.75, "How far long documents are marked down.", label="b", when=BM25, ge=0, le=1
    )
    inverse_document_frequency: InverseFrequency = parameter(
        "smoothed",
        "For a word in df of the D documents. Smoothed is 1 + ln((1+D)/(1+df)).",
        label="IDF",
        when=CUSTOM,
    )
    idf_power: float = parameter(
        1.0,
        "Above 1, rare words stand out more.",
        label="Power of IDF",
        when={"inverse_document_frequency": get_args(InverseFrequency)[1:]},
        ge=0,
        le=10,
    )
    row_scaling: RowScaling = parameter("length 1", label="Scale rows to", when=CUSTOM)
    prune_method: Literal["none", "absolute", "percentual", "by ranking"] = parameter(
        "none", "Drops words by the number of documents that hold them.", label="Pruning"
    )
    prune_below_absolute: int = parameter(2, label="Fewest documents", when=ABSOLUTE, ge=0)
    prune_above_absolute: int = parameter(10**9, label="Most documents", when=ABSOLUTE, ge=0)
    prune_below_percent: float = parameter(3.0, label="Lowest %", when=PERCENTUAL, ge=0, le=100)
    prune_above_percent: float = parameter(30.0, label="Highest %", when=PERCENTUAL, ge=0, le=100)
    prune_below_rank: float = parameter(
        0.05,
        "0 is the rarest word, 1 the commonest.",
        label="Lowest rank",
        when=RANKING,
        ge=0,
        le=1,
    )
    prune_above_rank: float = parameter(0.95, label="Highest rank", when=RANKING, ge=0, le=1)
    most_words: int = parameter(
        0, "Those in the most documents stay. With 0, there is no limit.", ge=0, le=10**9
    )
    select_attributes_and_weights: bool = parameter(
        False, "Off: all text columns, each with weight 1.", label="Choose columns and weights"
    )
    specify_weights: list[ColumnWeight] = parameter(
        [],
        "A weight multiplies the counts of that column's words.",
        label="Columns",
        when={"select_attributes_and_weights": True},
    )
    spell_stems: bool = parameter(
        False,
        "Names each stem by its commonest spelling: movie, not movi.",
        label="Show stems as words",
    )
    keep_source_text: bool = parameter(
        True, "The text columns stay, with the role metadata, which measures ignore.", rare=True
    )
    keep_text: bool = parameter(
        False, "Adds a column with each row's final tokens.", label="Add the tokens", rare=True
    )
    add_meta_information: bool = parameter(
        True, "Off: only columns with a role stay.", label="Keep other columns", rare=True
    )
    create_word_vector: bool = parameter(True, "Off: no word columns are made.", rare=True)

    @property
    def weighting(self) -> Weighting:
        if self.vector_creation != "custom":
            return NAMED[self.vector_creation]
        choices = self.term_frequency, self.inverse_document_frequency, self.row_scaling
        return Weighting(*choices, self.idf_power, self.k1, self.b)

    @property
    def is_fitted(self) -> bool:
        prunes = self.prune_method != "none" or self.most_words > 0
        return self.create_word_vector and (self.weighting.depends_on_other_rows or prunes)

    def offered_steps(self, inputs: Schemas) -> list[Fix]:
        english = (*self.first_steps, "filter_stopwords", "stem")
        return [
            Fix("Add the usual steps for English", {"spell_stems": True}, fill=english),
            Fix("Only split into lower-case words", fill=self.first_steps),
        ]

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if not self._weights(inputs["exa"]):
            notes.warn(
                "No text column, so no text is mined. Make a column text with Change "
                "Type, or turn on 'Choose columns and weights'.",
                fixes=_text_fixes(inputs["exa"]),
            )
        if "phr" in inputs and not inputs["phr"].partial:
            _phrase_column(inputs["phr"])
        return {"exa": self._schema(inputs["exa"]), "wor": WORD_LIST_SCHEMA}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.ports.table import SetAside

        table = inputs["exa"] if inputs["exa"].is_from_file else inputs["exa"].whole(context)
        joins = self._joins(table, inputs["phr"], context) if "phr" in inputs else []
        steps = partial(_joining, joins, context) if joins else context.inner.run
        vectors, words = self._vectorised(table, inputs.get("wor"), steps, context)
        if not len(vectors):
            context.warn(
                "Its input has no rows, so there is no text. Check the operators before it."
            )
        elif self._weights(table.schema) and not len(words.words):
            context.warn("No word is left. Check the filters inside it, and the pruning.")
        outputs = {"exa": vectors, "wor": words}
        # The editor needs the model to show a word in its contexts, but not for each fold.
        if not context.wants("mod") and isinstance(table, SetAside):
            return outputs
        try:
            branches = self._branches(table, context)
        except PortwireError:
            if context.wants("mod"):
                raise
            return outputs
        for place, join in enumerate(joins):
            branches[place] = replace(
                branches[place], steps=branches[place].steps + join.as_model().steps
            )
        fitted = {"columns": self._weights(table.schema), "words": words}
        return {**outputs, "mod": self.as_model(fitted, branches)}

    def replay(self, value: Table, step: FittedStep, context: Context) -> Table:
        from portwire.operators.replaying import require_columns
        from portwire.operators.text.recipe import Recipe

        require_columns(value.schema, step.fitted["columns"])
        read = [ColumnWeight(column=c, weight=w) for c, w in step.fitted["columns"].items()]
        fixed = self.model_copy(
            update={"select_attributes_and_weights": bool(read), "specify_weights": read}
        )
        steps = partial(Recipe(step.fitted["columns"], step.inner).run, context)
        return fixed._vectorised(value, step.fitted["words"], steps, context)[0]

    def facets(self, step: FittedStep) -> Facets:
        return {"Words": lambda: step.fitted["words"]}

    def sources(self, round: Round, inputs: Values, context: Context) -> Values:
        table = inputs["exa"]
        rows = table.page(0, SHOWN_ROWS, context) if table.is_from_file else table.whole(context)
        return {"doc": self._documents(rows).batch(0, len(rows))}

    def _branches(self, table: AnyTable, context: Context) -> list[Model]:
        rows = table.page(0, 0) if table.is_from_file else table.whole()
        return list(context.inner.pipelines({"doc": self._documents(rows).batch(0, 0)}))

    def _joins(self, table: AnyTable, phrases: Table, context: Context) -> list[JoinPhrases]:
        """For each branch, the step that joins what it makes of the phrases."""
        from portwire.operators.text.recipe import Recipe

        recipe = Recipe({}, tuple(self._branches(table, context)))
        texts = phrases.frame[_phrase_column(phrases.schema)].dropna().tolist()
        joins = []
        for branch, tokens in zip(recipe.branches, recipe.tokens(texts, context), strict=True):
            if any(step.operator == "generate_n_grams" for step in branch.steps):
                context.warn("Phrases are not joined after Generate n-Grams. Use one or the other.")
                tokens = []
            joins.append(JoinPhrases(phrases=[" ".join(own) for own in tokens if len(own) > 1]))
        return joins

    def _vectorised(
        self,
        table: AnyTable,
        given: WordList | None,
        steps: Callable[[Values], Values],
        context: Context,
    ) -> tuple[Table, WordList]:
        from portwire.operators.text.vectors import vectorise, vectorise_file
        from portwire.ports.table import Table

        schema, job = self._schema(table.schema), (given, self, steps, context)
        if isinstance(table, Table):
            found = vectorise(self._documents(table), table, *job)
        else:
            names = schema.names[: len(schema.names) - self.keep_text]
            kept = replace(table.schema.only(names), blocks=table.schema.blocks)
            found, table = vectorise_file(table, self._weights(table.schema), kept, *job)
        values = {column: table.frame.get(column.name) for column in schema.columns}
        if self.keep_text:
            values[schema.columns[-1]] = found.tokens
        added = [replace(found.block, name=name) for name in schema.blocks[len(table.blocks) :]]
        return Table.of(values, len(table), (*table.blocks, *added)), found.words

    def _weights(self, schema: Schema) -> dict[str, float]:
        if not self.select_attributes_and_weights:
            return {c.name: 1.0 for c in schema.regular if c.type is ColumnType.TEXT}
        if not self.specify_weights:
            raise PortwireError("No column is chosen. Add at least one.", "specify_weights")
        only_columns = Schema(schema.columns)
        return {
            only_columns.require(row.column, "specify_weights").name: row.weight
            for row in self.specify_weights
        }

    def _documents(self, table: Table) -> TextColumns:
        from portwire.operators.text.text_columns import TextColumns

        return TextColumns(table, self._weights(table.schema))

    def _schema(self, schema: Schema) -> Schema:
        read = self._weights(schema)
        columns = []
        for column in schema.columns:
            if column.role != REGULAR or (column.name not in read and self.add_meta_information):
                columns.append(column)
            elif column.name in read and self.keep_source_text:
                columns.append(replace(column, role=METADATA))
        blocks = schema.blocks
        if read and self.create_word_vector:
            blocks += (unused_name(WORDS, blocks),)
        if not self.keep_text:
            return Schema(tuple(columns), blocks)
        tokens = Column(unused_name("text", [column.name for column in columns]), ColumnType.TEXT)
        return Schema((*columns, tokens), blocks).assigning(tokens.name, "text")


def _phrase_column(schema: Schema) -> str:
    names = [column.name for column in schema.columns if column.type.is_string]
    if not names:
        raise PortwireError("No phrases: the table at phr has no text. Wire one that lists them.")
    return "phrase" if "phrase" in names else names[0]


def _joining(joins: list[JoinPhrases], context: Context, sources: Values) -> Values:
    results = zip(context.inner.run(sources).items(), joins, strict=True)
    return {sink: join.apply(documents, context) for (sink, documents), join in results}


def _text_fixes(schema: Schema) -> list[Fix]:
    names = [column.name for column in schema.regular if column.type is ColumnType.NOMINAL]
    usual = ("text", "body", "description", "title", "comment", "review", "answer", "summary")
    likely = [name for name in names if any(word in name.lower() for word in usual)] or names
    choices = [[name] for name in likely[:3]] + [likely] * (1 < len(likely) <= 3)
    return [Fix(f"Make {quoted(c)} text", {"attributes": c}, insert="change_type") for c in choices]

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal
from weakref import WeakKeyDictionary

from portwire.operators.contract import (
    MODEL,
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Facets,
    Notes,
    Schemas,
    Values,
)
from portwire.operators.exploring.word_vectors import require_words, words_of
from portwire.operators.fits import fit_name
from portwire.operators.parameters import Parameters, parameter
from portwire.operators.replaying import Asked, Findings, Predictor
from portwire.operators.rows.seeded import Seeded
from portwire.ports.errors import Fix, counted
from portwire.ports.port import Port, PortType
from portwire.ports.schema import REGULAR, WORDS, Column, ColumnType, Schema, unused_name

if TYPE_CHECKING:
    from portwire.operators.exploring.topic_model import Settings, Topics
    from portwire.ports.block import Block
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Table

TOPIC = Column("topic", ColumnType.NOMINAL)
NUMBER = Column("number", ColumnType.INTEGER)
RANK = Column("rank", ColumnType.INTEGER)
SHARE = Column("share", ColumnType.REAL)
WORD_COLUMNS = (
    TOPIC,
    RANK,
    Column("word", ColumnType.TEXT),
    Column("weight", ColumnType.REAL),
    NUMBER,
)
TYPICAL_COLUMNS = (TOPIC, NUMBER, RANK, SHARE, Column("row", ColumnType.INTEGER))
SUMMARY_COLUMNS = (
    NUMBER,
    TOPIC,
    Column("rows", ColumnType.INTEGER),
    SHARE,
    Column("coherence", ColumnType.REAL),
    Column("words", ColumnType.TEXT),
)

_last_fits: WeakKeyDictionary[Block, tuple[Settings, Topics]] = WeakKeyDictionary()
"""Naming a topic runs the operator again, which must not fit again."""


class TopicName(Parameters):
    number: int = parameter(1, ge=1)
    name: str = parameter("")


class ExtractTopics(Predictor, Seeded):
    """Finds what the rows are about: groups of words that occur together.

    It reads the word vectors of Process Documents, with any weighting. Each row gets its main
    topic and its share of each; a row that has no word in common with another gets none. Topics
    are numbered by size and named by their first words, until you name them.

    The port top lists each topic's words, typ its most typical rows, and sum its size. The
    coherence at per, from −1 to 1, lets Optimize Parameters choose the number of topics.
    """

    key = "extract_topics"
    title = "Extract Topics"
    version = 2
    example = (
        "Among answers to a shop's survey, it may find 'parcel, late, courier' and 'price, "
        "expensive, cheaper'."
    )
    keywords = ("topic model", "lda", "nmf", "themes", "latent dirichlet", "coherence", "survey")
    presets = {"Extract Topics (LDA)": {"method": "LDA"}, "Extract Topics (NMF)": {"method": "NMF"}}
    inputs = (WHOLE_TABLE_IN,)
    outputs = (
        TABLE_OUT,
        Port("top", PortType.TABLE, "topics' words"),
        Port("typ", PortType.TABLE, "typical rows"),
        Port("sum", PortType.TABLE, "summary"),
        MODEL,
        Port("per", PortType.PERFORMANCE, "coherence"),
    )

    number_of_topics: int = parameter(8, label="Topics", ge=1, le=500)
    method: Literal["LDA", "NMF"] = parameter(
        "LDA", "LDA gives most rows one or two topics. NMF spreads them over more."
    )
    names: list[TopicName] = parameter([], "Topics with the same name become one value of topic.")
    top_words: int = parameter(10, label="Words for each topic", ge=1)
    keep_word_vectors: bool = parameter(True, "Off: the rows leave without their word columns.")
    typical_rows: int = parameter(5, label="Typical rows for each topic", ge=1, rare=True)
    iterations: int = parameter(
        40, "It stops sooner once the topics settle.", label="Most rounds", ge=1, rare=True
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        require_words(inputs["exa"])
        kept = [row.model_dump() for row in self.names if row.number <= self.number_of_topics]
        if len(kept) < len(self.names):
            notes.warn(
                f"Unused names: there are only {counted(self.number_of_topics, 'topic')}.",
                "names",
                [Fix("Remove those names", {"names": kept})],
            )
        added = self._added_columns(inputs["exa"])
        return {
            "exa": self._kept(inputs["exa"]).extended(added),
            "top": Schema(WORD_COLUMNS),
            "typ": Schema(typical_columns(inputs["exa"]), partial=inputs["exa"].partial),
            "sum": Schema(SUMMARY_COLUMNS),
            "mod": Schema(added),
        }

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.exploring.topic_views import TopicViews

        table = inputs["exa"]
        topics = self._topics(words_of(table), context)
        fit = fit_name(topics.fitted)
        added = tuple(replace(column, fit=fit) for column in self._added_columns(table.schema))
        fitted = topics.fitted | {"added": added}
        if (found := int((topics.fitted["rows"] > 0).sum())) < self.number_of_topics:
            context.warn(
                f"Too many topics: the rows fall into only {found}.",
                "number_of_topics",
                [Fix(f"Ask for {found}", {"number_of_topics": found})],
            )
        views = TopicViews(self, fitted)
        kept = table.with_schema(self._kept(table.schema))
        return {
            "exa": kept.with_columns(views.row_columns(topics.shares)),
            "top": views.words(),
            "typ": views.typical_rows(table, topics),
            "sum": views.summary(),
            "mod": self.as_model(fitted),
            "per": views.performance(),
        }

    def findings(self, table: Table, step: FittedStep, asked: Asked, context: Context) -> Findings:
        from portwire.operators.exploring.topic_model import shares_of
        from portwire.operators.exploring.topic_views import TopicViews
        from portwire.operators.learning.features import aligned

        block = aligned(table, WORDS, step.fitted["words"])
        shares = shares_of(block, step.fitted, self.method, context)
        return Findings(TopicViews(self, step.fitted).row_columns(shares))

    def replay(self, value: Table, step: FittedStep, context: Context) -> Table:
        table = super().replay(value, step, context)
        return table.with_schema(self._kept(table.schema))

    def facets(self, step: FittedStep) -> Facets:
        from portwire.operators.exploring.topic_views import TopicViews

        views = TopicViews(self, step.fitted)
        return {"Topics": views.summary, "First words": views.chart, "Topic words": views.words}

    def _topics(self, block: Block, context: Context) -> Topics:
        from portwire.operators.exploring.topic_model import Settings, fit

        settings = Settings(self.method, self.number_of_topics, self.iterations, self.seed(context))
        last = _last_fits.get(block)
        if last is None or last[0] != settings:
            last = _last_fits[block] = settings, fit(block, settings, context)
        return last[1]

    def _kept(self, schema: Schema) -> Schema:
        blocks = (name for name in schema.blocks if self.keep_word_vectors or name != WORDS)
        return replace(schema, blocks=tuple(blocks))

    def _added_columns(self, schema: Schema) -> tuple[Column, ...]:
        main = replace(TOPIC, name=unused_name(TOPIC.name, schema.names), role="cluster")
        names = (f"{main.name} {number}" for number in range(1, self.number_of_topics + 1))
        return main, *(Column(unused_name(name, schema.names), ColumnType.REAL) for name in names)


def typical_columns(schema: Schema) -> tuple[Column, ...]:
    """What says where a row stands in its topic, then the row's own columns."""
    columns = list(TYPICAL_COLUMNS)
    for own in schema.columns:
        name = unused_name(own.name, [column.name for column in columns])
        columns.append(replace(own, name=name, role=REGULAR))
    return tuple(columns)

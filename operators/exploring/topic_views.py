"""Fitted topics as tables, a chart and a performance, under the names that the user gave."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from portwire.operators.exploring.coherence import diversity, first_words
from portwire.operators.exploring.extract_topics import (
    SUMMARY_COLUMNS,
    WORD_COLUMNS,
    ExtractTopics,
    typical_columns,
)
from portwire.operators.exploring.topic_model import Topics, main_topics, word_weights
from portwire.operators.exploring.word_chart import MOST_PANELS, word_chart
from portwire.operators.tables.conversion import nominal_at
from portwire.ports.chart import Chart
from portwire.ports.performance import Performance
from portwire.ports.schema import Column, unused_name
from portwire.ports.table import Array, Series, Table, nominal

NAMING_WORDS = 3


class TopicViews:
    def __init__(self, settings: ExtractTopics, fitted: Mapping[str, Any]) -> None:
        self.settings, self.fitted = settings, fitted
        self.vocabulary = fitted["words"][fitted["used"]]
        self.weights = word_weights(fitted["totals"][:, fitted["order"]])

    @cached_property
    def leading(self) -> list[Array]:
        return first_words(self.weights, self.settings.top_words)

    @cached_property
    def names(self) -> Series:
        given = {row.number: row.name.strip() for row in self.settings.names}
        names: list[str] = []
        for number, words in enumerate(first_words(self.weights, NAMING_WORDS), 1):
            own = ", ".join(self.vocabulary[words]) or f"topic {number}"
            names.append(given.get(number) or unused_name(own, names))
        return nominal(names)

    def row_columns(self, shares: Array) -> dict[Column, Any]:
        cells = nominal_at(self.names, main_topics(shares)), *np.ascontiguousarray(shares.T)
        return dict(zip(self.fitted["added"], cells, strict=True))

    def words(self) -> Table:
        topics, ranks, words = _listed(self.leading)
        cells = (
            nominal_at(self.names, topics),
            ranks,
            self.vocabulary[words].array,
            self.weights[words, topics],
            _numbers(topics),
        )
        return Table.of(dict(zip(WORD_COLUMNS, cells, strict=True)))

    def typical_rows(self, table: Table, fit: Topics) -> Table:
        main, best = main_topics(fit.shares), []
        for topic in range(len(self.names)):
            members = np.flatnonzero(main == topic)
            # Equal answers are equally typical, and only the first is listed.
            distinct = np.unique(-fit.typicality[members], return_index=True)[1]
            best.append(members[distinct[: self.settings.typical_rows]])
        topics, ranks, rows = _listed(best)
        cells = (
            nominal_at(self.names, topics),
            _numbers(topics),
            ranks,
            fit.shares[rows, topics],
            _numbers(rows),
            *table.with_blocks(()).take(rows).cells().values(),
        )
        return Table.of(dict(zip(typical_columns(table.schema), cells, strict=True)))

    def summary(self) -> Table:
        rows = self.fitted["rows"]
        cells = (
            _numbers(np.arange(len(rows))),
            self.names,
            pd.array(rows, dtype="Int64"),
            rows / rows.sum(),
            self.fitted["coherences"],
            pd.array([", ".join(self.vocabulary[words]) for words in self.leading], dtype="str"),
        )
        return Table.of(dict(zip(SUMMARY_COLUMNS, cells, strict=True)))

    def chart(self) -> Chart:
        shown = zip(self.names[:MOST_PANELS], self.weights.T, strict=False)
        words = [(name, self.vocabulary, weights) for name, weights in shown]
        return word_chart(
            "The first words of each topic", "weight", words, len(self.names), "topics"
        )

    def performance(self) -> Performance:
        criteria = {
            "coherence": float(self.fitted["coherences"].mean()),
            "diversity": diversity(self.weights),
        }
        rows = int(self.fitted["rows"].sum())
        return Performance(criteria, None, rows, findings={"Topics": self.summary()})


def _listed(by_topic: Sequence[Array]) -> tuple[Array, Any, Array]:
    """For each item of each topic: the topic, the item's rank there, and the item."""
    lengths = [len(items) for items in by_topic]
    ranks = _numbers(np.concatenate([np.arange(length) for length in lengths]))
    return np.repeat(np.arange(len(lengths)), lengths), ranks, np.concatenate(by_topic)


def _numbers(positions: Array) -> Any:
    return pd.array(positions + 1, dtype="Int64")

"""What the second stage knows of each candidate."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import Stemmer
from scipy.sparse import csr_array
from scipy.special import expit

from portwire.operators.multilabel.choosing import in_own_row, looked_up
from portwire.operators.multilabel.margins import Margins
from portwire.ports.table import Array

LEADERS = 5
"""So many of a row's best candidates are asked which tags they go with."""
NAME_PARTS = re.compile(r"[^\W_]+[#+]*")


class Evidence(NamedTuple):
    """All are rows by places, and `figures` has several for each."""

    tags: Array
    likelihoods: Array
    is_named: Array
    """Whether all the words of the tag's name are in the row."""
    figures: Array


def naming_words(tags: pd.Index[str], features: pd.Index[str]) -> dict[str, Any]:
    """Features by tags: the words of each tag's name, as they are or as English stems."""
    stem = Stemmer.Stemmer("english").stemWords
    parts, wholes = [], []
    for tag, name in enumerate(tags.str.lower()):
        words = NAME_PARTS.findall(name)
        stems = stem(words)
        parts += [(f, tag, 1 / len(words)) for pair in zip(words, stems, strict=True) for f in pair]
        forms = name, *stem([name]), "_".join(words), "_".join(stems)
        wholes += [(form, tag, 1.0) for form in forms]
    lowered = pd.DataFrame({"word": features.str.lower()}).reset_index(names="feature")

    def matrix(entries: list[tuple[str, int, float]]) -> csr_array[Any]:
        listed = pd.DataFrame(sorted(set(entries)), columns=["word", "tag", "share"])
        found = listed.merge(lowered[lowered["word"].isin(listed["word"])])
        positions = found["feature"].to_numpy(np.int32), found["tag"].to_numpy(np.int32)
        return csr_array(
            (found["share"].to_numpy(np.float32), positions), (len(features), len(tags))
        )

    return {"name parts": matrix(parts), "whole names": matrix(wholes)}


def company_of(marks: csr_array[Any]) -> dict[str, Any]:
    """How often each tag occurs: at all, with each other tag, and with any."""
    together = csr_array(marks.T @ marks).sorted_indices().astype(np.float32)
    return {"together": together, "rows": together.diagonal(), "beside": together.sum(axis=1)}


def evidence_of(matrix: csr_array[Any], found: Margins, known: Mapping[str, Any]) -> Evidence:
    tags, margins = found.tags, found.margins
    likelihoods = expit(5 * margins + 1.5)
    present = csr_array((np.ones_like(matrix.data), matrix.indices, matrix.indptr), matrix.shape)
    named = in_own_row(present @ known["name parts"], tags).clip(max=1)
    whole = in_own_row(matrix @ known["whole names"], tags)
    rows = known["rows"][tags] + 1
    leaders = np.s_[:, None, :LEADERS]
    together = looked_up(known["together"], tags[:, :, None], tags[leaders])
    together *= tags[:, :, None] != tags[leaders]
    follows, brings = together / rows[leaders], together / rows[:, :, None]
    figures = (
        margins,
        likelihoods,
        found.support,
        found.strongest,
        np.log1p(np.arange(tags.shape[1])),
        *(margins[:, [min(place, tags.shape[1] - 1)]] for place in range(3)),
        likelihoods.sum(axis=1, keepdims=True),
        np.log1p(np.diff(matrix.indptr))[:, None],
        np.log(rows),
        known["beside"][tags] / rows,
        np.sqrt((follows * likelihoods[leaders]).sum(axis=2)),
        np.sqrt((brings * likelihoods[leaders]).sum(axis=2)),
        np.sqrt(follows[:, :, 0]),
        np.sqrt(brings[:, :, 0]),
        named,
        in_own_row(matrix @ known["name parts"], tags),
        whole,
        whole > 0,
    )
    stacked = np.stack(np.broadcast_arrays(*figures), axis=2, dtype=np.float32)
    return Evidence(tags, likelihoods, (named > 0.99) | (whole > 0), stacked)


def records_of(evidence: Evidence, right: Array, tags: int) -> Array:
    """For each tag, how far its margin and its name could be trusted on these rows."""

    def total(values: Array) -> Array:
        return np.bincount(evidence.tags.ravel(), values.ravel(), tags)

    hits, named_hits = total(right), total(right * evidence.is_named)
    records = (
        np.log((hits + 3) / (total(evidence.likelihoods) + 3)),
        (total(right * evidence.likelihoods) + 1) / (hits + 3),
        (named_hits + 1) / (total(evidence.is_named) + 3),
        (named_hits + 1) / (hits + 3),
    )
    return np.column_stack(records).astype(np.float32)


def with_records(evidence: Evidence, records: Array) -> Array:
    own = records[evidence.tags]
    if_named = own[:, :, 2:] * evidence.is_named[:, :, None]
    return np.concatenate([evidence.figures, own, if_named], axis=2)

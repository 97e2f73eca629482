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

from portwire.operators.matrices import one_hot, with_values
from portwire.operators.multilabel.choosing import in_own_row, looked_up
from portwire.operators.multilabel.margins import best_margins
from portwire.ports.table import Array

LEADERS = 5
"""So many of a row's best candidates are asked which tags they go with."""
HEAD_START = 0.25
"""So a rare tag is a candidate where its name stands, though its few rows taught little."""
NAME_PARTS = re.compile(r"[^\W_]+[#+]*")


class Evidence(NamedTuple):
    """All are rows by places, and `figures` has several for each."""

    tags: Array
    likelihoods: Array
    is_named: Array
    """Whether all the words of the tag's name are in the row."""
    figures: Array


class Naming(NamedTuple):
    """How far the tags' names stand in the rows. All are rows by tags."""

    parts: csr_array[Any]
    """The share of the name's words, counted once for each block that holds them."""
    shares: csr_array[Any]
    wholes: csr_array[Any]
    """The blocks that hold the name as one term."""
    is_named: csr_array[Any]


def naming_words(tags: pd.Index[str], features: pd.Index[str]) -> dict[str, Any]:
    """The words of each tag's name, as they are or as English stems.

    `spellings` is features by those words, which several blocks may hold. The others are those
    words by tags.
    """
    stem = Stemmer.Stemmer("english").stemWords
    parts, wholes = set(), set()
    for tag, name in enumerate(tags.str.lower()):
        words = NAME_PARTS.findall(name)
        stems = stem(words)
        parts |= {(form, tag, 1 / len(words)) for form in words + stems}
        wholes |= {
            (form, tag, 1.0) for form in (name, *stem([name]), *map("_".join, (words, stems)))
        }
    forms = pd.Index(sorted({form for form, _, _ in parts | wholes}), dtype="str")

    def by_tag(entries: set[tuple[str, int, float]]) -> csr_array[Any]:
        listed = pd.DataFrame(sorted(entries), columns=["form", "tag", "share"])
        positions = forms.get_indexer(pd.Index(listed["form"])), listed["tag"].to_numpy(int)
        return csr_array((listed["share"].to_numpy(np.float32), positions), (len(forms), len(tags)))

    spellings = one_hot(forms.get_indexer(features.str.lower()), len(forms)).astype(np.float32)
    return {"spellings": spellings, "name parts": by_tag(parts), "whole names": by_tag(wholes)}


def company_of(marks: csr_array[Any]) -> dict[str, Any]:
    """How often each tag occurs: at all, with each other tag, and with any."""
    together = csr_array(marks.T @ marks).sorted_indices().astype(np.float32)
    return {"together": together, "rows": together.diagonal(), "beside": together.sum(axis=1)}


def name_counts(matrix: csr_array[Any], marks: csr_array[Any], names: Mapping[str, Any]) -> Array:
    """For each tag, the rows that have it, those that name it, and those that do both."""
    is_named = _naming(matrix, names).is_named
    return np.array([own.sum(axis=0) for own in (marks, is_named, marks.multiply(is_named))])


def _naming(matrix: csr_array[Any], names: Mapping[str, Any]) -> Naming:
    blocks = csr_array(with_values(matrix, np.ones_like(matrix.data)) @ names["spellings"])
    shares = csr_array(blocks.sign() @ names["name parts"]).minimum(1)
    wholes = blocks @ names["whole names"]
    return Naming(blocks @ names["name parts"], shares, wholes, (shares > 0.99) + (wholes > 0))


def evidence_of(
    matrix: csr_array[Any],
    weights: csr_array[Any],
    intercepts: Array,
    count: int,
    known: Mapping[str, Any],
) -> Evidence:
    values, naming = csr_array(matrix @ known["spellings"]), _naming(matrix, known)
    shares = naming.shares
    # A tag that only held-out rows have would teach that the rarest tags are the surest.
    lead = np.where(known["rows"][shares.indices] > 0, HEAD_START * shares.data**2, -1)
    found = best_margins(matrix, weights, intercepts, count, with_values(shares, lead))
    tags, margins = found.tags, found.margins
    likelihoods = expit(5 * margins + 1.5)
    whole = in_own_row(naming.wholes, tags)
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
        np.log(rows / (known["rows"] + 1).sum()),  # a share, as the last fit has more rows
        known["beside"][tags] / rows,
        np.sqrt((follows * likelihoods[leaders]).sum(axis=2)),
        np.sqrt((brings * likelihoods[leaders]).sum(axis=2)),
        np.sqrt(follows[:, :, 0]),
        np.sqrt(brings[:, :, 0]),
        in_own_row(shares, tags),
        in_own_row(naming.parts, tags),
        in_own_row(values @ known["name parts"], tags),
        in_own_row(values @ known["whole names"], tags),
        whole,
        whole > 0,
    )
    stacked = np.stack(np.broadcast_arrays(*figures), axis=2, dtype=np.float32)
    return Evidence(tags, likelihoods, in_own_row(naming.is_named, tags), stacked)


def records_of(evidence: Evidence, right: Array, counts: Array) -> Array:
    """For each tag, how far its margin and its name could be trusted on these rows.

    A name needs no first stage to be judged, so the `name_counts` of further rows are added.
    """

    def total(values: Array) -> Array:
        return np.bincount(evidence.tags.ravel(), values.ravel(), counts.shape[1])

    hits = total(right)
    own = hits, total(evidence.is_named), total(right * evidence.is_named)
    tagged, named, both = counts + np.array(own)
    records = (
        np.log((hits + 3) / (total(evidence.likelihoods) + 3)),
        (total(right * evidence.likelihoods) + 1) / (hits + 3),
        (both + 1) / (named + 3),
        (both + 1) / (tagged + 3),
    )
    return np.column_stack(records).astype(np.float32)


def with_records(evidence: Evidence, records: Array) -> Array:
    own = records[evidence.tags]
    if_named = own[:, :, 2:] * evidence.is_named[:, :, None]
    return np.concatenate([evidence.figures, own, if_named], axis=2)

"""A closer look at one row: its full text, why a pair matches, what a box did to a document."""

from __future__ import annotations

from collections.abc import Callable, Collection
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
import regex

from portwire.engine.cells import cell_texts, heaviest_words, number_text
from portwire.engine.views import Details, Passage, Style
from portwire.ports.documents import Documents
from portwire.ports.errors import counted
from portwire.ports.pair_table import PairTable
from portwire.ports.pairs import Pairs
from portwire.ports.table import Table

if TYPE_CHECKING:
    from portwire.operators.similarity.explanation import Shares

LONGEST_TEXT = 50_000
MOST_TOKENS = 1500
MOST_WORDS = 40
MOST_WORDS_OF_A_SOURCE = 10
WORD = r"\p{L}[\p{L}\p{M}]*"

Analyse = Callable[[list[str]], list[list[str]]]
"""The tokens that each word of the source text became."""


def row_details(row: Table, label: str) -> Details:
    lines: list[list[Passage]] = []
    for name in row.schema.names[:500]:
        lines.append([[(name, "muted")], _cell(cell_texts(row.frame[name], LONGEST_TEXT)[0])])
    for block in row.blocks:
        lines.append(
            [[("Heaviest words", "muted")], [(heaviest_words(block, MOST_WORDS)[0], "plain")]]
        )
    return Details(f"Row {label}", [], lines, (24, 76))


def _cell(text: str | None) -> Passage:
    return [("missing", "muted")] if text is None else [(text, "plain")]


def match_details(table: PairTable, row: int, analyse: Analyse | None) -> Details:
    from portwire.operators.similarity.explanation import shares

    first, second, score = table.pair_at(row)
    comparison = table.comparison
    if comparison.parts:
        what, columns = "similarity", {}
        lead, words = _sources(table, first, second, score)
    else:
        found = shares(comparison, first, second)
        what, columns = "similarity" if found.is_similarity else "distance", found.columns
        lead, words = _shares(found, f"Words by their share of the {what}:  "), found.shared_words
    # A run of terms marks each of its words.
    shared = {part for word in words for part in (word, *word.split("_"))}
    rows = [
        side.page(at, at + 1) for side, at in zip(comparison.sides, (first, second), strict=True)
    ]
    names = ("Row", "Row") if comparison.second is None else ("Request", "Reference")
    headings = ("", f"{names[0]} {first + 1:,}", f"{names[1]} {second + 1:,}", "Share")
    lines: list[list[Passage]] = [[[(text, "heading")] for text in headings]]
    for name in list(dict.fromkeys(name for side in rows for name in side.schema.names))[:500]:
        texts = [
            cell_texts(side.frame[name], LONGEST_TEXT)[0] if side.schema.find(name) else ""
            for side in rows
        ]
        is_text = any((own := side.schema.find(name)) and own.type == "text" for side in rows)
        if name in columns and texts[0] is not None and texts[0] == texts[1]:
            cells: list[Passage] = [[(texts[0], "marked")]] * 2
        elif is_text and shared:
            cells = [_marked(text, shared, analyse) if text else _cell(text) for text in texts]
        else:
            cells = list(map(_cell, texts))
        share = columns.get(name, 0)
        lines.append([[(name, "muted")], *cells, [(f"{share:.0%}" * bool(share), "plain")]])
    title = f"Why these two match: {what} {number_text(score)}"
    if any(columns.values()):
        return Details(title, lead, lines, (22, 33, 33, 12))
    return Details(title, lead, [line[:3] for line in lines], (22, 39, 39))


def _shares(found: Shares, opening: str, most: int = MOST_WORDS) -> Passage:
    passage: Passage = []
    if found.has_words:
        passage.append((opening if found.words else "No word adds to it. ", "muted"))
    for word, share in islice(found.words.items(), most):
        style: Style = "marked" if word in found.shared_words else "token"
        passage += [(f"\u00a0{word}\u00a0{share:.0%}\u00a0", style), (" ", "plain")]
    if len(found.words) > most:
        passage.append((f"and {len(found.words) - most:,} more ", "muted"))
    for name, share in found.vectors.items():
        if share:
            passage.append((f"{name} vectors, as a whole, {share:.0%} ", "muted"))
    return passage


def _sources(
    table: PairTable, first: int, second: int, total: float
) -> tuple[Passage, frozenset[str]]:
    """A line for each source of a combined score, and the words that the two rows share."""
    from portwire.operators.similarity.combined import counted as adding
    from portwire.operators.similarity.combined import factors
    from portwire.operators.similarity.explanation import reason, shares

    pair = Pairs(np.array([first], np.int32), np.array([second], np.int32), np.array([total]))
    passage: Passage = []
    words: frozenset[str] = frozenset()
    for part in table.comparison.parts:
        scores = table.layout.values(part.name, pair)
        added = factors(part)[first] * adding(np.asarray(scores), part.sums is not None)[0]
        figures = f"  score {number_text(scores[0])}, weight {part.weights[first]:.0%}"
        figures += f", {added / total:.0%} of the sum.  " if total > 0 else ".  "
        passage += [("\n" * bool(passage) + part.name, "heading"), (figures, "plain")]
        if part.comparison.parts:
            passage.append((reason(part.comparison, first, second), "muted"))
        elif added:
            found = shares(part.comparison, first, second)
            words |= found.shared_words
            passage += _shares(found, "", MOST_WORDS_OF_A_SOURCE)
            passage.append((", ".join(filter(found.columns.get, found.columns)), "muted"))
    return passage, words


def _marked(text: str, shared: Collection[str], analyse: Analyse | None) -> Passage:
    terms = {word.lower() for word in shared if not regex.fullmatch(WORD, word)} - {""}
    whole_term = r"(?<!\w)(?i:\L<terms>)(?!\w)|" * bool(terms)  # such as 3.2 or c++
    pieces = regex.split(f"({whole_term}{WORD})", text, ignore_unused=True, terms=terms)
    words = list(dict.fromkeys(pieces[1::2]))
    became = analyse(words) if analyse and words else [[word, word.lower()] for word in words]
    hits = {
        word for word, tokens in zip(words, became, strict=True) if any(t in shared for t in tokens)
    }
    passage: Passage = []
    plain: list[str] = []
    for piece in pieces:
        if piece in hits:
            passage += [("".join(plain), "plain"), (piece, "marked")]
            plain = []
        else:
            plain.append(piece)
    return [*passage, ("".join(plain), "plain")]


def document_details(after: Documents, before: Documents | None, row: int) -> Details:
    new = after.tokens(row, row + 1, with_gaps=True)[0]
    old = before.tokens(row, row + 1, with_gaps=True)[0] if before else new
    count = sum(map(bool, new))
    if before is None or _same_tokens(before, after):
        steps = [(was, now) for was, now in zip(old, new, strict=True) if was or now]
        removed = sum(not now for _, now in steps)
        changes = {"removed": removed, "changed": sum(was != now for was, now in steps) - removed}
    else:
        known = set(old)
        steps = [(now if now in known else "", now) for now in new if now]
        changes = {"new": sum(not was for was, _ in steps)}
    passage: Passage = []
    for was, now in steps[:MOST_TOKENS]:
        if was and now and was != now and len(was) > 60:
            was = ""  # a whole text is easier to read without its former self
        if was and was != now:
            passage.append((_token(was), "removed"))
        if now:
            passage.append((_token(now), "token" if was == now else "added"))
        passage.append(("  ", "plain"))
    if len(steps) > MOST_TOKENS:
        passage.append((f"and {len(steps) - MOST_TOKENS:,} more", "muted"))
    summary = "".join(f", {number:,} {change}" for change, number in changes.items() if number)
    return Details(f"Document {row + 1:,}: {counted(count, 'token')}{summary}", passage)


def _same_tokens(before: Documents, after: Documents) -> bool:
    """Whether a box changed the vocabulary alone, so that the tokens correspond one to one."""
    return np.array_equal(before.offsets, after.offsets) and np.array_equal(before.ids, after.ids)


def _token(text: str) -> str:
    return f"\u00a0{text[:LONGEST_TEXT]}\u00a0"

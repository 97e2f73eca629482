"""A closer look at one row: its full text, why a pair matches, what a box did to a document."""

from collections.abc import Callable, Collection
from itertools import islice

import numpy as np
import regex

from portwire.engine.cells import cell_texts, heaviest_words, number_text
from portwire.engine.views import Details, Passage, Style
from portwire.ports.documents import Documents
from portwire.ports.errors import counted
from portwire.ports.pair_table import PairTable
from portwire.ports.table import Table

LONGEST_TEXT = 50_000
MOST_TOKENS = 1500
MOST_WORDS = 40
WORD = regex.compile(r"(\p{L}[\p{L}\p{M}]*)")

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
    from portwire.operators.similarity.choice import ChoosesMeasure
    from portwire.operators.similarity.explanation import shares

    first, second, score = table.pair_at(row)
    settings = ChoosesMeasure.model_validate(table.measure)
    rows = table.source.take(np.array([first, second]))
    found = shares(settings, rows)
    what = "similarity" if settings.is_similarity else "distance"
    lead: Passage = []
    if rows.blocks:
        lead.append(
            (
                f"Words by their share of the {what}:  " if found.words else "No word adds to it.",
                "muted",
            )
        )
    for word, share in islice(found.words.items(), MOST_WORDS):
        style: Style = "marked" if word in found.shared_words else "token"
        lead += [(f"\u00a0{word}\u00a0{share:.0%}\u00a0", style), (" ", "plain")]
    if len(found.words) > MOST_WORDS:
        lead.append((f"and {len(found.words) - MOST_WORDS:,} more", "muted"))
    # A run of terms marks each of its words.
    shared = {part for word in found.shared_words for part in (word, *word.split("_"))}
    headings = ("", f"Row {first + 1:,}", f"Row {second + 1:,}", "Share")
    lines: list[list[Passage]] = [[[(text, "heading")] for text in headings]]
    for column in rows.schema.columns[:500]:
        texts = cell_texts(rows.frame[column.name], LONGEST_TEXT)
        if column.name in found.columns and texts[0] is not None and texts[0] == texts[1]:
            cells: list[Passage] = [[(texts[0], "marked")]] * 2
        elif column.type == "text" and shared:
            cells = [_marked(text, shared, analyse) if text else _cell(text) for text in texts]
        else:
            cells = list(map(_cell, texts))
        share = found.columns.get(column.name, 0)
        lines.append([[(column.name, "muted")], *cells, [(f"{share:.0%}" * bool(share), "plain")]])
    title = f"Why these two match: {what} {number_text(score)}"
    if any(found.columns.values()):
        return Details(title, lead, lines, (22, 33, 33, 12))
    return Details(title, lead, [line[:3] for line in lines], (22, 39, 39))


def _marked(text: str, shared: Collection[str], analyse: Analyse | None) -> Passage:
    pieces = WORD.split(text)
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

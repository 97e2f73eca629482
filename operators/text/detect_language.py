from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.chunks import chunked
from portwire.operators.parameters import ColumnNames, Words, parameter
from portwire.operators.table_step import RowWiseStep
from portwire.operators.text.languages import CODES
from portwire.operators.text.reading import chosen_texts
from portwire.ports.errors import PortwireError, suggestion
from portwire.ports.runner import Runner
from portwire.ports.schema import METADATA, Column, ColumnType, unused_name

if TYPE_CHECKING:
    from portwire.ports.table import Table

NAMES = {code: name for name, code in CODES.items()}
READ_CHARACTERS = 1000
CHUNK_ROWS = 1000
ABOVE_CHANCE = 1.5


class DetectLanguage(RowWiseStep):
    """Adds the language of each row's text, and the confidence in it.

    It reads the first 1,000 characters. A word or two seldom tell: where it is unsure, or there
    are no letters, the language is missing. Naming the possible languages helps short texts most.
    """

    key = "detect_language"
    title = "Detect Language"
    example = "'Die Lieferung kam zu spät' is German."
    keywords = ("language identification", "multilingual", "langid", "english")

    columns: ColumnNames = parameter([], "Read as one text. With none, all text columns.")
    languages: Words = parameter(
        [], "Names or codes, such as English, de. With none, all that it knows.", label="Among"
    )
    min_confidence: float = parameter(
        0.3, "Below it, the language is missing.", label="Least confidence", ge=0, le=1
    )

    def apply(self, table: Table, runner: Runner) -> Table:
        import numpy as np
        import pyarrow.compute as pc

        from portwire.operators.tables.conversion import as_strings
        from portwire.ports.table import nominal

        among = self._codes()
        starts = [
            pc.utf8_slice_codeunits(as_strings(table.frame[name]), 0, READ_CHARACTERS).to_pylist()
            for name in chosen_texts(table.schema, self.columns, "columns")
        ]
        texts = [" ".join(filter(None, own))[:READ_CHARACTERS] for own in zip(*starts, strict=True)]
        chunks = chunked(texts, CHUNK_ROWS)
        if chunks:
            _load(among)
        found = [guess for own in runner.map(_guesses, chunks, among) for guess in own]
        least = max(self.min_confidence, ABOVE_CHANCE / len(among or CODES))
        names = nominal([NAMES.get(code) if sure >= least else None for code, sure in found])
        language, confidence = (
            unused_name(name, table.schema.names) for name in ("language", "language confidence")
        )
        return table.with_columns(
            {
                Column(language, ColumnType.NOMINAL, METADATA): names,
                Column(confidence, ColumnType.REAL, METADATA): np.array(
                    [sure for _, sure in found], float
                ),
            }
        )

    def _codes(self) -> tuple[str, ...]:
        known = {name.lower(): code for name, code in CODES.items()} | {c: c for c in NAMES}
        for name in self.languages:
            if name.lower() not in known:
                message = f"It knows no language '{name}'. {suggestion(name, CODES)}"
                raise PortwireError(message, "languages")
        codes = tuple(sorted({known[name.lower()] for name in self.languages}))
        if len(codes) == 1:
            raise PortwireError(
                "One language leaves no choice. Name two or more, or none.", "languages"
            )
        return codes


def _guesses(texts: list[str], among: tuple[str, ...]) -> list[tuple[str, float]]:
    from portwire.operators.text.language_scores import identifier_among

    classify = identifier_among(among).classify
    return [classify(text) if any(map(str.isalpha, text)) else ("", float("nan")) for text in texts]


def _load(among: tuple[str, ...]) -> None:
    """Once, and not in each thread."""
    from portwire.operators.text.language_scores import identifier_among

    if unknown := sorted(set(among) - set(identifier_among(()).labels)):
        raise PortwireError(f"It cannot detect {NAMES[unknown[0]]}. Remove that.", "languages")
    identifier_among(among)

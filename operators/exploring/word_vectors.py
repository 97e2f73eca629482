"""What the operators that read word vectors ask of their input."""

from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.fixes import ADD_PROCESS_DOCUMENTS
from portwire.ports.errors import PortwireError
from portwire.ports.schema import WORDS, Schema

if TYPE_CHECKING:
    from portwire.ports.block import Block
    from portwire.ports.table import Table


def require_words(schema: Schema) -> None:
    if WORDS not in schema.blocks:
        raise PortwireError(
            "No word vectors. Put Process Documents before it, with the text steps inside.",
            fixes=[ADD_PROCESS_DOCUMENTS],
        )


def words_of(table: Table) -> Block:
    if not len(table):
        raise PortwireError("Its input has no rows. Check the operators before it.")
    block = next(block for block in table.blocks if block.name == WORDS)
    if block.matrix.data.min(initial=0) < 0:
        raise PortwireError(
            "Some word weights are negative. Wire the vectors as Process Documents gives them."
        )
    return block

"""What blocks are called where they are shown. Not all of them hold words."""

from portwire.ports.block import Block
from portwire.ports.errors import counted
from portwire.ports.schema import WORDS


def holds_words(block: Block) -> bool:
    return block.name.startswith(WORDS)


def size_of(block: Block) -> str:
    return counted(len(block.columns), "word" if holds_words(block) else f"{block.name} column")


def largest_title(block: Block) -> str:
    return "Heaviest words" if holds_words(block) else "Largest values"

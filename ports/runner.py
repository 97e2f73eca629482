"""How values get parallel work done without knowing the engine."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar

Chunk = TypeVar("Chunk")
Shared = TypeVar("Shared")
Result = TypeVar("Result")


class StaysHere(Exception):
    """Raised on pickling what only this machine can use, so that its `map` runs on threads."""


class Runner(Protocol):
    def map(
        self, function: Callable[[Chunk, Shared], Result], chunks: Sequence[Chunk], shared: Shared
    ) -> Iterator[Result]:
        """Yield `function(chunk, shared)` in order. Reports progress and heeds Stop.

        The function stands at module level, so that it can be sent to another process.
        """


class InlineRunner:
    """Runs each chunk in the calling thread."""

    def map(
        self, function: Callable[[Chunk, Shared], Result], chunks: Sequence[Chunk], shared: Shared
    ) -> Iterator[Result]:
        return (function(chunk, shared) for chunk in chunks)


INLINE = InlineRunner()

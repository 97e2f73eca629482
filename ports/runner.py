"""How values get parallel work done without knowing the engine."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar

Chunk = TypeVar("Chunk")
Shared = TypeVar("Shared")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., object])


class StaysHere(Exception):
    """What only the user's machine can use raises it on pickling. Its `map` then runs there."""


def stays_here(function: Function) -> Function:
    """Keeps a function of `map` off a cluster: its chunks are cheaper to do than to send."""
    function.stays_here = True  # type: ignore[attr-defined]
    return function


class Runner(Protocol):
    @property
    def here(self) -> "Runner":
        """The same, but it sends nothing to a cluster."""

    def map(
        self, function: Callable[[Chunk, Shared], Result], chunks: Sequence[Chunk], shared: Shared
    ) -> Iterator[Result]:
        """Yield `function(chunk, shared)` in order. Reports progress and heeds Stop.

        It may run on another machine. So the function stands at module level, its arguments can
        be pickled, and nothing depends on what it writes into `shared`.
        """


class InlineRunner:
    """Runs each chunk in the calling thread."""

    @property
    def here(self) -> Runner:
        return self

    def map(
        self, function: Callable[[Chunk, Shared], Result], chunks: Sequence[Chunk], shared: Shared
    ) -> Iterator[Result]:
        return (function(chunk, shared) for chunk in chunks)


INLINE = InlineRunner()

"""What the editor and its worker send each other, pickled over their private pipes."""

from typing import Any, Literal, NamedTuple

LANES = {
    "check": "check",
    "reach_cluster": "cluster",
    **dict.fromkeys(
        ("run", "refresh", "compute", "enter", "rows_behind", "suggestions", "try_expression"),
        "run",
    ),
    **dict.fromkeys(("topics", "contexts", "tokens", "report"), "run"),
    **dict.fromkeys(("view", "preview", "tile", "find_column", "share_memory"), "quick"),
    **dict.fromkeys(("arrange", "statistics", "make_chart", "export", "preview_file"), "scan"),
    **dict.fromkeys(("comparison", "items", "neighbours", "count"), "scan"),
    **dict.fromkeys(("details", "picture", "copy"), "draw"),
}
"""The service's methods, and the lane in which each waits its turn."""
LEARNED = "learned"
"""News that a run has found out what the check could not, so another check will tell more."""


class Request(NamedTuple):
    id: int
    method: str
    arguments: tuple[Any, ...]


class Cancel(NamedTuple):
    id: int


class Message(NamedTuple):
    """Any number of news about a request, then its end. "compiling" is about no request."""

    id: int
    kind: Literal["compiling", "news", "answer", "stopped", "gone", "failed"]
    content: Any

"""What the `cases_*.py` modules here list as their `CASES`."""

from dataclasses import KW_ONLY, dataclass, field


@dataclass
class Case:
    classes: str
    """Parted by spaces. The process has the first, and runs again with each other in its place."""
    results: object
    """An operator's output, or a list of them."""
    expected: object
    """For each result: a table's columns or a performance's criteria, by name, or a function that
    asserts or returns whether it is right. The process's folder is the working directory."""
    _: KW_ONLY
    also: tuple = ()
    """Operators that lead to no result."""
    files: dict = field(default_factory=dict)
    """Beside the process, by name: a text, bytes, or a function that writes to the path."""
    macros: dict = field(default_factory=dict)


@dataclass
class Refusal:
    """The operator is listed as unsupported, for a reason that has these words."""

    results: object
    words: str

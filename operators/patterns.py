"""Users' regular expressions."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import regex

from portwire.ports.errors import PortwireError

if TYPE_CHECKING:
    from portwire.ports.table import Series


def compiled(pattern: str, parameter: str, case_sensitive: bool = True) -> "regex.Pattern[str]":
    try:
        return regex.compile(pattern, 0 if case_sensitive else regex.IGNORECASE)
    except regex.error as error:
        message = f"'{pattern[:80]}' is not a regular expression: {error}. Correct it."
        raise PortwireError(message, parameter) from None


def replaced(values: "Series", pattern: str, replacement: str, parameter: str) -> "Series":
    """Each match replaced; `$1` stands for a group, and `\\$` for a dollar sign."""
    import pandas as pd
    import pyarrow as pa
    import pyarrow.compute as pc

    expression = compiled(pattern, parameter)
    parts = regex.findall(r"\\(.)|\$(\d)|(.)", replacement, regex.DOTALL)
    if any(int(group) > expression.groups for _, group, _ in parts if group):
        message = (
            f"'{replacement}' names a group that the pattern lacks. Write a dollar sign as \\$."
        )
        raise PortwireError(message, parameter)
    template = "".join(
        f"\\{g}" if g else (escaped + plain).replace("\\", "\\\\") for escaped, g, plain in parts
    )
    cells = pa.array(values, pa.large_string())
    if means_the_same_to_arrow(pattern) and not expression.search(""):
        with suppress(pa.ArrowInvalid):
            return pd.Series(
                pd.array(pc.replace_substring_regex(cells, pattern, template), dtype="str")
            )
    template = regex.sub(r"\\(?:(\\)|(\d))", lambda m: m[0] if m[1] else f"\\g<{m[2]}>", template)
    return pd.Series(
        [text if text is None else expression.sub(template, text) for text in cells.to_pylist()],
        dtype="str",
    )


def means_the_same_to_arrow(pattern: str) -> bool:
    """Arrow's engine is many times faster, but its classes such as \\w know only ASCII."""
    return not regex.search(r"\\[wWbBdDsS]|\[:|\$|\{,", pattern)


def between_matches(pattern: "regex.Pattern[str]", text: str) -> Iterator[str]:
    if not pattern.groups:
        yield from pattern.split(text)
        return
    position = 0  # `split` would keep what the groups match
    for match in pattern.finditer(text):
        yield text[position : match.start()]
        position = match.end()
    yield text[position:]

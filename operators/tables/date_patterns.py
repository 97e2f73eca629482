"""Date patterns in letters, such as dd.MM.yyyy, as RapidMiner and Weka write them."""

import re
from collections.abc import Mapping

LETTERS = {
    "yyyy": "%Y", "yy": "%y",
    "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m",
    "dd": "%d", "d": "%d",
    "EEEE": "%A", "EEE": "%a", "E": "%a",
    "HH": "%H", "H": "%H", "hh": "%I", "h": "%I",
    "mm": "%M", "m": "%M", "ss": "%S", "s": "%S", "SSS": "%f",
    "a": "%p", "Z": "%z", "X": "%z", "XX": "%z", "XXX": "%z", "z": "%Z",
}  # fmt: skip


def from_letters(pattern: str, marks: Mapping[str, str] | None = None) -> str:
    """For strftime. `marks` go before certain letters. Unknown letters are a `KeyError`."""

    def translated(match: re.Match[str]) -> str:
        if match[2]:
            return (marks or {}).get(match[0], "") + LETTERS[match[0]]
        return "%%" if match[0] == "%" else (match[1] or "'").replace("%", "%%")

    return re.sub(r"'([^']*)'|([A-Za-z])\2*|%", translated, pattern)

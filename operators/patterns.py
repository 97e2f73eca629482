"""Users' regular expressions."""

import regex

from portwire.ports.errors import PortwireError


def compiled(pattern: str, parameter: str, case_sensitive: bool = True) -> "regex.Pattern[str]":
    try:
        return regex.compile(pattern, 0 if case_sensitive else regex.IGNORECASE)
    except regex.error as error:
        message = f"'{pattern[:80]}' is not a regular expression: {error}. Correct it."
        raise PortwireError(message, parameter) from None

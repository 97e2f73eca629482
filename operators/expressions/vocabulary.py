"""The functions and constants, as the editor and the manual list them."""

import math
import re
from collections.abc import Mapping

# A call's form and what it gives. An argument in brackets may be left out.
FUNCTIONS = {
    "if(condition, then, else)": "one of two values",
    "missing(x)": "whether x is missing",
    "eval(text)": "the value of a constant text, such as a macro, read as an expression",
    "attribute(name)": "the column with that constant name",
    "macro(name)": "a macro's text",
    "row_number()": "the row's place, from 1",
    "abs(x)": "x without its sign",
    "sgn(x)": "-1, 0 or 1",
    "sqrt(x)": "the square root",
    "exp(x)": "e to the power x",
    "ln(x)": "the natural logarithm",
    "log(x)": "the logarithm to base 10",
    "ld(x)": "the logarithm to base 2",
    "pow(x, y)": "x to the power y",
    "mod(x, y)": "the remainder, with the sign of x",
    "round(x, [digits])": "rounded, halves upwards",
    "rint(x, [digits])": "rounded, halves to even",
    "floor(x)": "rounded down",
    "ceil(x)": "rounded up",
    "min(x, ...)": "the least",
    "max(x, ...)": "the greatest",
    "sum(x, ...)": "the sum",
    "avg(x, ...)": "the mean",
    "binom(n, k)": "the binomial coefficient",
    **{f"bit_{name}(x, y)": "of whole numbers, bit by bit" for name in ("and", "or", "xor")},
    "bit_not(x)": "a whole number with each bit flipped",
    "rand([seed])": "a random number from 0 to 1",
    **{
        f"{name}(x)": "in radians"
        for name in ("sin", "cos", "tan", "cot", "sec", "cosec", "asin", "acos", "atan")
    },
    **{f"{name}(x)": "hyperbolic" for name in ("sinh", "cosh", "tanh", "asinh", "acosh", "atanh")},
    "atan2(y, x)": "the angle of a point",
    "str(x)": "x as text",
    "parse(text)": "the number in a text, or missing",
    "concat(text, ...)": "the texts joined; missing ones are left out",
    "length(text)": "its characters",
    "lower(text)": "in lower case",
    "upper(text)": "in upper case",
    "trim(text)": "without spaces at its ends",
    "cut(text, start, length)": "a part; the first character is 0",
    "char(text, place)": "one character",
    "prefix(text, length)": "its start",
    "suffix(text, length)": "its end",
    "index(text, part)": "where a part starts, or -1",
    "contains(text, part)": "whether it has that part",
    "starts(text, part)": "whether it starts so",
    "ends(text, part)": "whether it ends so",
    "equals(text, other)": "whether they are equal",
    "compare(text, other)": "-1, 0 or 1, by their order",
    "matches(text, pattern)": "whether a regular expression matches all of it",
    "finds(text, pattern)": "whether a regular expression matches a part",
    "replace(text, part, by)": "with each such part replaced",
    "replaceAll(text, pattern, by)": "with each match replaced; $1 is a group",
    "escape_html(text)": "with <, > and & escaped",
    "date_now()": "the present time, in UTC",
    "date_parse(x)": "the date in a text, or from milliseconds since 1970",
    "date_parse_custom(text, pattern)": "the date by a pattern such as dd.MM.yyyy HH:mm",
    "date_str(date)": "as ISO text",
    "date_str_custom(date, pattern)": "as text with a pattern such as yyyy-MM",
    "date_millis(date)": "its milliseconds since 1970",
    "date_diff(first, second)": "the milliseconds from the first to the second",
    "date_before(first, second)": "whether the first is earlier",
    "date_after(first, second)": "whether the first is later",
    "date_add(date, count, unit)": "moved by a constant count of a DATE_UNIT",
    "date_get(date, unit)": "one DATE_UNIT of it; January is month 0",
    "date_set(date, value, unit)": "with one DATE_UNIT of it changed to a constant",
}
SIGNATURES = {form.partition("(")[0]: form for form in FUNCTIONS}
PLAIN_OPERANDS = {
    **dict.fromkeys(("date_diff", "date_get", "date_parse_custom", "date_str_custom"), 2),
    **dict.fromkeys(("date_add", "date_set"), 3),
}
"""After so many, these functions may have a language and a time zone, as RapidMiner's do."""
DATE_UNITS = ("year", "month", "week", "day", "hour", "minute", "second", "millisecond")
CONSTANTS: dict[str, object] = {
    **dict.fromkeys(("true", "TRUE"), True),
    **dict.fromkeys(("false", "FALSE"), False),
    **dict.fromkeys(("pi", "PI"), math.pi),
    "e": math.e,
    "INFINITY": math.inf,
    **dict.fromkeys(("NaN", "NAN", "MISSING_NUMERIC", "MISSING_NOMINAL", "MISSING_DATE"), None),
    **{f"DATE_UNIT_{unit.upper()}": unit for unit in DATE_UNITS},
}


def is_volatile(expression: str, macros: Mapping[str, str]) -> bool:
    return any("date_now" in text for text in _evaluated(expression, macros))


def needs_all_rows(expression: str, macros: Mapping[str, str]) -> bool:
    """Batches would each draw the same numbers, and count their rows from 1."""
    texts = _evaluated(expression, macros)
    return any(re.search(r"\b(rand|row_number)\s*\(", text) for text in texts)


def _evaluated(expression: str, macros: Mapping[str, str]) -> list[str]:
    return [expression, *(macros.values() if "eval" in expression else ())]


def columns_in(expression: str, names: list[str]) -> list[str] | None:
    """At least those that it reads. None if a macro, an escape or eval may hide some."""
    if re.search(r"[%#]\{|\\|\b(eval|attribute)\s*\(", expression):
        return None
    return [name for name in names if name in expression]


def column_reference(name: str) -> str:
    """How an expression writes a column."""
    if re.fullmatch(r"[^\W\d]\w*", name) and name not in CONSTANTS:
        return name
    return "[" + re.sub(r"([\[\]\\])", r"\\\1", name) + "]"

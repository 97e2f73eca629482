"""Where sentences end, by punctuation and a short list of abbreviations."""

import regex

ABBREVIATIONS = "mr mrs ms dr prof st jr sr vs e.g i.e cf fig approx u.s a.m p.m z.b bzw ca nr"

_BETWEEN = regex.compile(
    r"""
    [.!?。！？؟।]
    (?:
        (?=[\s"')\]}’”»])
        (?<=[!?] | \. (?<! \.\. | \b\L<abbreviations>\. ))
        (?! (?<=(?<![\w'’.-])\p{L}\.) \s+\p{L} )  # an initial
        (?! (?<=\d\.) \s+(?-i:\p{Ll}) )  # an ordinal number
        ["')\]}’”»]*+ \K \s+
    |
        (?<![.!?]) [。！？」』”）]*+ \K \s*  # these scripts need no space
    )
    """,
    regex.VERBOSE | regex.IGNORECASE,
    abbreviations=ABBREVIATIONS.split(),
)


def sentences(text: str) -> list[str]:
    return _BETWEEN.split(text.rstrip())

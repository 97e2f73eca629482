"""Breaking text into lines for a drawing, whose reader's font cannot be measured."""

import re
import unicodedata

_SHARES = {
    **dict.fromkeys("iljI.,:;'|! ", 0.29),
    **dict.fromkeys('ftr()[]-/"', 0.41),
    **dict.fromkeys("mwMW@%…—", 0.95),
}


def text_width(text: str, size: float) -> float:
    """A little more than the usual sans-serif fonts need."""
    return size * sum(map(_share, text))


def wrapped(text: str, size: float, width: float) -> list[str]:
    """At spaces, and inside a word only if it is longer than a line."""
    lines = []
    for paragraph in text.splitlines():
        line, used = "", 0.0
        for word in re.findall(r"\S+\s*", paragraph):
            for piece in [word] if text_width(word.rstrip(), size) <= width else word:
                if line and used + text_width(piece.rstrip(), size) > width:
                    lines.append(line.rstrip())
                    line, used = "", 0.0
                line, used = line + piece, used + text_width(piece, size)
        lines.append(line.rstrip())
    return lines


def _share(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.05
    return _SHARES.get(character, 0.69 if character.isupper() else 0.59)

"""Colours for Python code, from the tokens that Pygments finds."""

from PySide6.QtGui import QSyntaxHighlighter, QTextDocument

from portwire.gui.theme import colour, theme

LONGEST_LINE = 2000
_OPEN_STRINGS = ("", '"""', "'''")
"""A line's state is the place here of what it leaves open."""
_TINTS = {
    "Comment": "muted",
    "Keyword": "purple",
    "Operator.Word": "purple",
    "Literal.String": "good",
    "Literal.Number": "warning",
    "Name.Function": "accent",
    "Name.Class": "accent",
    "Name.Decorator": "accent",
    "Name.Builtin": "access",
    "Name.Exception": "access",
}


class PythonColours(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument) -> None:
        from pygments.lexers.python import PythonLexer  # the window's start does not wait for it

        super().__init__(document)
        self._lexer = PythonLexer()
        theme.changed.connect(self.rehighlight)

    def highlightBlock(self, text: str) -> None:
        """Line by line, so that a key costs the same in a script of any length."""
        opened = _OPEN_STRINGS[max(self.previousBlockState(), 0)]
        lead = opened and f"0 {opened}"
        opened, place = "", -len(lead)
        for _, token, part in self._lexer.get_tokens_unprocessed(f"{lead}{text[:LONGEST_LINE]}\n"):
            kind, length = ".".join(token), in_utf16(part)
            if kind.startswith("Literal.String") and part in _OPEN_STRINGS[1:]:
                opened = "" if opened else part
            tint = next((tint for start, tint in _TINTS.items() if kind.startswith(start)), None)
            if tint and place >= 0:
                self.setFormat(place, length, colour(tint))
            place += length
        self.setCurrentBlockState(_OPEN_STRINGS.index(opened))


def in_utf16(text: str) -> int:
    """Qt counts an emoji as two."""
    return len(text.encode("utf-16-le", "replace")) // 2

"""Shows a script from elsewhere, and asks whether it may run."""

import unicodedata

from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QWidget

from portwire.gui.forms.code import CodeEditor
from portwire.gui.widgets import STRETCH, button, column, label, row
from portwire.ports.errors import counted

RISK = (
    "A script can do all that you can on this computer: read, change and send your files. Trust it "
    "only if you know where it comes from, or understand it. If it changes, you are asked again."
)


class TrustDialog(QDialog):
    def __init__(self, parent: QWidget, operator: str, script: str) -> None:
        super().__init__(QApplication.activeModalWidget() or parent)
        self.setWindowTitle("Trust this script?")
        self.editor = CodeEditor()
        self.editor.setReadOnly(True)
        self.editor.setLineWrapMode(QPlainTextEdit.LineWrapMode.WidgetWidth)  # nothing hides aside
        self.editor.setPlainText("".join(map(_visible, script.rstrip())))
        cancel, trust = button("Not now", self.reject), button("Trust it", self.accept, "primary")
        length = label(counted(self.editor.blockCount(), "line"), "muted")
        title = label(f"May '{operator}' run this script?", "title", wrap=True)
        footer = row(length, STRETCH, cancel, trust)
        layout = column(title, label(RISK, wrap=True), self.editor, footer, margins=16, gap=10)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        trust.setAutoDefault(False)
        cancel.setDefault(True)
        cancel.setFocus()
        self.resize(760, min(230 + 16 * self.editor.blockCount(), parent.window().height() - 60))


def _visible(character: str) -> str:
    """Some characters reorder or break the text on screen, so that code looks like a comment."""
    is_hidden = unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")
    return ascii(character)[1:-1] if is_hidden and character not in "\t\r\n" else character

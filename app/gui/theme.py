"""Light and dark colours, which follow the system unless the user chooses."""

from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from portwire.report.look import COLOURS, RESOURCES, colour_code

CHOICES = ("system", "light", "dark")


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.choice = "system"
        self.is_dark = self._system_is_dark = False

    def install(self, choice: str) -> None:
        QApplication.setStyle("Fusion")
        QApplication.setFont(font(12))
        hints = QGuiApplication.styleHints()
        hints.colorSchemeChanged.connect(self._follow, Qt.ConnectionType.UniqueConnection)
        self.choice = choice
        self._follow(hints.colorScheme())

    def _follow(self, scheme: Qt.ColorScheme) -> None:
        self._system_is_dark = scheme == Qt.ColorScheme.Dark
        self.choose(self.choice)

    def choose(self, choice: str) -> None:
        self.choice = choice
        self.is_dark = choice == "dark" or (choice != "light" and self._system_is_dark)
        roles, palette = QPalette.ColorRole, QPalette(colour("panel"), colour("window"))
        for role, name in {
            **dict.fromkeys((roles.WindowText, roles.Text, roles.ButtonText), "ink"),
            roles.Base: "panel",
            roles.Highlight: "button",
            roles.PlaceholderText: "faint",
        }.items():
            palette.setColor(role, colour(name))
        QApplication.setPalette(palette)
        names = {name: pair[self.is_dark] for name, pair in COLOURS.items()}
        sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        icons = str(RESOURCES / "icons").replace("\\", "/")
        application.setStyleSheet(sheet.substitute(names, icons=icons))
        self.changed.emit()


theme = Theme()


def colour(name: str, opacity: float = 1.0) -> QColor:
    return _colour(name, theme.is_dark, round(opacity, 2))


@cache
def _colour(name: str, is_dark: bool, opacity: float) -> QColor:
    found = QColor(colour_code(name, is_dark))
    found.setAlphaF(opacity)
    return found


def font(pixels: int, bold: bool = False) -> QFont:
    chosen = QApplication.font()
    chosen.setPixelSize(pixels)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return chosen

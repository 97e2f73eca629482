"""Light and dark colours, which follow the system unless the user chooses."""

from functools import cache
from importlib.resources import files
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

RESOURCES = files("portwire.resources")

# Each name's light and dark colour.
_COLOURS = {
    "window": ("#f3f4f7", "#15181e"),
    "panel": ("#ffffff", "#1e222a"),
    "canvas": ("#f8f9fb", "#14171c"),
    "box": ("#ffffff", "#262b35"),
    "stripe": ("#f9fafc", "#21262f"),
    "rule": ("#e3e6ec", "#2f3541"),
    "outline": ("#ccd1da", "#434b5a"),
    "faint": ("#9aa2b1", "#6b7485"),
    "muted": ("#5f6b7e", "#9ba5b7"),
    "ink": ("#1c2330", "#e6e9ef"),
    "accent": ("#3b5bdb", "#8aa1ff"),
    "accent_soft": ("#e7ecff", "#2b3558"),
    "accent_deep": ("#364fc7", "#5674f0"),
    "button": ("#4263eb", "#4263eb"),
    "good": ("#1b8a4a", "#56cf86"),
    "good_soft": ("#d9f5e1", "#1d4430"),
    "warning": ("#b26a00", "#f5b642"),
    "warning_soft": ("#fff4dc", "#3d331c"),
    "error": ("#d1293d", "#ff8089"),
    "error_soft": ("#ffe9eb", "#45242a"),
    "marked": ("#ffe58f", "#6b5712"),
    # Port types.
    "table": ("#4c6ef5", "#7b94ff"),
    "documents": ("#e8730c", "#ffa04d"),
    "word list": ("#9c4fd6", "#c58cf2"),
    "performance": ("#12a06b", "#43cf9a"),
    "model": ("#5c940d", "#94d82d"),
    "weights": ("#a1794f", "#d4a373"),
    "collection": ("#1184b0", "#4fbde8"),
    "chart": ("#d6409f", "#f07cc4"),
    "anything": ("#7a8494", "#98a2b3"),
    # Palette groups.
    "access": ("#1184b0", "#4fbde8"),
    "tables": ("#4c6ef5", "#7b94ff"),
    "columns": ("#4c6ef5", "#7b94ff"),
    "rows": ("#4c6ef5", "#7b94ff"),
    "cleaning": ("#0c9aa5", "#3bc9d4"),
    "combining": ("#6741d9", "#a590fa"),
    "learning": ("#5c940d", "#94d82d"),
    "text": ("#e8730c", "#ffa04d"),
    "similarity": ("#9c4fd6", "#c58cf2"),
    "evaluation": ("#12a06b", "#43cf9a"),
    "validation": ("#12a06b", "#43cf9a"),
    "clustering": ("#5c940d", "#94d82d"),
    "tagging": ("#d6409f", "#f07cc4"),
    "exploring": ("#e8730c", "#ffa04d"),
    "multilabel": ("#d6409f", "#f07cc4"),
    "weighting": ("#a1794f", "#d4a373"),
    "embedding": ("#9c4fd6", "#c58cf2"),
    "mining": ("#6741d9", "#a590fa"),
    "control": ("#667085", "#98a2b3"),
    # Notes and frames.
    "yellow": ("#e0a800", "#e0b53a"),
    "green": ("#2f9e44", "#51cf66"),
    "blue": ("#1c7ed6", "#4dabf7"),
    "purple": ("#9c4fd6", "#c58cf2"),
    "red": ("#e03131", "#ff8787"),
    "grey": ("#7a8494", "#98a2b3"),
}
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
        names = {name: pair[self.is_dark] for name, pair in _COLOURS.items()}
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
    found = QColor(_COLOURS.get(name, _COLOURS["grey"])[is_dark])
    found.setAlphaF(opacity)
    return found


def font(pixels: int, bold: bool = False) -> QFont:
    chosen = QApplication.font()
    chosen.setPixelSize(pixels)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return chosen

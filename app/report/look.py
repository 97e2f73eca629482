"""The colours and icons that the editor, drawings and reports share."""

from importlib.resources import files

from portwire.operators.catalogue import plug_in_icon
from portwire.operators.contract import Operator

RESOURCES = files("portwire.resources")

# Each name's light and dark colour.
COLOURS = {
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
    "note": ("#5f6b7e", "#9ba5b7"),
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
    "scripting": ("#1184b0", "#4fbde8"),
    # Notes and frames.
    "yellow": ("#e0a800", "#e0b53a"),
    "green": ("#2f9e44", "#51cf66"),
    "blue": ("#1c7ed6", "#4dabf7"),
    "purple": ("#9c4fd6", "#c58cf2"),
    "red": ("#e03131", "#ff8787"),
    "grey": ("#7a8494", "#98a2b3"),
}


def colour_code(name: str, is_dark: bool = False) -> str:
    return COLOURS.get(name, COLOURS["grey"])[is_dark]


def look_of(kind: type[Operator] | None) -> tuple[str, str]:
    """An operator's icon and tint."""
    return (kind.key, kind.group()) if kind else ("unknown", "grey")


def icon_source(name: str) -> bytes:
    """SVG whose strokes are in `currentColor`."""
    path = RESOURCES / "icons" / f"{name}.svg"
    if path.is_file():
        return path.read_bytes()
    return plug_in_icon(name) or (RESOURCES / "icons" / "unknown.svg").read_bytes()


def count_text(rows: int) -> str:
    for size, letter in ((10**12, "T"), (10**9, "G"), (10**6, "M"), (10**3, "k")):
        if rows >= max(size, 10_000):
            return f"{rows / size:.{int(rows < 9.95 * size)}f}{letter}"
    return f"{rows:,}"

"""Where the editor keeps its settings, its recent files and unsaved work."""

import os
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings

MOST_RECENT = 8


def state_folder() -> Path:
    chosen = os.environ.get("PORTWIRE_STATE_DIR")
    return Path(chosen) if chosen else platformdirs.user_state_path("portwire", appauthor=False)


def settings() -> QSettings:
    return QSettings(str(state_folder() / "settings.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    paths = map(Path, filter(None, str(settings().value("recent", "")).split("\n")))
    return [path for path in paths if path.is_file()]


def remember_file(path: Path) -> None:
    paths = list(dict.fromkeys([path, *recent_files()]))[:MOST_RECENT]
    settings().setValue("recent", "\n".join(map(str, paths)))

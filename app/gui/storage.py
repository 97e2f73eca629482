"""The editor's settings and its recent files."""

from pathlib import Path

from PySide6.QtCore import QSettings

from portwire.operators.own_folders import state_folder

MOST_RECENT = 8


def settings() -> QSettings:
    return QSettings(str(state_folder() / "settings.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    paths = map(Path, filter(None, str(settings().value("recent", "")).split("\n")))
    return [path for path in paths if path.is_file()]


def remember_file(path: Path) -> None:
    paths = list(dict.fromkeys([path, *recent_files()]))[:MOST_RECENT]
    settings().setValue("recent", "\n".join(map(str, paths)))

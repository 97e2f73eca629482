import ctypes
import runpy
import sys
from pathlib import Path

import pytest
from command import portwire

LAUNCHER = runpy.run_path(str(Path(__file__).parents[1] / "run.py"))


@pytest.fixture
def command(monkeypatch):
    """On a Linux without a display, where one library of X11 is missing."""

    def load(library):
        if "cursor" in library:
            raise OSError(library)

    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(ctypes, "CDLL", load)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    return lambda *arguments: [
        Path(part).name for part in LAUNCHER["command_for"](list(arguments))[4:]
    ]


def test_without_a_display_the_example_runs_on_the_terminal(command):
    assert command() == ["run", "task-similarity.portwire"]
    assert command("show", "a.csv") == ["show", "a.csv"]


def test_with_a_display_it_opens_the_editor_or_names_what_is_missing(command, monkeypatch):
    monkeypatch.setenv("DISPLAY", ":0")
    with pytest.raises(SystemExit, match="apt install libxcb-cursor0"):
        command()
    monkeypatch.setattr(ctypes, "CDLL", str)
    assert command() == ["task-similarity.portwire", "--run"]


def test_portwire_itself_names_what_its_display_lacks(command, monkeypatch):
    for name, package in (("DISPLAY", "libxcb-cursor0"), ("WAYLAND_DISPLAY", "libwayland-cursor0")):
        monkeypatch.setenv(name, "any")
        done = portwire("edit")
        assert done.exit_code == 1 and done.stderr.strip().endswith(f"apt install {package}")
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    assert command() == ["task-similarity.portwire", "--run"]


@pytest.mark.parametrize("system", ["win32", "darwin"])
def test_other_systems_need_no_display_variable_or_library(command, monkeypatch, system):
    monkeypatch.setattr(sys, "platform", system)
    assert command() == ["task-similarity.portwire", "--run"]

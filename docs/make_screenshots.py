"""Follows the tutorial and some examples with real mouse and key events, and saves the pictures.

Usage: python docs/make_screenshots.py [FOLDER]
"""

import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

import portwire
from portwire.examples import FOLDER
from portwire.gui.inspector.pane import CHART, TABLE
from portwire.gui.start import open_window

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from driver import Driver, wait_until
from screen import start_virtual_screen


def add(user, typed):
    user.type(typed)
    user.press("Return")
    user.settle()


def import_dialog(user, pictures):
    dialog = QApplication.activeModalWidget()
    user.activate(dialog)
    wait_until(lambda: dialog.is_settled and dialog.grid.tiles.headings)
    dialog.grab().save(str(pictures / "import.png"))
    user.click(user.button("Cancel", dialog))


def tutorial(user, pictures, work):
    user.screenshot(pictures / "start.png")
    user.drop_files([shutil.copy(FOLDER / "made-up-tasks.csv", work)], user.window.start)
    user.answering(lambda: user.press("Ctrl+S"), work / "similar tasks")
    user.fill(
        user.field("file"), "made-up-tasks.csv"
    )  # the same file, without this machine's folders
    user.press("Escape")
    user.settle()
    user.screenshot(pictures / "table.png")

    QTimer.singleShot(200, lambda: import_dialog(user, pictures))
    user.click(user.button("Preview and adjust…"))
    user.activate()
    user.click(user.box("made-up-tasks"))

    add(user, "select")
    for name in ("Title", "Description"):
        user.click(user.item(user.field("attributes").list, name))
    user.press("Escape")
    add(user, "tfidf")
    user.double_click(user.box("Process Documents"))
    for typed in ("lower", "tokenize", "stop", "stem"):
        add(user, typed)
    user.look_at("Filter Stopwords:doc")
    user.click(user.box("Filter Stopwords"))
    user.screenshot(pictures / "tokens.png")

    user.click(user.button("Process", user.bench.crumbs))
    add(user, "cosine")
    user.click(user.field("self_pairs").box)
    user.click(user.field("each_pair_once").box)
    user.look_at("Cosine Similarity:sim")
    assert user.grid.sheet.rows == 190
    user.click(user.tab(user.pane.tabs, CHART))
    user.settle()
    user.screenshot(pictures / "scores.png")

    user.click(user.tab(user.pane.tabs, TABLE))
    user.click(user.box("Cosine Similarity"))
    add(user, "filter ex")
    condition = user.field("filters_list").rows[0].fields
    user.choose(condition["column"], "SIMILARITY")
    user.choose(condition["comparator"], "≥")
    user.fill(condition["value"], "0.3")
    user.connect("Filter Examples:exa", "res 1")
    user.run()
    user.click(user.cell(-1, 2))
    user.click(user.cell(-1, 2))
    user.settle()
    user.click(user.cell(0, 2))
    user.settle()
    assert "Why these two match" in user.pane.data.details.title.text()
    user.screenshot(pictures / "match.png")


def readme(user, pictures):
    user.press("Ctrl+S", "Ctrl+W")
    user.click(user.window.start.cards["Task similarity by text"])
    user.settle()
    user.look_at("Filter Examples:exa")
    user.click(user.box("Data to Similarity Data"))
    user.click(user.cell(0, 0))
    user.settle()
    user.screenshot(pictures / "editor.png")


def reopen(user, example, work, **macros):
    user.press("Ctrl+W")
    path = work / f"{example}.portwire"
    user.open(path, portwire.load(path, macros=macros))


def examples(user, pictures, work, repetitions=20):
    work = shutil.copytree(FOLDER, work / "copied examples")
    reopen(user, "text-classifier", work)
    user.run()
    user.screenshot(pictures / "validation.png")

    reopen(user, "common-words", work)
    user.look_at("Process Documents:wor")
    user.click(user.cell(0, 0))
    user.settle()
    user.screenshot(pictures / "contexts.png")

    reopen(user, "kernel-comparison", work, repetitions=repetitions)
    user.run()
    user.screenshot(pictures / "comparison.png")


if __name__ == "__main__":
    pictures = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("images")
    pictures.mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        os.environ.update(PORTWIRE_STATE_DIR=scratch, PORTWIRE_CACHE_DIR=scratch)
        start_virtual_screen()
        application = QApplication(["portwire"])
        user = Driver(open_window())
        tutorial(user, pictures, Path(scratch))
        readme(user, pictures)
        examples(user, pictures, Path(scratch))
        user.window.close()

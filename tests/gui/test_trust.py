import errno
import os
import random
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from command import heavy_imports
from driver import pause, texts, wait_until
from making import chain
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from portwire.gui.canvas.boxes import Holder
from portwire.gui.canvas.wires import WireItem
from portwire.gui.storage import state_folder
from portwire.gui.theme import theme
from portwire.process import file_format
from portwire.process.model import ROOT, Process
from portwire.process.wiring import visible_ports

TESTS = Path(__file__).parents[1]


def make_a_change(user):
    user.click(user.box("Retrieve"))
    user.press("Ctrl+Down")


def test_closing_asks_before_work_is_lost(study_user, folder):
    user, path = study_user, folder / "task-similarity.portwire"
    before = path.read_bytes()
    make_a_change(user)
    assert "Save the changes" in user.answering(lambda: user.press("Ctrl+Q"), "Cancel")[0]
    assert user.window.isVisible()
    user.answering(lambda: user.press("Ctrl+W"), "Don't Save")
    assert path.read_bytes() == before and not list((state_folder() / "unsaved").iterdir())
    user.click(user.button(path.name))
    make_a_change(user)
    user.answering(lambda: user.press("Ctrl+Q"), "Save")
    assert path.read_bytes() != before and not user.window.isVisible()


def test_saving_an_unchanged_file_changes_no_byte(user, folder):
    path = folder / "task-similarity.portwire"
    path.write_bytes(written := path.read_bytes().replace(b"\n", b"\r\n"))
    user.drop_files([path], user.window.start)
    make_a_change(user)
    user.press("Ctrl+Z", "Ctrl+S")
    assert path.read_bytes() == written


def test_someone_elses_change_is_not_overwritten_in_silence(study_user, folder):
    user, path = study_user, folder / "task-similarity.portwire"
    make_a_change(user)
    path.write_text(theirs := path.read_text().replace('"seed": 2001', '"seed": 7'))
    assert "changed by someone else" in user.answering(lambda: user.press("Ctrl+S"), "Reload")[0]
    assert path.read_text() == theirs and user.process.seed == 7
    user.press("Ctrl+Z")
    path.write_text(theirs + " ")
    user.answering(lambda: user.press("Ctrl+S"), "Overwrite")
    assert '"seed": 2001' in path.read_text()


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_save_keeps_the_old_file_and_the_work(study_user, folder, monkeypatch, code):
    def fail(_):
        raise OSError(code, os.strerror(code))

    before = (folder / "task-similarity.portwire").read_bytes()
    make_a_change(study_user)
    monkeypatch.setattr(os, "fsync", fail)
    assert os.strerror(code) in study_user.answering(lambda: study_user.press("Ctrl+S"), "OK")[0]
    assert (
        folder / "task-similarity.portwire"
    ).read_bytes() == before and study_user.bench.document.is_modified


def test_a_damaged_file_leaves_the_open_process_and_its_results(text_user, folder):
    (folder / "bad.portwire").write_text('{"format": "portwire", ')
    said = text_user.answering(
        lambda: text_user.drop_files([folder / "bad.portwire"], text_user.in_view(0.5, 0.5)), "OK"
    )
    assert "breaks on line 1" in said[0] and text_user.pane.view.criteria


def test_a_killed_editor_loses_nothing_and_leaves_no_worker(new_window, folder):
    script = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from driver import Driver, pause
from portwire.gui.start import open_window
application = QApplication([])
user = Driver(open_window())
user.drop_files([Path(sys.argv[1])], user.window.start)
user.type("chart")
user.press("Return")
print(user.bench.session.link.client.process.pid, flush=True)
pause(60)
"""
    command = [sys.executable, "-c", script, folder / "task-similarity.portwire"]
    with subprocess.Popen(command, cwd=TESTS, stdout=subprocess.PIPE) as editor:
        worker = psutil.Process(int(editor.stdout.readline()))
        assert not new_window().window.offer.isVisible()  # its owner is alive
        editor.kill()
    wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    user = new_window()
    assert "'task-similarity'" in texts(user.window.offer)
    user.click(user.button("Restore"))
    user.press("Ctrl+S")
    assert '"operator": "chart"' in (folder / "task-similarity.portwire").read_text()
    assert not new_window().window.offer.isVisible()


@pytest.fixture
def stuck_user(user, tmp_path):
    """Running a regular expression that would take ages, and never looks up."""
    (tmp_path / "a.csv").write_text("text\n" + "a" * 60 + "!\n")
    condition = {
        "filters_list": [
            {"column": "text", "comparator": "matches", "value": "(a|aa)+(a|aa)+\\1b?"}
        ]
    }
    steps = [
        ("Read", "retrieve", {"file": str(tmp_path / "a.csv")}),
        ("Stuck", "filter_examples", condition),
    ]
    file_format.save(chain(Process(), ROOT, steps), tmp_path / "a.portwire")
    user.drop_files([tmp_path / "a.portwire"], user.window.start)
    user.click(user.window.run_button)
    wait_until(lambda: user.canvas.mirror.boxes["Stuck"].state.phase == "running")
    return user


@pytest.mark.parametrize("ending", ["stop", "crash"])
def test_a_stuck_or_killed_worker_costs_no_work(stuck_user, ending):
    user, worker = stuck_user, stuck_user.bench.session.link.client.process
    make_edit = user.box("Read")
    user.drag(make_edit, user.in_view(0.3, 0.8))
    if ending == "stop":
        user.click(user.window.stop_button)
    else:
        worker.kill()
    wait_until(user.window.run_button.isEnabled, 10)
    wait_until(lambda: worker.poll() is not None, 10)
    assert ("ended unexpectedly" in user.window.status.text()) == (ending == "crash")
    assert (
        user.bench.document.is_modified
        and user.canvas.mirror.boxes["Stuck"].state.phase != "running"
    )
    user.look_at("Read:out")
    assert user.grid.sheet.rows == 1


def test_the_real_program_starts_and_quits_cleanly(application, folder):
    script = """
import sys
from PySide6.QtCore import QTimer
from portwire import cli
from portwire.gui import start

def open_window(real=start.open_window):
    window = real()
    timer = QTimer(window, interval=50)
    shown = lambda: window.bench.inspector.pane.view
    timer.timeout.connect(lambda: shown() and (print(shown().criteria[0]), window.close()))
    timer.start()
    return window

start.open_window = open_window
cli.main()
"""
    (folder / "csv.py").write_text("raise SystemExit('a module of the user shadows ours')")
    done = subprocess.run(
        [sys.executable, "-P", "-c", script, "task-similarity.portwire", "--run"],
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, done.stdout.strip()) == (
        0,
        "('accuracy', '63.33%')",
    ) and "Traceback" not in done.stderr


def test_the_theme_follows_the_system_unless_chosen(text_user, new_window):
    def canvas_colour(user):
        pause(0.05)
        return user.canvas.grab().toImage().pixelColor(user.canvas.width() - 60, 3)

    light = canvas_colour(text_user)
    QApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)  # Xvfb has no desktop
    assert canvas_colour(text_user).lightness() < 40 < 240 < light.lightness()
    text_user.press("Alt+V")
    text_user.pick("Light Theme")
    assert canvas_colour(text_user) == light
    new_window()
    assert theme.choice == "light"


def test_users_text_is_never_markup(user, tmp_path):
    markup = "<b>x</b>&y"
    (tmp_path / "a.csv").write_text(f"{markup},n\n<img src=x>,1\n=1+1,2\n")
    roles = {"attribute_name": markup + "z"}
    file_format.save(
        chain(
            Process(),
            ROOT,
            [(markup, "retrieve", {"file": str(tmp_path / "a.csv")}), ("<i>r", "set_role", roles)],
        ),
        tmp_path / "a.portwire",
    )
    user.drop_files([tmp_path / "a.portwire"], user.window.start)
    user.look_at(f"{markup}:out")
    user.click(user.box("<i>r"))
    user.double_click(user.cell(0, 0))
    user.hover(user.output(f"{markup}:out"))
    wait_until(user.bench.hover_card.isVisible)
    user.settle()
    labels = [label for label in user.window.findChildren(QLabel) if "<" in label.text()]
    assert len(labels) >= 4 and all(label.textFormat() == Qt.PlainText for label in labels)
    assert "<img src=x>" in user.pane.data.details.text.toPlainText()
    user.click(user.cell(1, 0))
    user.press("Ctrl+C")
    user.settle()
    assert QApplication.clipboard().text() == "'=1+1"


def assert_canvas_equals_model(user):
    graph, mirror, items = user.graph, user.canvas.mirror, user.canvas.scene().items()
    assert {name: box.pos().toTuple() for name, box in mirror.boxes.items()} == {
        n.name: n.position for n in graph.nodes
    }
    assert all(box.node == graph.by_name[name] for name, box in mirror.boxes.items())
    assert all(
        box.ports == visible_ports(user.process, user.bench.editor.level, name)
        for name, box in mirror.boxes.items()
    )
    drawn = [item for item in items if isinstance(item, WireItem) and item.isVisible()]
    assert sorted((item.output_port.end, item.input_port.end) for item in drawn) == sorted(
        graph.wires
    )
    assert all(
        item.path().pointAtPercent(0) == item.output_port.anchor()
        and item.path().pointAtPercent(1) == item.input_port.anchor()
        for item in drawn
    )
    assert sum(isinstance(item, Holder) for item in items) == len(graph.nodes) + 2
    assert [(note.note, note.pos().toTuple()) for note in mirror.notes] == [
        (note, note.position) for note in graph.notes
    ]
    assert {
        name for name, box in mirror.boxes.items() if box.isSelected()
    } == user.bench.editor.selection.names


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_keep_canvas_and_model_equal_and_undo_restores_every_byte(
    study_user, folder, seed
):
    user, rng = study_user, random.Random(seed)
    document = user.bench.document
    keys = [
        "Del",
        "Ctrl+E",
        "Ctrl+G",
        "Ctrl+Shift+G",
        "Ctrl+D",
        "Ctrl+T",
        "Ctrl+Shift+R",
        "Ctrl+Z",
        "Ctrl+Shift+Z",
        "Ctrl+Left",
        "Shift+Right",
        "Return",
        "Ctrl+Shift+F",
        "Ctrl+X",
        "Ctrl+V",
    ]

    def anywhere():
        return user.in_view(rng.uniform(0.08, 0.92), rng.uniform(0.05, 0.95))

    def a_port(is_input):
        ends = [str(s.end) for s in user.canvas.mirror.sockets() if s.is_input == is_input]
        return (user.input if is_input else user.output)(rng.choice(ends))

    def a_box():
        return user.box(rng.choice(user.graph.nodes).name) if user.graph.nodes else anywhere()

    def rename():
        user.click(a_box())
        if user.bench.editor.node:
            user.press("F2")
            user.type(rng.choice(["a:b", "Retrieve", "x.y", "res 1"]))
            user.press("Return")

    def change_a_parameter():
        user.click(a_box())
        if boxes := [
            e.field.box
            for e in user.form.entries.values()
            if e.isVisible() and hasattr(e.field, "box")
        ]:
            user.click(rng.choice(boxes))

    gestures = [
        lambda: user.drag(a_port(False), a_port(True), steps=2),
        lambda: user.drag(a_port(True), rng.choice([anywhere, a_box])(), steps=2),
        lambda: user.drag(a_box(), anywhere(), steps=2),
        lambda: user.drag(anywhere(), anywhere(), steps=2),
        lambda: user.add(
            rng.choice(["Set Role", "Stem", "Subprocess", "Set Macro", "Process Documents"]),
            anywhere(),
        ),
        lambda: user.press("Escape", "Escape"),
        rename,
        change_a_parameter,
        *[lambda: (user.click(a_box()), user.press(*rng.sample(keys, 2)))] * 5,
    ]
    QApplication.clipboard().setText("")
    for _ in range(70):
        rng.choice(gestures)()
        if not user.canvas.hasFocus():
            user.press("Escape")
        user.press("Ctrl+0")
        assert_canvas_equals_model(user)
        assert file_format.loads(file_format.dumps(user.process), folder) == user.process
    user.settle()
    assert not [p.traceback for p in user.bench.session.problems if "unexpectedly" in p.message]
    edited, steps = file_format.dumps(user.process), 0
    while document.history.undo_label:
        user.press("Ctrl+Z")
        steps += 1
        assert_canvas_equals_model(user)
    assert steps > 15 and file_format.dumps(user.process).encode() == document.path.read_bytes()
    user.press(*["Ctrl+Shift+Z"] * steps)
    assert file_format.dumps(user.process) == edited


def test_the_window_waits_for_no_heavy_library():
    assert not heavy_imports("portwire.gui.start")

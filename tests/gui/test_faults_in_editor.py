"""The editor when a write fails, and beside a second editor."""

import json
import subprocess
import sys
from pathlib import Path

from driver import texts, wait_until
from making import chain

import portwire
from portwire.engine.cache import cache_folder
from portwire.gui.session import Session
from portwire.gui.sidebar import PROBLEMS
from portwire.gui.storage import state_folder
from portwire.process import file_format
from portwire.process.edits import set_parameters
from portwire.process.model import ROOT, End, Process


def test_a_failed_write_stays_on_its_box_when_the_result_is_shown(user, tmp_path):
    (tmp_path / "in the way").touch()
    steps = [("Make", "generate_data", {}), ("Write", "write_table", {"file": "in the way/a.csv"})]
    user.open(tmp_path / "a.portwire", chain(Process(folder=tmp_path), ROOT, steps))
    user.run()
    user.look_at("Write:thr")
    assert "cannot be written" in user.bench.session.state("Write").problem.message
    (tmp_path / "in the way").unlink()
    user.run()
    assert not user.bench.session.problems and (tmp_path / "in the way/a.csv").exists()


def test_two_editors_on_one_file_lose_neither_change(new_window, folder):
    path, users = folder / "task-similarity.portwire", []
    for box in ("shuffle", "sample"):
        users.append(user := new_window())
        assert not user.window.offer.isVisible()
        user.open(path)
        user.run()
        user.click(user.in_view(0.5, 0.95))
        user.type(box)
        user.press("Return")
    first, second = users
    assert first.pane.view.criteria == second.pane.view.criteria
    assert len(list((state_folder() / "unsaved").glob("*.json"))) == 2
    second.press("Ctrl+S")
    first.activate()
    assert "someone else" in first.answering(lambda: first.press("Ctrl+S"), "Cancel")[0]

    first.bench.document._draft.release()  # as when its process ends
    third = new_window()
    assert "task-similarity" in texts(third.window.offer)
    assert not new_window().window.offer.isVisible()
    third.activate()
    third.click(third.button("Restore"))
    assert "Shuffle" in third.process.nodes
    assert "someone else" in third.answering(lambda: third.press("Ctrl+S"), "Cancel")[0]
    assert "Sample" in portwire.load(path).nodes


def test_an_error_in_the_inspector_leads_to_its_box_and_has_its_fixes(user, tmp_path):
    (tmp_path / "moved").mkdir()
    (tmp_path / "moved/a.csv").write_text("a\n1\n2\n")
    steps = [("Read", "retrieve", {"file": "a.csv"}), ("Mix", "shuffle", {})]
    user.open(tmp_path / "a.portwire", chain(Process(folder=tmp_path), ROOT, steps))
    user.look_at("Mix:exa")
    user.click(user.button("Read", user.pane))
    assert user.bench.editor.node.name == "Read"
    user.click(user.button(user.bench.session.problems[0].fixes[0].label, user.pane))
    user.settle()
    assert user.grid.sheet.rows == 2 and user.grid.isVisible()


def test_tabs_behind_share_a_little_memory_and_still_show_their_data(text_user, monkeypatch):
    user, shares = text_user, {}
    user.look_at("Retrieve:out")
    share_memory = Session.share_memory

    def without_room(session, share):
        shares[session] = share
        share_memory(session, int(share))

    monkeypatch.setattr(Session, "share_memory", without_room)
    for _ in range(4):
        user.press("Ctrl+N")
    assert sorted(shares.values()) == [0.125] * 4 + [1]
    user.click(user.tab(user.window.tabs, 1))
    user.click(user.tab(user.pane.tabs, 1))
    user.settle()
    assert user.pane.statistics.sheet.rows
    user.look_at("Data to Similarity Data:sim")
    assert user.grid.sheet.rows == 20 * 19


EDITOR = """
import json, sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from driver import Driver
from portwire.engine import client
from portwire.gui.start import open_window
from portwire.process.edits import set_parameters
from subprocess import Popen
# Every result goes to disk, and they are too many to stay.
worker = '''from portwire.engine import cache, worker
cache.DEAR_SECONDS, cache.Cache.__init__.__defaults__ = 0, (None, None, 200_000)
worker.main()'''
client.start_module = lambda _, **pipes: Popen([sys.executable, "-c", worker], **pipes)
application = QApplication([])
user = Driver(open_window())
user.open(Path(sys.argv[1]))
print("open", flush=True)
input()
for first in sys.argv[2:]:
    rows = {"first_example": int(first), "last_example": 2000}
    user.bench.document.edit("Change", set_parameters(user.process, "Cut", rows))
    user.run()
    print(json.dumps([user.grid.sheet.rows, user.column(0, 5), len(user.bench.session.problems)]))
"""


def test_two_editor_processes_share_one_cache(application, tmp_path):
    rows = [f"row {number}" for number in range(2000)]
    (tmp_path / "a.csv").write_text("name,n\n" + "".join(f"{row},1\n" for row in rows))
    steps = [("Read", "retrieve", {"file": "a.csv"}), ("Cut", "filter_range", {})]
    file_format.save(chain(Process(folder=tmp_path), ROOT, steps), path := tmp_path / "a.portwire")
    orders = [[1, 200, 400, 600, 1, 800], [1, 400, 200, 800, 600, 400]]
    editors = [
        subprocess.Popen(
            [sys.executable, "-c", EDITOR, path, *map(str, firsts)],
            cwd=Path(__file__).parents[1],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        for firsts in orders
    ]
    assert [editor.stdout.readline() for editor in editors] == ["open\n"] * 2
    for editor in editors:
        print(file=editor.stdin, flush=True)
    for editor, firsts in zip(editors, orders, strict=True):
        shown = list(map(json.loads, editor.communicate(timeout=90)[0].splitlines()))
        assert shown == [[2001 - first, rows[first - 1 : first + 4], 0] for first in firsts]
    assert list(cache_folder().glob("*.result"))
    assert len(list((state_folder() / "unsaved").glob("*.json"))) == 2


def test_the_problems_that_a_run_brought_up_give_way_to_a_chosen_box(user, tmp_path):
    steps = [("Make", "generate_data", {}), ("Role", "set_role", {})]
    user.open(tmp_path / "a.portwire", chain(Process(), ROOT, steps))
    user.run()
    assert user.bench.sidebar.tabs.currentIndex() == PROBLEMS
    user.click(user.box("Role"))
    assert user.field("attribute_name").isVisible()


def test_a_look_starts_anew_when_its_running_box_is_changed(user, tmp_path):
    process = chain(Process(), ROOT, [("Make", "generate_data", {}), ("Loop", "loop", {})])
    process = chain(process, "Loop", [("Mix", "shuffle", {})], End("", "inp 1"))
    user.open(
        tmp_path / "a.portwire", set_parameters(process, "Loop", {"number_of_iterations": 99_999})
    )
    user.click(user.output("Loop:out 1"))
    wait_until(lambda: user.bench.session.state("Loop").phase == "running")
    user.click(user.box("Loop"))
    user.fill(user.field("number_of_iterations"), "2")
    user.settle()
    assert user.grid.sheet.rows == 200

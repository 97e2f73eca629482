"""The editor when a write fails, and beside a second editor."""

from driver import texts
from making import chain

import portwire
from portwire.gui.storage import state_folder
from portwire.process.model import ROOT, Process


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

import pytest
from driver import texts
from plugging import GOOD, installed
from PySide6.QtWidgets import QPlainTextEdit
from scripting import script, scripted

from portwire.gui.offers import offers
from portwire.gui.sidebar import PARAMETERS, PROBLEMS
from portwire.operators.scripting.trust import is_trusted

FOREIGN = script("open('mark', 'w').close()  # \u202e\nprint('hello')\nreturn data['nope']")


@pytest.fixture
def plugged(tmp_path):
    offers.cache_clear()
    with installed(tmp_path / "site", {"good": GOOD, "bad": "import no_such_module"}):
        yield
    offers.cache_clear()


def test_trusting_editing_and_running_a_script_beside_plug_ins(plugged, user, tmp_path):
    def typed():
        return user.process.nodes["Script"].parameters["script"]

    user.open(tmp_path / "a.portwire", scripted(FOREIGN, on_look="run it"))
    assert user.item(user.bench.operators.list, "PLUG-IN: GOOD")
    user.add("Good One", user.in_view(0.5, 0.85))
    assert user.process.nodes["Good One"].operator == "good_one"
    user.press("Ctrl+Z")
    user.look_at("Script:out 1")
    user.run()
    user.click(user.tab(user.bench.sidebar.tabs, PROBLEMS))
    assert "The plug-in 'bad' is broken" in texts(user.bench.sidebar)

    # No edit makes a foreign script the user's own, nor does emptying it and bringing it back.
    user.click(user.box("Script"))
    user.click(user.tab(user.bench.sidebar.tabs, PARAMETERS))
    editor = user.field("script").editor
    user.click(editor)
    for keys in (["Ctrl+End", "x"], ["Backspace"], ["Ctrl+A", "Ctrl+X", "Ctrl+V"]):
        user.press(*keys)
        assert not is_trusted(typed())
    user.press("Ctrl+A", "Del", "Ctrl+Z")
    assert typed() == FOREIGN and not is_trusted(FOREIGN)
    user.settle()

    def decide():
        user.click(user.button("Read the script and decide…"))

    for answer in ("Not now", "Trust it"):
        assert not is_trusted(FOREIGN) and not (tmp_path / "mark").exists()
        assert "May 'Script' run this script?" in user.answering(decide, answer)[0]
        user.settle()
    assert not (tmp_path / "mark").exists()  # trusting starts nothing
    user.run()
    user.click(user.tab(user.bench.sidebar.tabs, PARAMETERS))
    assert editor.marked_line == 4 and "Line 4 failed: KeyError" in texts(user.form)
    assert "hello" in [box.toPlainText() for box in user.form.findChildren(QPlainTextEdit)]

    # What the user types needs no trust, and does not run by itself.
    (tmp_path / "mark").unlink()
    user.click(user.button("Open in a larger window"))
    user.activate(large := user.field("script").large)
    user.press("Ctrl+End", "Up", "Ctrl+/", "End", "Return")
    user.type("if True:")
    user.settle()
    assert large.editor.marked_line == 5 and "not valid Python" in texts(large)
    user.press("Return")
    user.type("return data")
    user.press("Shift+Tab", "Home", "Tab")
    assert typed().endswith("    # return data['nope']\n    if True:\n        return data\n")
    user.settle()
    assert is_trusted(typed()) and not (tmp_path / "mark").exists()
    user.press("F5")
    user.settle()
    assert "Printed 1 line" in texts(large) and large.editor.marked_line is None
    user.press("Escape")
    assert user.field("script").large is None and editor.code == typed()

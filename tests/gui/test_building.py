import pytest
from driver import MIDDLE, RIGHT, texts
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication

from portwire.gui.commands import MENUS
from portwire.gui.shortcut_list import ShortcutList
from portwire.process.model import End, Wire


def wires(user):
    return {f"{source} > {target}" for source, target in user.graph.wires}


def position(user, name):
    return user.process.nodes[name].position


def test_the_start_page_opens_examples_data_and_recent_files(user, folder):
    user.click(user.window.start.cards["Common words"])
    user.settle()
    assert not user.pane.picture.pixmap.isNull()
    user.click(user.button("res 3"))
    user.settle()
    assert "words from 20 documents" in user.pane.summary.text()
    user.press("Ctrl+Shift+H")
    user.drop_files([folder / "made-up-tasks.csv"], user.window.start)
    user.settle()
    assert user.pane.summary.text() == "20 rows · 9 columns"
    user.drop_files(
        [folder / "made-up-tasks.csv", folder / "common-words.portwire"], user.in_view(0.5, 0.6)
    )
    assert (
        user.bench.document.title == "common-words"
        and len(user.window.benches[1].editor.graph.nodes) == 2
    )
    user.press("Ctrl+W", "Ctrl+Shift+H")
    user.click(user.button("common-words.portwire"))
    assert [bench.document.title for bench in user.window.benches] == [
        "common-words",
        "Untitled",
        "common-words",
    ]
    user.press("Ctrl+Tab", "Ctrl+Tab")
    assert user.bench is user.window.benches[0]


def test_typing_builds_a_wired_chain(user, folder):
    user.drop_files([folder / "made-up-tasks.csv"], user.window.start)
    for typed in ["tfidf", None, "lower", "tok", "porter"]:
        user.type(typed or "")
        user.press("Return")
    assert wires(user) == {
        "doc > Transform Cases:doc",
        "Transform Cases:doc > Tokenize:doc",
        "Tokenize:doc > Stem (Porter):doc",
        "Stem (Porter):doc > doc 1",
    }
    assert user.process.nodes["Stem (Porter)"].parameters["algorithm"] == "Porter"
    user.press("Escape", "Escape", "Ctrl+I")
    user.settle()
    assert "words" in user.pane.summary.text()


def test_a_wire_dropped_on_empty_space_offers_what_fits(study_user):
    user = study_user
    user.drag(user.output("Process Documents:wor"), user.in_view(0.9, 0.55))
    offered = [option.title for option in user.bench.chooser.found]
    assert "Chart" in offered and not {"Tokenize", "Retrieve"} & set(offered)
    user.type("plot")
    user.click(user.item(user.bench.chooser.list, "Chart"))
    assert "Process Documents:wor > Chart:exa" in wires(user)
    user.drag(user.input("Performance:per"), user.in_view(0.65, 0.55))
    assert user.bench.chooser.found[0].title == "Performance"
    user.press("Escape")
    assert not user.bench.chooser.isVisible() and user.canvas.hasFocus()
    user.drag(user.output("Process Documents:mod"), user.in_view(0.65, 0.55))
    assert user.bench.chooser.found[0].title == "Apply Model"
    user.press("Escape")


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [
        ("Retrieve:out", "Performance:per", "takes a performance"),
        ("Set Role:ori", "Select Attributes:exa", "cycle"),
    ],
)
def test_legal_ports_light_up_and_a_refusal_gives_its_reason(study_user, source, target, reason):
    user, before = study_user, study_user.process

    def while_held():
        glow = {str(s.end): s.glow for s in user.canvas.mirror.sockets() if s.is_input}
        assert (glow[target], glow["Filter Examples:exa"], glow["res 2"]) == (
            "dimmed",
            "legal",
            "legal",
        )

    user.drag(user.output(source), user.input(target), while_held)
    assert (
        user.process is before
        and user.canvas.toast.isVisible()
        and reason in user.canvas.toast.text()
    )


def test_wires_fan_out_move_and_come_off(study_user):
    user = study_user
    user.connect("Retrieve:out", "res 2")
    assert {"Retrieve:out > res 2", "Retrieve:out > Select Attributes:exa"} <= wires(user)
    user.drag(user.input("res 2"), user.input("Set Role:exa"))
    assert "Retrieve:out > Set Role:exa" in wires(user) and not user.canvas.mirror.socket(
        End("", "res 3"), True
    )
    user.drag(user.input("Set Role:exa"), user.in_view(0.5, 0.5), lambda: user.press("Escape"))
    assert "Retrieve:out > Set Role:exa" in wires(user)
    user.drag(user.input("Set Role:exa"), user.in_view(0.93, 0.2))
    user.drag(user.output("Select Attributes:ori"), user.box("Set Role"))
    assert "Select Attributes:ori > Set Role:exa" in wires(user)
    user.click(user.wire_into("Performance:lab"))
    user.press("Del")
    assert End("Performance", "lab") not in user.graph.sources


def test_a_box_dropped_on_a_wire_is_spliced_and_deleting_it_heals(study_user):
    user, before = study_user, wires(study_user)
    user.add("Change Type", user.wire_into("Data to Similarity Data:exa"))
    assert wires(user) - before == {
        "Set Role:exa > Change Type:exa",
        "Change Type:exa > Data to Similarity Data:exa",
    }
    user.press("Del")
    assert wires(user) == before
    user.add("Filter Examples", user.in_view(0.1, 0.12))
    user.drag(user.box("Filter Examples (2)"), user.wire_into("Set Role:exa"))
    assert "Filter Examples (2):exa > Set Role:exa" in wires(user)
    assert position(user, "Set Role")[0] - position(user, "Filter Examples (2)")[0] >= 176
    user.add("Tokenize", user.wire_into("Select Attributes:exa"))
    assert (
        not user.graph.wires_at["Tokenize (2)"]
        and "inside Process Documents" in user.canvas.toast.text()
    )


def test_select_move_align_and_tidy(study_user):
    user = study_user
    user.drag(user.on_canvas(-60, 90), user.box("Select Attributes"))
    assert user.bench.editor.selection.names == {"Retrieve", "Select Attributes"}
    user.click(user.box("Retrieve"), Qt.ControlModifier)
    user.drag(user.on_canvas(232, 30), user.on_canvas(240, 62))
    assert position(user, "Select Attributes") == (184, 32)
    user.click(user.box("Retrieve"), Qt.ShiftModifier)
    user.click(user.box("Retrieve"), button=RIGHT)
    user.pick("Align in a Row")
    assert position(user, "Select Attributes") == (184, 0)
    user.press("Ctrl+Shift+L")
    assert position(user, "Select Attributes") == (0, 144)
    user.click(user.button("Tidy the layout"))
    assert position(user, "Select Attributes") == (176, 0)


def test_pan_and_zoom_by_mouse_trackpad_and_keys(study_user):
    user, canvas = study_user, study_user.canvas
    fitted, zoom = canvas.visible_area(), canvas.zoom
    user.scroll(user.in_view(0.5, 0.5), (0, -30), pixels=(-20, -10))
    assert (canvas.visible_area().topLeft() - fitted.topLeft()).toTuple() == pytest.approx(
        (20 / zoom, 10 / zoom)
    )
    user.drag(user.in_view(0.5, 0.5), user.in_view(0.6, 0.5), button=MIDDLE)
    assert canvas.visible_area().left() < fitted.left()
    widget, point = user.box("Retrieve")
    user.scroll((widget, point), (0, 240), keys=Qt.ControlModifier)
    assert canvas.zoom > zoom and (user.box("Retrieve")[1] - point).manhattanLength() <= 2
    at, before = QPointF(point), canvas.zoom
    pinch = QNativeGestureEvent(
        Qt.ZoomNativeGesture,
        QPointingDevice.primaryPointingDevice(),
        2,
        at,
        at,
        at,
        -0.5,
        QPointF(),
    )
    QApplication.sendEvent(widget, pinch)
    assert canvas.zoom == pytest.approx(before / 2)
    user.press(*["Ctrl+="] * 20)
    assert canvas.zoom == 2.5
    user.press("Ctrl+0")
    assert canvas.visible_area() == fitted


def test_rename_disable_notes_and_frames(study_user):
    user = study_user
    user.click(user.box("Set Role"))
    user.press("F2")
    user.type("Retrieve")
    user.press("Return")
    assert (
        "already called" in user.canvas.toast.text()
        and user.bench.sidebar.name.text() == "Set Role"
    )
    user.press("F2")
    user.type("Post as id")
    user.press("Return", "Ctrl+E")
    user.click(user.on_canvas(100, -80))
    user.press("Del")  # the example's note, which the frame would lie beneath
    user.click(user.box("Post as id"))
    assert user.process.nodes[
        "Post as id"
    ].disabled and "Post as id:exa > Data to Similarity Data:exa" in wires(user)
    user.press("Ctrl+Shift+F")
    user.type("Roles")
    user.choose(user.field("colour"), "Green")
    frame = user.graph.notes[0]
    assert (frame.text, frame.colour, frame.is_frame) == ("Roles", "green", True)
    x, y = frame.position
    user.drag(user.on_canvas(x + 100, y + 24), user.on_canvas(x + 100, y + 48))
    assert position(user, "Post as id") == (528, 24)
    right, bottom = x + frame.size[0] - 6, y + 24 + frame.size[1] - 6
    user.drag(user.on_canvas(right, bottom), user.on_canvas(right + 16, bottom))
    assert user.graph.notes[0].size == (frame.size[0] + 16, frame.size[1])
    user.press("Del", "Ctrl+Shift+N")
    user.type("To do")
    assert [note.text for note in user.graph.notes] == [
        "To do"
    ] and "Post as id" in user.process.nodes


def test_copy_and_paste_between_windows_as_text(study_user, new_window):
    study_user.click(study_user.box("Retrieve"))
    study_user.press("Shift+Right", "Ctrl+X")
    assert (
        '"operator": "select_attributes"' in QApplication.clipboard().text()
        and len(study_user.graph.nodes) == 6
    )
    other = new_window()
    other.press("Ctrl+N", "Ctrl+V", "Ctrl+D")
    other.look_at("Select Attributes (2):exa")
    assert other.pane.summary.text() == "20 rows · 8 columns"
    QApplication.clipboard().setText("no process")
    other.press("Ctrl+V")
    assert "holds no operators" in other.canvas.toast.text()


def test_wrap_enter_leave_and_unwrap(study_user):
    user, before = study_user, wires(study_user)
    user.click(user.box("Select Attributes"))
    user.press("Shift+Right", "Ctrl+G")
    user.double_click(user.box("Subprocess"))
    user.double_click(user.box("Process Documents"))
    assert texts(user.bench).count("›") == 2
    user.click(user.button("Subprocess"))
    user.look_at("inp 1")
    assert user.grid.sheet.rows == 20
    user.run()
    assert user.pane.view.criteria[0] == ("accuracy", "63.33%")
    user.click(user.in_view(0.5, 0.9))
    user.press("Escape", "Ctrl+Shift+G")
    assert wires(user) == before


def test_the_keyboard_alone(user, folder):
    user.press("Ctrl+N", "Ctrl+K")
    user.type("csv")
    user.press("Return", "Return")
    user.type(str(folder / "made-up-tasks.csv"))
    user.press("Escape")
    user.type("select")
    user.press("Return")
    user.settle()
    user.press("Return", "Tab", "Down", "Space", "Escape", "Ctrl+L")
    user.type("exa to res")
    user.press("Return", "Left", "Ctrl+Down", "F5")
    user.settle()
    assert (
        user.pane.summary.text() == "20 rows · 1 column"
        and position(user, "Retrieve")[1] == position(user, "Select Attributes")[1] + 16
    )
    user.press("F6", "F6", "Down", "S")
    user.settle()
    assert user.grid.hasFocus() and user.grid.sort == (0, False)
    user.press("Escape", "Ctrl+L")
    user.type("disconnect")
    user.press("Return", "Ctrl+/")
    assert wires(user) == {"Select Attributes:exa > res 1"}
    listed = texts(user.window.findChild(ShortcutList))
    assert all(
        c.title.rstrip("…") in listed
        for commands in MENUS.values()
        for c in commands
        if c and c.shortcuts()
    )
    user.window.findChild(ShortcutList).close()


def test_no_two_commands_share_a_shortcut(application):
    keys = [
        key.toString()
        for commands in MENUS.values()
        for c in commands
        if c
        for key in c.shortcuts()
    ]
    assert len(keys) == len(set(keys))


def test_a_wire_passes_the_boxes_in_its_way(study_user):
    user = study_user
    user.connect("Retrieve:out", "Set Role:exa")
    path = user.canvas.mirror.wires[Wire(End("Retrieve", "out"), End("Set Role", "exa"))].path()
    points = [path.pointAtPercent(step / 200) for step in range(201)]
    for box in user.canvas.mirror.boxes.values():
        assert not any(map(box.mapRectToScene(box.body).contains, points)), box.node.name

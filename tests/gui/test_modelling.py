"""Validating, comparing and looking into rounds, with the mouse."""

from driver import texts
from making import built
from PySide6.QtWidgets import QApplication, QComboBox

from portwire.engine.views import Bold
from portwire.gui.inspector.pane import BROWSER
from portwire.process.model import ROOT, Process


def choose_round(user, holder, title):
    chooser = user.bench.crumbs.rounds[holder]
    user.click(chooser)
    user.press("Home", *["Down"] * chooser.findText(title), "Return")
    user.settle()


def test_a_validation_is_built_and_its_leak_mended(user, folder, tmp_path):
    boxes = [
        (
            "Read",
            "retrieve",
            {
                "file": str(folder / "made-up-titles.csv"),
                "columns": [
                    {"column": "category", "role": "label"},
                    {"column": "title", "type": "text"},
                ],
            },
        ),
        ("Words", "process_documents", {}),
    ]
    process = built(Process(), ROOT, boxes, "Read:out > Words:exa")
    process = built(
        process, "Words", [("Split", "tokenize", {})], "doc > Split:doc", "Split:doc > doc 1"
    )
    user.open(tmp_path / "a.portwire", process)
    user.click(user.box("Words"))
    user.type("cross val")
    user.press("Return")
    user.settle()
    user.click(user.button("Add the usual first steps"))
    user.settle()
    assert "Test rows leak into training: 'Words'" in texts(user.bench.sidebar)
    user.click(user.button("Move it inside"))
    user.settle()
    assert not user.bench.session.problems and "Words" not in user.graph.by_name
    user.look_at("Cross Validation:per 1")
    assert "±" in texts(user.pane)
    user.click(user.cell(1, 1))
    user.settle()
    assert user.pane.data.is_drilled
    user.choose_facet("By fold")
    assert user.grid.sheet.rows == 10
    user.look_at("Cross Validation:mod")
    assert user.pane.facets.titles[0] == "Heaviest words" and not user.pane.picture.pixmap.isNull()
    user.enter("Cross Validation")
    user.look_at("Prepare test rows:lab")
    first = user.column(1, 5)
    choose_round(user, "Cross Validation", "fold 7")
    assert user.grid.sheet.rows == 20 and user.column(1, 5) != first
    assert user.pane.stale.isHidden()
    user.press("Ctrl+Z")
    assert "Words" in user.process.graph.by_name


def test_the_comparison_is_a_grid_that_copies(user, folder):
    path = folder / "kernel-comparison.portwire"
    path.write_text(
        path.read_text("utf-8").replace('"repetitions": "20"', '"repetitions": "2"'), "utf-8"
    )
    user.open(path)
    user.run()
    assert user.pane.tabs.currentIndex() == BROWSER
    tiles = user.pane.browser.grid.tiles
    for row in range(4):
        assert any(isinstance(tiles.cell(row, column)[0], Bold) for column in range(3))
    user.click(user.button("LaTeX"))
    assert QApplication.clipboard().text().count(r"\textbf") >= 4
    user.enter("Repetitions", "Training shares")
    user.look_at("Split A, B, C:par 1")
    assert user.grid.sheet.rows == 20
    choose_round(user, "Training shares", "training share = 40")
    assert user.grid.sheet.rows == 80
    user.enter("Kernels")
    user.click(user.box("Choose σ and C"))
    user.look_at("Choose σ and C:tri")
    assert user.grid.sheet.rows == 25
    offered = user.field("parameters").findChild(QComboBox)
    assert offered.findText("SVM.power") >= 0 and offered.findText("SVM.degree") < 0


def test_rounds_that_only_the_rows_tell_are_offered(user, folder, tmp_path):
    loop = {"over": "values of a column", "attribute": "Project", "macro": "project"}
    boxes = [
        ("Read", "retrieve", {"file": str(folder / "made-up-tasks.csv")}),
        ("Loop", "loop", loop),
    ]
    process = built(Process(), ROOT, boxes, "Read:out > Loop:inp 1")
    rename = "Name", "rename", {"rename_attributes": [{"column": "ID", "new_name": "%{project}"}]}
    user.open(
        tmp_path / "a.portwire",
        built(process, "Loop", [rename], "inp 1 > Name:exa", "Name:exa > out 1"),
    )
    user.enter("Loop")
    user.look_at("Name:exa")
    choose_round(user, "Loop", "project = Bus planner")
    assert user.grid.tiles.headings[0].name == "Bus planner" and user.grid.sheet.rows == 6
    assert user.pane.stale.isHidden() and not user.bench.session.problems

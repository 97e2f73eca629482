"""Opening a RapidMiner file: the summary, and relinking its files."""

from driver import texts, wait_until
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

PROCESS = """<process version="9.2.001"><operator class="process" name="Process"><process>
<operator class="retrieve" name="Titles" x="45" y="34">
  <parameter key="repository_entry" value="//Local Repository/data/Made-up-Titles"/></operator>
<operator class="retrieve" name="Again" x="45" y="238">
  <parameter key="repository_entry" value="//Local Repository/data/Made-up-Titles"/></operator>
<operator class="retrieve" name="Lost" x="45" y="136">
  <parameter key="repository_entry" value="../data/lost"/></operator>
<operator class="decision_tree" name="Tree" x="179" y="34"/>
<operator class="made_up:magic" name="Magic" x="179" y="136"/>
<connect from_op="Titles" from_port="output" to_op="Tree" to_port="training set"/>
<connect from_op="Lost" from_port="output" to_op="Magic" to_port="example set"/>
<connect from_op="Tree" from_port="model" to_port="result 1"/>
</process></operator></process>"""


def test_one_dialog_relinks_the_files_and_sets_their_roles(user, folder):
    (path := folder / "theirs.rmp").write_text(PROCESS)
    user.open(path)
    assert "1 not supported · 1 with another algorithm · 2 files missing" in texts(
        user.bench.notice
    )
    seen = []

    def make_the_label():
        dialog = QApplication.activeModalWidget()
        user.activate(dialog)
        wait_until(lambda: dialog.is_settled and dialog.grid.sheet.rows)
        user.click(user.cell(0, 0, dialog.grid))
        user.choose(dialog.role, "label")
        user.click(user.button("Apply", dialog))

    def review():
        dialog = QApplication.activeModalWidget()
        user.activate(dialog)
        seen.extend([texts(dialog), *(choice.currentText() for choice in dialog.choices)])
        QTimer.singleShot(300, make_the_label)
        user.click(user.button("Types and roles…", dialog))
        user.activate(dialog)
        user.click(user.button("Relink", dialog))

    QTimer.singleShot(300, review)
    user.click(user.button("Review…"))
    user.activate()
    user.settle()
    assert "made_up:magic" in seen[0] and sorted(seen[1:]) == ["", "made-up-titles.csv"]
    for name in ("Titles", "Again"):
        parameters = user.process.nodes[name].parameters
        assert parameters["file"] == "made-up-titles.csv"
        assert parameters["columns"][0]["role"] == "label"
    user.look_at("Tree:mod")
    assert user.pane.facets.titles[0] == "Tree"

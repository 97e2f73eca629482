"""Bringing a file in, computing with it, and writing it out, by mouse and keys."""

import sqlite3
from contextlib import closing

import pytest
from driver import pause, texts, wait_until
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QComboBox

ORDERS = """Orders, made up

Nr;Buyer;Unit Price;Day
007;Müller;1.000,5;03/04/2020
008;Ng;2,25;05/04/2020
"""


@pytest.fixture
def orders(user, tmp_path):
    (tmp_path / "orders.csv").write_text(ORDERS, encoding="utf-16")
    user.drop_files([tmp_path / "orders.csv"], user.window.start)
    user.settle()
    return user


def in_import_dialog(user, act, answer):
    failures = []

    def drive():
        dialog = QApplication.activeModalWidget()
        try:
            user.activate(dialog)
            settle(dialog)
            act(dialog)
            user.click(user.button(answer, dialog))
        except Exception as error:
            failures.append(error)
            dialog.reject()

    QTimer.singleShot(200, drive)
    user.click(user.button("Preview and adjust…"))
    if failures:
        raise failures[0]
    user.activate()
    user.settle()


def settle(dialog):
    wait_until(lambda: dialog.is_settled and (pause(0.05) or dialog.is_settled))


def add_next(user, title):
    user.fill(user.bench.operators.search, title)
    user.press("Return")
    user.settle()


def test_the_import_dialog_shows_its_guesses_and_keeps_only_what_was_set(orders):
    user, before = orders, orders.process

    def adjust(dialog):
        guessed = dialog.form.values
        assert guessed["column_separators"] == ";" and guessed["decimal_character"] == ","
        assert guessed["starting_row"] == 3 and "16" in guessed["encoding"]
        assert user.column(0, 2, dialog.grid) == ["007", "008"]
        assert "03/04/2020" in texts(dialog.cards)
        user.click(user.button("Month first", dialog))
        settle(dialog)
        assert user.column(3, 2, dialog.grid) == ["2020-03-04", "2020-05-04"]
        user.fill(user.field("date_format", dialog.form), "dd/MM/yyyy")
        settle(dialog)
        assert user.column(3, 2, dialog.grid) == ["2020-04-03", "2020-04-05"]
        user.click(user.cell(-1, 0, dialog.grid))
        user.choose(dialog.type, "Integer")
        user.choose(dialog.role, "id")
        settle(dialog)
        assert user.column(0, 2, dialog.grid) == ["7", "8"]

    in_import_dialog(user, adjust, "Cancel")
    assert user.process == before
    in_import_dialog(user, adjust, "Apply")
    old, new = (process.nodes["orders"].parameters for process in (before, user.process))
    assert {name: value for name, value in new.items() if value != old[name]} == {
        "date_format": "dd/MM/yyyy",
        "columns": [{"column": "Nr", "type": "integer", "role": "id"}],
    }
    user.press("Ctrl+Z")
    assert user.process == before


def test_the_import_dialog_explains_a_setting_that_fails(orders):
    def spoil(dialog):
        orders.fill(orders.field("encoding", dialog.form), "klingon")
        settle(dialog)
        assert "klingon" in texts(dialog.cards) and "no table" in dialog.summary.text()

    in_import_dialog(orders, spoil, "Cancel")


def test_the_expression_editor_completes_previews_and_points_at_the_error(orders):
    user = orders
    add_next(user, "Generate Attributes")
    formulas = user.field("function_descriptions")

    def add(name, typed):
        user.click(formulas.add)
        user.type(name)
        user.press("Tab", "Tab")
        user.type(typed)
        return formulas.rows[-1].fields["expression"]

    first = add("total", "flo")
    user.press("Return")
    user.type("pri")
    user.press("Tab")
    user.type(" * 2)")
    assert first.value() == "floor([Unit Price] * 2)"
    wait_until(lambda: "2001, 4" in first.outcome.text())
    second = add("more", "total + Byer * 2")
    wait_until(lambda: [m.cursor.selectedText() for m in second.text.extraSelections()] == ["Byer"])
    user.settle()
    assert "Did you mean 'Buyer'?" in texts(user.form)
    user.fill(second.text, "total + 1")
    wait_until(lambda: "2002, 5" in second.outcome.text())
    assert not second.text.extraSelections()


def test_only_run_writes_a_file(orders, tmp_path):
    user, target = orders, tmp_path / "out.xlsx"
    add_next(user, "Write Table")
    user.answering(lambda: user.click(user.field("file").browse), target)
    user.settle()
    user.look_at("Write Table:thr")
    assert user.grid.sheet.rows == 2 and not target.exists()
    user.run()
    assert target.exists()


def test_a_join_offers_each_side_its_own_columns(orders, tmp_path):
    user = orders
    add_next(user, "Join")
    (tmp_path / "towns.xml").write_text('<towns><t who="Ng" at="A"/><t who="Li" at="B"/></towns>')
    user.drop_files([tmp_path / "towns.xml"], user.in_view(0.2, 0.8))
    user.settle()
    user.connect("towns:out", "Join:rig")
    user.click(user.box("Join"))
    user.settle()
    user.click(user.field("key_attributes").add)
    keys = user.field("key_attributes").rows[0].fields
    assert keys["right"].findChild(QComboBox).count() == 2
    user.choose(keys["left"], "Buyer")
    user.choose(keys["right"], "who")
    user.settle()
    user.look_at("Join:joi")
    assert user.grid.sheet.rows == 1


def test_run_reads_a_database_again_and_its_columns_become_known(user, tmp_path):
    def execute(statement):
        with closing(sqlite3.connect(tmp_path / "a.sqlite")) as database, database:
            database.execute(statement)

    execute("create table t as select 1 as amount")
    user.press("Ctrl+N")
    add_next(user, "Read Database")
    user.fill(user.field("database"), str(tmp_path / "a.sqlite"))
    user.fill(user.field("query"), "select * from t")
    add_next(user, "Sort")
    user.look_at("Read Database:out")
    user.click(user.box("Sort"))
    user.settle()
    assert user.form.around.schema.names == ["amount"]
    user.look_at("Read Database:out")
    execute("insert into t values (2)")
    user.run()
    user.look_at("Read Database:out")
    assert user.column(0, 2) == ["1", "2"]


def test_a_fitted_model_can_be_looked_at(orders):
    add_next(orders, "Normalize")
    orders.look_at("Normalize:mod")
    assert orders.grid.sheet.rows == 1 and orders.column(1, 1) == ["Unit Price"]

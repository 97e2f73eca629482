import pandas as pd
from driver import RIGHT, texts, wait_until
from PySide6.QtWidgets import QWidget

from portwire.gui.offers import offers
from portwire.gui.sidebar import HELP, PROBLEMS
from portwire.operators.parameters import specs


def parameters(user, name):
    return user.process.nodes[name].parameters


def test_every_operators_form_and_help_fit_the_panel(user):
    user.press("Ctrl+N")
    for offer in offers():
        user.fill(user.bench.operators.search, offer.title)
        user.press("Return")
        user.bench.session.check()  # now, as a problem that came in mid-click would move the form
        wait_until(lambda: user.bench.session.is_checked)
        if user.form.more.isVisible():
            user.click(user.form.more)
        for entry in list(user.form.entries.values()):
            if entry.isVisible() and hasattr(entry.field, "add"):
                user.click(entry.field.add)
                fields = filter(QWidget.isVisible, entry.field.rows[-1].fields.values())
                assert min(field.width() for field in fields) > 60, offer.title
        assert user.form.minimumSizeHint().width() <= user.form.parentWidget().width(), offer.title
        assert all(
            name in user.form.entries for name, spec in specs(offer.kind).items() if not spec.when
        )
        user.press("F1")
        assert user.bench.sidebar.tabs.currentIndex() == HELP and offer.kind.example in texts(
            user.bench.sidebar
        )
        user.click(user.tab(user.bench.sidebar.tabs, 0))
        user.click(user.in_view(0.5, 0.97))
        user.press("Ctrl+A", "Del")


def test_a_parameter_is_undone_and_redone_from_inside_its_field(study_user):
    user = study_user
    user.click(user.box("Set Role"))
    user.fill(user.field("target_role"), "batch")
    assert parameters(user, "Set Role")["target_role"] == "batch"
    user.press("Ctrl+Z")
    assert (
        user.field("target_role").combo.currentText() == "id"
        and not user.bench.document.is_modified
    )
    user.press("Ctrl+Shift+Z")
    assert parameters(user, "Set Role")["target_role"] == "batch"


def test_an_error_stands_beside_its_field_and_rare_ones_are_folded(study_user):
    user = study_user
    user.click(user.box("Retrieve"))
    assert "starting_row" not in user.form.entries
    user.click(user.form.more)
    user.fill(user.field("starting_row"), "-2")
    user.settle()
    assert "greater than or equal to 0" in texts(user.form.entries["starting_row"])
    assert user.canvas.mirror.boxes["Retrieve"].state.problem.severity == "error"


def test_a_condition_offers_the_columns_values_and_fitting_comparisons(study_user):
    user = study_user
    user.add("Filter Examples", user.wire_into("Data to Similarity Data:exa"))
    user.settle()
    assert parameters(user, "Filter Examples (2)")["filters_list"] == []
    row = user.field("filters_list").rows[0]
    user.press("Return")
    assert row.fields["column"].hasFocus()
    user.choose(row.fields["column"], "Project")
    assert row.fields["comparator"].combo.findText("≥") < 0
    user.click(row.fields["value"])
    user.settle()
    user.choose(row.fields["value"], "Bus planner")
    user.look_at("Filter Examples (2):exa")
    assert user.grid.sheet.rows == 6
    user.click(user.button("Remove"))
    user.settle()
    assert user.grid.sheet.rows == 20


def test_any_parameter_can_be_a_macro(study_user):
    user = study_user
    user.click(user.field("macros").add)
    user.type("self_pairs")
    user.press("Tab", "Tab")
    user.type("false")
    user.click(user.box("Data to Similarity Data"))
    user.click(user.field("self_pairs").box, button=RIGHT)
    user.pick("Set by a macro")
    user.look_at("Data to Similarity Data:sim")
    assert (
        parameters(user, "Data to Similarity Data")["self_pairs"] == "%{self_pairs}"
        and user.grid.sheet.rows == 380
    )


def test_the_stop_list_can_be_seen_and_changed(text_user):
    user = text_user
    user.double_click(user.box("Process Documents"))
    user.click(user.box("Filter Stopwords"))
    user.look_at("Filter Stopwords:lis")
    assert user.column(0, 2) == ["a", "about"]
    user.fill(user.field("additional_words"), "aardvark, zone")
    user.fill(user.field("exceptions"), "a")
    user.settle()
    assert user.column(0, 2) == ["aardvark", "about"]


def test_problems_are_listed_before_a_run_and_fixed_by_a_click(study_user, folder):
    user, sidebar = study_user, study_user.bench.sidebar
    (folder / "data").mkdir()
    (folder / "made-up-tasks.csv").rename(folder / "data" / "made-up-tasks.csv")
    user.click(user.box("Set Role (2)"))
    user.press("Del")
    user.click(user.tab(sidebar.tabs, PROBLEMS))
    for fix in [
        "Use data/made-up-tasks.csv",
        "Compare FIRST_ID with SECOND_ID",
        "Make 'Title' text",
    ]:
        user.settle()
        user.click(user.button(fix))
    user.settle()
    user.click(user.button("Data to Similarity Data", sidebar))
    assert user.bench.editor.node.name == "Data to Similarity Data"
    assert "Measure does not fit" in texts(sidebar)
    user.click(user.button("Use cosine"))
    user.settle()
    assert not [problem for problem in user.bench.session.problems if problem.severity == "error"]
    user.look_at("Process Documents:exa")
    assert "words" in user.pane.summary.text()


def test_suggestions_that_arrive_late_leave_the_selection(study_user):
    user = study_user
    user.click(user.box("Filter Examples"))
    value = user.field("filters_list").rows[0].fields["value"]
    user.fill(value, "0.25")
    user.press("Ctrl+A")
    value.offer(["a", "b"])
    user.type("7")
    value.offer(["c"])
    user.type("8")
    assert value.combo.currentText() == "78"


def test_a_parquet_file_has_no_parameters_for_csv(user, tmp_path):
    for name, write in (("a.csv", pd.DataFrame.to_csv), ("a.parquet", pd.DataFrame.to_parquet)):
        write(pd.DataFrame({"a": [1], "b": [2]}), tmp_path / name)
        user.press("Ctrl+N")
        user.drop_files([tmp_path / name], user.in_view(0.3, 0.3))
        user.settle()
        user.click(user.form.more)
        entry = user.form.entries.get("column_separators")
        assert bool(entry and entry.isVisible()) == (name == "a.csv")


def test_a_row_shows_only_the_fields_that_apply(study_user):
    study_user.add("Aggregate", study_user.wire_into("Set Role:exa"))
    study_user.settle()
    fields = study_user.field("aggregation_attributes").rows[0].fields
    assert not fields["percent"].isVisible()
    study_user.choose(fields["function"], "Percentile")
    assert fields["percent"].isVisible()

"""The task-similarity study in the editor, on its real data."""

from driver import texts

COLUMNS = [
    "Stack Overflow",
    "Project",
    "Category",
    "Title",
    "Description",
    "ProcessActivity",
    "Project Tags",
    "Task Tags",
]
FIGURES = {
    "accuracy": "79.78%",
    "weighted mean recall": "73.02%",
    "weighted mean precision": "73.02%",
}


def add_row(user, parameter, **values):
    user.click(user.field(parameter).add)
    row = user.field(parameter).rows[-1]
    for name, text in values.items():
        (user.fill if name == "value" else user.choose)(row.fields[name], text)


def test_build_run_save_and_reopen(new_window, study, tmp_path):
    user = new_window()
    user.click(user.window.start.new)
    user.add("Retrieve", user.in_view(0.17, 0.25))
    user.answering(
        lambda: user.click(user.field("file").browse), study / "dataset8Translations.txt"
    )
    user.click(user.field("guess_text").box)

    user.add("Select Attributes", user.in_view(0.38, 0.25))
    user.connect("Retrieve:out", "Select Attributes:exa")
    user.settle()
    for name in COLUMNS:
        user.click(user.item(user.field("attributes").list, name))

    user.add("Process Documents", user.in_view(0.59, 0.25))
    user.connect("Select Attributes:exa", "Process Documents:exa")
    user.double_click(user.box("Process Documents"))
    source = "doc"
    for place, title in enumerate(["Transform Cases", "Tokenize", "Filter Stopwords", "Stem"]):
        user.add(title, user.in_view(0.17 + 0.21 * place, 0.3))
        user.connect(source, source := f"{title}:doc")
    user.connect(source, "doc 1")
    user.choose(user.field("language"), "Portuguese")
    user.click(user.box("Filter Stopwords"))
    user.choose(user.field("source"), "File")
    user.fill(user.field("file"), str(study / "stopwords.txt"))
    user.click(user.button("Process"))

    user.add("Set Role", user.in_view(0.8, 0.25))
    user.connect("Process Documents:exa", "Set Role:exa")
    user.settle()
    user.choose(user.field("attribute_name"), "Stack Overflow")
    user.choose(user.field("target_role"), "id")

    user.add("Data to Similarity Data", user.in_view(0.2, 0.68))
    user.connect("Set Role:exa", "Data to Similarity Data:exa")
    user.settle()  # a problem that goes in mid-click would move the form
    assert "nominal_measure" not in user.form.entries
    user.choose(user.field("measure_types"), "Nominal measures")
    assert not user.field("mixed_measure").isVisible()
    user.choose(user.field("nominal_measure"), "Jaccard similarity")

    user.add("Set Role", user.in_view(0.41, 0.68))
    user.connect("Data to Similarity Data:sim", "Set Role (2):exa")
    user.settle()
    user.choose(user.field("attribute_name"), "FIRST_ID")
    add_row(user, "set_additional_roles", column="SECOND_ID", role="prediction")

    user.add("Filter Examples", user.in_view(0.62, 0.68))
    user.connect("Set Role (2):exa", "Filter Examples:exa")
    user.settle()
    add_row(user, "filters_list", column="SIMILARITY", comparator="≥", value="0.5")

    user.add("Performance", user.in_view(0.83, 0.68))
    user.connect("Filter Examples:exa", "Performance:lab")
    user.connect("Performance:per", "res 1")
    user.click(user.form.more)
    user.click(user.field("weighted_mean_recall").box)
    user.click(user.field("weighted_mean_precision").box)

    user.run()
    assert dict(user.pane.view.criteria) == FIGURES and "79.78%" in texts(user.pane)
    assert user.canvas.mirror.boxes["Process Documents"].state.problem.brief == "No text column"
    user.look_at("Data to Similarity Data:sim")
    assert user.pane.summary.text() == "625 rows · 3 columns"
    assert user.column(0, 2) == ["25636091"] * 2 and user.column(2, 1) == ["1"]

    user.answering(lambda: user.press("Ctrl+S"), tmp_path / "study")
    other = new_window()
    other.answering(lambda: other.press("Ctrl+O"), tmp_path / "study.portwire")
    other.press("Ctrl+R")
    other.settle()
    assert other.process == user.process and dict(other.pane.view.criteria) == FIGURES
    other.look_at("Data to Similarity Data:sim")
    assert other.grid.sheet.rows == 625


def test_the_authors_file_runs_once_its_data_is_found(user, study):
    user.drop_files([study / "process.xml"], user.window.start)
    user.run()
    assert "File not found" in texts(user.bench.sidebar)
    user.answering(
        lambda: user.click(user.button("Find the file…")), study / "dataset8Translations.txt"
    )
    user.run()
    assert FIGURES.items() <= dict(user.pane.view.criteria).items()
    assert user.bench.document.path is None  # so Save cannot overwrite the RapidMiner file

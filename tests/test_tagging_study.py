"""The examples that tag questions."""

import pandas as pd
import pytest
from making import cells
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from portwire import api
from portwire.examples import FOLDER

MADE_UP = pd.read_csv(FOLDER / "made-up-questions.csv", keep_default_na=False)


def run(name, **macros):
    process = api.load(FOLDER / f"{name}.portwire", macros=macros)
    outcome = api.run(process, cache=False)
    assert not outcome.failed, [problem.traceback or problem for problem in outcome.problems]
    return list(outcome.results.values())


def tagging(frame, path, **macros):
    frame.to_csv(path, index=False) if path.suffix == ".csv" else frame.to_parquet(path)
    return run("question-tagging", data=path, **macros)


@pytest.mark.parametrize("name", ["question-tagging", "question-tagging-study"])
def test_every_fifth_row_is_tested_on_the_top_tags_of_the_others(name):
    performance, rows = run(name, top_tags=8)
    tested, trained = MADE_UP[4::5], MADE_UP.drop(MADE_UP.index[4::5])
    counts = trained["Tags"].str.split().explode().value_counts().sort_index()
    tags = counts.sort_values(ascending=False, kind="stable").index[:8]
    truth = [[tag for tag in cell.split() if tag in tags] for cell in tested["Tags"]]
    assert cells(rows, "Id") == tested["Id"].tolist()
    assert [cell.split() for cell in cells(rows, "Tags")] == truth
    assert rows.schema.blocks == ("confidence",)
    marks = MultiLabelBinarizer(classes=tags).fit([]).transform
    given = marks([cell.split() for cell in cells(rows, "prediction(Tags)")])
    expected = f1_score(marks(truth), given, average="micro")
    assert performance.criteria["micro_f1"] == pytest.approx(expected) and expected > 0.7


def test_predictions_follow_only_from_text_and_the_training_rows_tags(tmp_path):
    other = MADE_UP.assign(Site=MADE_UP["Tags"], Id=7, Score=range(len(MADE_UP)))
    other.loc[4::5, "Tags"] = "never-seen"
    other["Tags"] = "<" + other["Tags"].str.replace(" ", "><") + ">"
    found, plain = tagging(other, tmp_path / "other.parquet")[1], run("question-tagging")[1]
    assert cells(found, "prediction(Tags)") == cells(plain, "prediction(Tags)")
    assert set(cells(found, "Tags")) == {""}


@pytest.mark.parametrize("name", ["titles.csv", "titles.parquet"])
def test_titles_alone_will_do_and_rows_without_tags_stay(name, tmp_path):
    frame = MADE_UP.assign(Body=None)
    frame.loc[[3, 4], "Tags"] = None
    performance, rows = tagging(frame, tmp_path / name)
    assert len(rows) == len(MADE_UP) // 5 and performance.criteria["micro_f1"] > 0.5


def test_a_stored_model_tags_new_questions(tmp_path):
    (rows,) = run("tag-new-questions", model=tmp_path / "tagger.pwdata")
    expected = ["pandas", "sql", "c", "git", "c#", "javascript"]
    for tag, cell in zip(expected, cells(rows, "prediction(Tags)"), strict=True):
        assert tag in cell.split()
    assert "git: " in cells(rows, "deciding words")[3] and (tmp_path / "tagger.pwdata").is_file()


def test_a_small_real_site_is_tagged_well(shared, tmp_path):
    """The figure for all sites is measured in benchmarks/tagging.py."""
    frame = pd.read_parquet(shared / "data" / "stackexchange_questions" / "questions.parquet")
    frame = frame[frame["Site"] == "robotics"]
    performance, _ = tagging(frame, tmp_path / "robotics.parquet")
    assert performance.criteria["micro_f1"] > 0.47

"""The examples on topics, and the survey tutorial."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from making import built, cells, chain, result, wired
from sklearn.metrics import normalized_mutual_info_score

from portwire import api
from portwire.examples import FOLDER
from portwire.process import edits
from portwire.process.model import ROOT, End, Process

TUTORIAL = (Path(__file__).parents[1] / "docs" / "survey-tutorial.md").read_text("utf-8")
SURVEY = FOLDER / "made-up-survey.xlsx"


def outcome_of(name, **macros):
    process = api.load(FOLDER / name)
    outcome = api.run(replace(process, macros={**process.macros, **macros}), cache=False)
    assert not outcome.problems
    return outcome.results


def test_the_topics_example_gives_the_rows_in_order_and_the_words():
    rows, words = outcome_of("topics.portwire").values()
    assert cells(rows, "Respondent") == list(range(1, 125)) and not rows.blocks
    assert rows.frame["topic"].nunique() == 5
    assert set(cells(words, "topic")) == set(rows.frame["topic"].dropna())


def test_the_topics_example_takes_a_nominal_column_with_html(tmp_path):
    texts = ["<p>red apples</p>", "<p>fast cars</p>", "<b>apples</b>", "", "<p>cars</p>"] * 20
    pd.DataFrame({"a": pd.Categorical(texts)}).to_parquet(tmp_path / "a.parquet")
    found = outcome_of("topics.portwire", data=str(tmp_path / "a.parquet"), text="a", topics="2")
    assert cells(found["res 1"], "topic")[:5] == [
        *["apples, red", "cars, fast"],
        "apples, red",
        None,
        "cars, fast",
    ]


def test_four_topics_agree_with_the_four_large_sites(shared, tmp_path):
    path = shared / "data" / "stackexchange_questions" / "questions.parquet"
    rows = pd.read_parquet(
        path, filters=[("Site", "in", ["cooking", "biology", "crypto", "robotics"])]
    )
    pd.DataFrame({"a": rows["Title"] + " " + rows["Body"]}).to_parquet(tmp_path / "a.parquet")
    found = outcome_of("topics.portwire", data=str(tmp_path / "a.parquet"), text="a", topics="4")
    assert (
        normalized_mutual_info_score(rows["Site"], found["res 1"].frame["topic"].cat.codes) >= 0.85
    )


def tutorial_process():
    steps = [
        ("Retrieve", "retrieve", {"file": str(SURVEY)}),
        ("Words", "process_documents", {"spell_stems": True}),
        ("Topics", "extract_topics", {"number_of_topics": 5}),
        ("Chart", "chart", {"chart_type": "bar", "x": "topic", "series": "District"}),
    ]
    inside = [(key, key, {}) for key in ("transform_cases", "tokenize", "filter_stopwords", "stem")]
    return chain(chain(Process(), ROOT, steps), "Words", inside, End("", "doc"))


def heights(chart):
    [panel] = chart.panels
    return {
        trace.name: dict(zip(np.array(panel.labels)[trace.x], trace.y, strict=True))
        for trace in panel.traces
    }


def test_the_tutorial_leads_to_the_topics_and_the_chart_that_it_describes():
    process = tutorial_process()
    listed = re.findall(r"^\| (.+) \| (\d+) \| (\w+) \|$", TUTORIAL, re.MULTILINE)
    summary = result(process, "Topics:sum").frame
    for (words, count, _), found in zip(listed, summary.itertuples(), strict=True):
        # Some weights all but tie, so another processor may swap them.
        assert set(words.split(", ")) < set(found.words.split(", ")[:5])
        assert int(count) == found.rows
    rows = result(process, "Topics:exa").frame
    without = rows["Answer"][rows["topic"].isna()]
    assert (len(without), without.isna().sum()) == (13, 4) and "ok" in without.tolist()
    assert heights(result(process)) == heights(outcome_of("survey.portwire")["res 1"])

    names = [{"number": number, "name": row[2]} for number, row in enumerate(listed, 1)]
    bars = heights(result(edits.set_parameters(process, "Topics", {"names": names})))
    tallest = {district: max(own, key=own.get) for district, own in bars.items()}
    assert tallest == {"Hillside": "Stations", "Old Town": "Price", "Harbour": "Bikes"}


def test_the_tutorials_further_questions_get_answers():
    [terms] = re.findall(r"```csv\n(.*?)```", TUTORIAL, re.DOTALL)
    boxes = [
        ("Compare", "compare_words", {"attribute": "District"}),
        ("Sentiment", "sentiment", {}),
        ("Mood", "chart", {"chart_type": "bar", "x": "topic", "series": "sentiment"}),
        ("When", "chart", {"x": "Date", "series": "topic"}),
        ("Terms", "create_table", {"text": terms}),
        ("Score", "score_by_dictionary", {}),
    ]
    process = wired(
        built(tutorial_process(), ROOT, boxes),
        *("Words:exa > Compare:exa", "Topics:exa > Sentiment:exa", "Sentiment:exa > Mood:exa"),
        *("Topics:exa > When:exa", "Retrieve:out > Score:exa", "Terms:out > Score:dic"),
    )
    assert (
        "station" in {p.title: p.labels for p in result(process, "Compare:cha").panels}["Hillside"]
    )
    assert {"negative", "positive"} < set(heights(result(process, "Mood:cha")))
    assert sum(trace.y.sum() for trace in result(process, "When:cha").panels[0].traces) == 124
    scored = result(process, "Score:exa").frame
    assert scored["Waiting"].sum() == scored["Answer"].str.count("(?i)wait|too long").sum()

from pathlib import Path

import numpy as np
import pandas as pd
from driver import texts, wait_until
from making import chain, text_process
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from portwire.gui import session
from portwire.gui.inspector.pane import CHART, STATISTICS
from portwire.operators.similarity.choice import COSINE
from portwire.process import edits, file_format
from portwire.process.model import ROOT, End


def phases(user):
    return {name: box.state.phase for name, box in user.canvas.mirror.boxes.items()}


def styled(user, style):
    details = user.pane.data.details.details
    passages = [details.lead, *(passage for line in details.lines for passage in line)]
    return [text.strip("\xa0") for passage in passages for text, own in passage if own == style]


def hover_text(user, place):
    user.hover(place)
    wait_until(user.bench.hover_card.isVisible)
    return texts(user.bench.hover_card)


def test_a_click_computes_just_that_port_and_hovering_previews_it(study_user):
    user = study_user
    assert (
        "Not computed yet" in (card := hover_text(user, user.output("Select Attributes:exa")))
        and "'Title'" in card
    )
    user.click(user.input("Process Documents:exa"))
    user.settle()
    assert [name for name, phase in phases(user).items() if phase == "done"] == [
        "Retrieve",
        "Select Attributes",
    ]
    assert (
        "20 rows · 9 columns" in (card := hover_text(user, user.output("Retrieve:out")))
        and "Garden shop" in card
    )
    user.look_at("Set Role:exa")
    heading = user.grid.tiles.headings[7]
    assert (user.grid.sheet.corner, heading.name, heading.type, heading.role) == (
        "Row No.",
        "Stack Overflow",
        "integer",
        "id",
    )
    user.run()
    assert {
        item.wire.target.node: item.rows for item in user.canvas.mirror.wires.values()
    }.items() >= {"Set Role": "20", "Filter Examples": "400", "Performance": "60"}.items()


def test_cheap_results_refresh_and_dear_ones_are_marked_stale(text_user, monkeypatch):
    user = text_user
    monkeypatch.setattr(session, "CHEAP_SECONDS", 60)  # whatever compiling the first run needed
    user.click(user.box("Filter Examples"))
    value = user.field("filters_list").rows[0].fields["value"]
    user.fill(value, "0")
    user.settle()
    assert user.pane.summary.text() == "on 380 rows" and set(phases(user).values()) == {"done"}
    monkeypatch.setattr(session, "CHEAP_SECONDS", 0)
    user.fill(value, "0.2")
    user.settle()
    assert user.pane.stale.isVisible() and user.pane.summary.text() == "on 380 rows"
    assert [name for name, phase in phases(user).items() if phase == "stale"] == [
        "Filter Examples",
        "Performance",
    ]
    user.click(user.pane.refresh)
    user.settle()
    assert not user.pane.stale.isVisible() and user.pane.summary.text() != "on 380 rows"


def test_sort_search_copy_export_and_full_text(study_user, folder):
    user, tasks = study_user, pd.read_csv(folder / "made-up-tasks.csv")
    user.look_at("Retrieve:out")
    user.click(user.cell(-1, 0))
    user.click(user.cell(-1, 0))
    user.fill(user.pane.search, "ACCENTS")
    user.settle()
    assert (
        user.column(0, 3) == ["7", "6", "5"]
        and user.pane.data.note.text() == "Found in 3 of 20 rows."
    )
    assert user.grid.tiles.label(0, 0) == "7"
    user.drag(user.cell(0, 0), user.cell(1, 2))
    user.press("Ctrl+C")
    user.settle()
    assert QApplication.clipboard().text() == "7\t102\tLibrary\n6\t102\tGarden shop\n"
    user.answering(lambda: user.click(user.pane.export), folder / "found")
    user.settle()
    pd.testing.assert_frame_equal(
        pd.read_csv(folder / "found.csv"), tasks.iloc[[6, 5, 4]].reset_index(drop=True)
    )
    user.double_click(user.cell(0, 1))
    user.settle()
    assert tasks["Description"][6] in user.pane.data.details.text.toPlainText()


def test_a_million_rows_many_words_and_a_pair_table_scroll(user, tmp_path):
    numbers = np.arange(1_000_000)
    words = pd.Series(numbers % 100_000).astype("str").str.zfill(5)
    pd.DataFrame({"text": "w" + words + " a b c"}).to_parquet(tmp_path / "big.parquet")
    process = text_process(
        tmp_path / "big.parquet",
        [("tokenize", {"mode": "specify characters", "characters": " "})],
        select_attributes_and_weights=True,
        specify_weights=[{"column": "text"}],
    )
    process = chain(
        process, ROOT, [("Pairs", "data_to_similarity_data", COSINE)], End("Words", "exa")
    )
    file_format.save(edits.move(process, ROOT, {"Pairs": (360, 140)}), tmp_path / "big.portwire")
    user.drop_files([tmp_path / "big.portwire"], user.window.start)
    user.look_at("Words:exa")
    assert user.pane.summary.text() == "1,000,000 rows · 1 column · 100,003 words"
    assert user.column(1, 1) == ["w00000 1"]
    user.click(user.cell(0, 0))
    user.press("End", "Ctrl+Right")
    user.settle()
    assert (
        user.grid.tiles.headings[user.grid.cell[1]].name == "w99999"
        and user.grid.tiles.cell(*user.grid.cell)[0] == "1"
    )
    user.answering(lambda: user.press("Ctrl+J"), Path("w00042"))
    user.settle()
    assert user.grid.tiles.headings[user.grid.cell[1]].name == "w00042"
    user.look_at("Pairs:sim")
    assert user.grid.sheet.rows == 10**12
    user.scroll(user.cell(0, 0), (0, -120))
    assert user.grid.top == 3
    bar = user.grid.verticalScrollBar()
    user.drag((bar, QPoint(5, 10)), (bar, QPoint(5, bar.height() + 20)))
    user.settle()
    assert [user.grid.tiles.cell(10**12 - 1, column)[0] for column in range(3)] == [
        "1000000",
        "1000000",
        "1",
    ]
    user.click(user.cell(-1, 2))
    wait_until(user.pane.data.cancel.isVisible)
    user.click(user.pane.data.cancel)
    user.settle()
    assert user.grid.sort is None and not user.pane.data.progress.isVisible()


def test_statistics(text_user, folder):
    user, posts = text_user, pd.read_csv(folder / "made-up-tasks.csv")["Stack Overflow"]
    user.look_at("Process Documents:exa")
    user.click(user.tab(user.pane.tabs, STATISTICS))
    user.settle()
    row = [user.pane.statistics.tiles.cell(0, column)[0] for column in range(8)]
    assert row == [
        "integer",
        tuple(posts.value_counts().sort_index()),
        "0",
        "8",
        "101",
        "108",
        f"{posts.mean():.4f}",
        f"{posts.std():.4f}",
    ]
    assert user.pane.statistics.tiles.cell(3, 0)[0] == "word"


def test_a_chart_is_tried_saved_and_kept(text_user, folder):
    user = text_user
    user.look_at("Retrieve:out")
    user.click(user.tab(user.pane.tabs, CHART))
    user.click(user.button("Enlarge or restore this panel"))
    chart = user.pane.chart
    user.choose(user.field("chart_type", chart.form), "Histogram")
    user.settle()
    assert "needs numbers" in chart.picture.message and not chart.keep.isEnabled()
    user.choose(user.field("chart_type", chart.form), "Bar")
    user.choose(user.field("series", chart.form), "Category")
    user.settle()
    assert not chart.picture.pixmap.isNull()
    for name, start in (("tasks.png", b"\x89PNG"), ("tasks.svg", b"<?xml")):
        user.answering(lambda: user.click(user.pane.export), folder / name)
        user.settle()
        assert (folder / name).read_bytes().startswith(start)
    user.click(chart.keep)
    assert user.process.nodes["Chart"].parameters["series"] == "Category"
    assert user.graph.sources[End("", "res 2")] == End("Chart", "cha")
    user.look_at("Chart:cha")
    assert not user.pane.picture.pixmap.isNull()


def test_two_ports_side_by_side_and_what_a_box_did(text_user):
    user = text_user
    user.double_click(user.box("Process Documents"))
    user.look_at("Filter Stopwords:doc")
    user.click(user.cell(1, 1))
    user.settle()
    assert (
        styled(user, "removed")[:2] == ["the", "the"]
        and "removed" in user.pane.data.details.title.text()
    )
    user.look_at("Stem:doc")
    assert (styled(user, "removed")[0], styled(user, "added")[0]) == ("reminder", "remind")
    user.click(user.bench.inspector.pin)
    user.look_at("doc")
    pinned = user.bench.inspector.pinned
    assert pinned.isVisible() and user.column(1, 1, pinned.data.grid)[0].startswith(
        "loan · date · shift"
    )
    assert user.column(1, 1)[0].startswith("Loan dates shift by one day")
    user.click(user.button("Unpin"))
    assert not pinned.isVisible()


def test_why_two_rows_match_and_the_rows_behind_a_cell(text_user):
    user = text_user
    count = user.grid.tiles.cell(1, 1)[0]
    user.click(user.cell(1, 1))
    user.settle()
    assert (
        user.pane.data.note.text() == f"{count} rows with the label '101' and the prediction '101'."
    )
    user.click(user.cell(0, 0))
    user.settle()
    assert {"dates", "date", "zones", "zone"} <= set(
        styled(user, "marked")
    ) and "the" not in styled(user, "marked")
    shares = [
        int(text.split("\xa0")[1].rstrip("%")) for text in styled(user, "marked") if "%" in text
    ]
    assert abs(sum(shares) - 100) <= 3 and shares == sorted(shares, reverse=True)
    user.click(user.pane.data.back)
    assert user.pane.data.criteria.isVisible()
    user.look_at("Data to Similarity Data:sim")
    user.click(user.tab(user.pane.tabs, CHART))
    user.settle()
    assert user.pane.tabs.tabText(CHART) == "Scores" and not user.pane.chart.picture.pixmap.isNull()


def test_equal_cells_are_marked_with_their_share(study_user):
    user = study_user
    user.look_at("Data to Similarity Data:sim")
    user.click(user.cell(1, 0))
    user.settle()
    assert set(styled(user, "marked")) == {
        "Library",
        "Bug",
        "Fix error",
        "python; django; postgres",
        "time zones",
    }
    assert styled(user, "plain").count("20%") == 5


def test_a_port_behind_a_fault_says_why(study_user, folder):
    (folder / "made-up-tasks.csv").unlink()
    study_user.look_at("Performance:per")
    assert {"Retrieve", "Find the file…"} <= set(texts(study_user.pane).splitlines())
    assert "File not found" in texts(study_user.pane) and not study_user.pane.stale.isVisible()
    assert "File not found" in study_user.bench.session.state("Retrieve").problem.message

"""Values and processes as HTML and SVG."""

import random
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from making import apply, chain, table
from selectolax.lexbor import LexborHTMLParser
from sklearn.metrics import confusion_matrix, recall_score

from portwire import api
from portwire.examples import FOLDER
from portwire.operators.catalogue import catalogue
from portwire.ports.collection import Collection
from portwire.ports.documents import Documents, Field, strings
from portwire.ports.weights import Weights
from portwire.process.model import ROOT, Note, Process
from portwire.report.lettering import text_width, wrapped
from portwire.report.process_drawing import operator_icon, process_svg
from portwire.report.values import value_html

MARKUP = "<b x='1'>\"&amp;</text>$a$ {{ 7 }} --> ]]>"
SVG = "{http://www.w3.org/2000/svg}"


def page(value):
    return LexborHTMLParser(value_html(value))


def grid(shown):
    return [[cell.text(deep=False) for cell in row.iter()] for row in shown.css("tr")]


def test_a_table_shows_its_cells_as_text_and_its_heaviest_words():
    rows = table({f"{MARKUP}:text": [MARKUP, None], "x:real": [0.5, 2]}, np.array([[1, 3], [2, 0]]))
    assert grid(shown := page(rows)) == [
        ["Row No.", MARKUP, "x", "Heaviest words"],
        ["1", MARKUP, "0.5000", "w1 3 · w0 1"],
        ["2", "?", "2", "w0 2"],
    ]
    assert not shown.css("b")


def test_the_size_is_bounded_and_what_is_left_out_is_counted():
    wide = table({f"{'n' * 900}{n}:text": ["word " * 2000] * 50 for n in range(70)})
    assert "40 more rows and 50 more columns" in page(wide).text()
    assert len(value_html(wide)) < 60_000
    many = Collection(tuple(map(str, range(3000))), (table({"x:real": [1]}),) * 3000)
    assert len(page(many).css("table")) == 8
    assert "3,000 items" in page(many).text()


def test_a_wide_table_keeps_its_label_in_view():
    rows = table({**{f"c{n}:real": [n] for n in range(40)}, "y:nominal:label": ["yes"]})
    assert grid(page(rows))[1] == ["1", *map(str, range(19)), "yes"]


@pytest.mark.parametrize(
    ("value", "rows"),
    [
        (Documents.of([strings(["a <i>"])], [Field("text")], 1), [["1", "1", "a <i>"]]),
        (Weights(pd.Index(["a", "b"]), np.array([1.0, 2])), [["1", "b", "2"], ["2", "a", "1"]]),
        (table({"x:real": []}), []),
        (Collection((), ()), []),
    ],
)
def test_other_values(value, rows):
    assert grid(page(value))[1:] == rows


def test_a_large_confusion_matrix_keeps_the_commonest_classes_and_their_true_recall():
    draw = np.random.default_rng(1)
    names = [f"c{n:02}" for n in range(30)]
    true = [*names, *draw.choice(names[10:], 3000)]
    predicted = [draw.choice(names) if draw.random() < 0.2 else name for name in true]
    rows = table({"y:nominal:label": true, "p:nominal:prediction": predicted})
    head, recall, *counts = grid(page(apply("performance", lab=rows)["per"]))[:22]
    shown = head[2:]
    assert sorted(shown) == names[10:]
    assert recall[2:] == [
        f"{share:.2%}" for share in recall_score(true, predicted, labels=shown, average=None)
    ]
    expected = confusion_matrix(true, predicted, labels=shown).T
    assert [list(map(int, row[2:])) for row in counts] == expected.tolist()


def test_a_chart_is_a_picture_whatever_its_labels_hold():
    rows = table({"x:nominal": [MARKUP, "a\x01b"]})
    chart = apply("chart", {"chart_type": "bar", "x": "x", "heading": MARKUP}, exa=rows)["cha"]
    (picture,) = page(chart).css("img")
    assert MARKUP in picture.attributes["alt"]
    drawing = ElementTree.fromstring(b64decode(picture.attributes["src"].partition(",")[2]))
    assert drawing.tag == f"{SVG}svg"
    assert not list(drawing.iter(f"{SVG}b"))


def test_every_level_of_every_example_is_drawn_with_all_its_boxes_and_wires():
    for process in map(api.load, FOLDER.glob("*.portwire")):
        for level in {ROOT, *process.levels.values()}:
            drawing, graph = (
                ElementTree.fromstring(process_svg(process, level)),
                process.graph_at(level),
            )
            written = " ".join(text.text or "" for text in drawing.iter(f"{SVG}text"))
            assert all(node.name in written for node in graph.nodes)
            assert len(drawing.findall(f"{SVG}path")) == len(graph.wires)
    assert all(
        ElementTree.fromstring(operator_icon(kind)) is not None for kind in catalogue().values()
    )


def test_a_drawing_holds_all_of_a_long_note_as_text():
    process = chain(Process(), ROOT, [("<i>\x02", "retrieve", {})])
    process = process.with_node(replace(process.graph.nodes[0], disabled=True))
    note = Note(f"{MARKUP} " * 30, (-500, 300), (200, 40), colour='"><b>')
    drawing = ElementTree.fromstring(
        process_svg(replace(process, graph=replace(process.graph, notes=(note,))))
    )
    paper, box, *_ = drawing.findall(f"{SVG}g")
    lines = paper.findall(f"{SVG}text")
    assert " ".join(line.text for line in lines) == note.text.strip()
    left, top, _, height = map(float, drawing.get("viewBox").split())
    assert left < -500 and 300 + float(lines[-1].get("y")) < top + height
    assert [text.text for text in box.iter(f"{SVG}text")] == ["<i>\ufffd", "disabled"]
    assert ElementTree.fromstring(process_svg(Process())).tag == f"{SVG}svg"


def test_wrapped_lines_fit_and_lose_nothing():
    draw = random.Random(3)
    for _ in range(200):
        text = "".join(draw.choices("aiWé語  \n", [9, 9, 3, 1, 1, 2, 2, 0.2], k=draw.randrange(90)))
        lines = wrapped(text, 13, width := draw.randrange(20, 200))
        assert all(text_width(line, 13) <= width + 1e-6 for line in lines)
        assert "".join("".join(lines).split()) == "".join(text.split())

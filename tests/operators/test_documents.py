"""Read Documents and Create Table."""

import io
import zipfile

import docx
import pandas as pd
import pytest
from making import apply, cells, chain

from portwire import api
from portwire.engine.check import check
from portwire.engine.context import RunContext
from portwire.ports.errors import PortwireError
from portwire.process.model import ROOT, Process


def pdf(*pages):
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    with PdfPages(stream := io.BytesIO()) as document:
        for text in pages:
            (figure := Figure()).text(0.1, 0.5, text)
            document.savefig(figure)
    return stream.getvalue()


def word():
    document = docx.Document()
    document.add_heading("Größe")
    paragraph = document.add_paragraph("One\ttwo ")
    paragraph.paragraph_format.tab_stops.add_tab_stop(100_000)
    paragraph.add_run("bo").bold = True
    paragraph.add_run("ld\nnext")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, "ab", strict=True):
        cell.text = text
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def zipped(name, text):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr(name, text)
    return stream.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(files, **parameters):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(data)
        context = RunContext()
        found = apply("read_documents", {"folder": str(tmp_path), **parameters}, context)["out"]
        return found, " ".join(problem.message for problem in context.warnings)

    return read


@pytest.mark.parametrize(
    ("name", "make", "expected"),
    [
        ("a.txt", lambda: "\ufeffcafé\r\nau lait".encode(), "café\nau lait"),
        ("a.TXT", lambda: "naïve 日本".encode("utf-16"), "naïve 日本"),
        ("a.txt", lambda: b"", None),
        ("20417", lambda: b"a <b>post</b>", "a <b>post</b>"),
        (
            "a.html",
            lambda: (
                b"<title>T</title><style>p{}</style><script>x()</script><!-- no -->"
                b"<p>Fish &amp;\n <b>ch</b>ips<br>two<table><tr><td>a<td>b</table>"
            ),
            "T\nFish & chips\ntwo\na\nb",
        ),
        ("a.htm", lambda: '<meta charset="koi8-r"><p>Да'.encode("koi8-r"), "Да"),
        ("a.pdf", lambda: pdf("First page", "Second page"), "First page\nSecond page"),
        ("a.docx", word, "Größe\nOne\ttwo bold\nnext\na\nb"),
    ],
)
def test_each_kind_gives_its_text(read, name, make, expected):
    found, warnings = read({name: make()})
    assert list(found.schema.names) == ["file", "text"]
    assert cells(found, "text") == [expected] and not warnings


def test_the_sub_folder_is_the_label(read):
    names = ["ham/2024/a.txt", "loose.txt", "spam/a.txt", ".git/x.txt", "ham/~$a.docx", "b.png"]
    found, warnings = read({name: name.encode() for name in names})
    assert cells(found, "file") == cells(found, "text") == names[:3]
    assert cells(found, "label") == ["ham", None, "spam"]
    assert [column.role for column in found.schema.columns] == ["id", "regular", "label"]
    assert "'b.png'" in warnings


def test_a_pattern_and_an_encoding(read):
    files = {"a.LOG": "Да".encode("cp1251"), "b.txt": b"b"}
    found, warnings = read(files, file_pattern="*.log", encoding="Windows-1251")
    assert cells(found, "text") == ["Да"] and not warnings
    with pytest.raises(PortwireError, match="not an encoding"):
        read({}, encoding="nonsense")


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("a.pdf", lambda: pdf("Text")[:300], "damaged"),
        ("a.pdf", lambda: b"<html>Not found</html>", "damaged"),
        ("a.pdf", lambda: pdf(""), "scan"),
        ("a.docx", lambda: word()[:300], "damaged"),
        ("a.docx", lambda: zipped("other.xml", "<a/>"), "damaged"),
        ("a.docx", lambda: zipped("word/document.xml", "<a><b>"), "XML"),
        ("a.doc", lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "Save it as .docx"),
        ("a.doc", lambda: rb"{\rtf1\ansi Hello}", "Save it as .docx"),
        ("a.txt", lambda: bytes(range(256)) * 9, "not hold text"),
    ],
)
def test_a_broken_file_keeps_its_row_and_is_named(read, name, make, message):
    found, warnings = read({name: make(), "b.txt": b"fine"})
    assert cells(found, "text") == [None, "fine"]
    assert f"'{name}'" in warnings and message in warnings


def test_a_missing_or_empty_folder(tmp_path):
    for folder, message in [("", "No folder"), (tmp_path / "x", "not found"), (tmp_path, "No doc")]:
        with pytest.raises(PortwireError, match=message):
            apply("read_documents", {"folder": str(folder)})


def test_a_new_file_is_seen_by_the_next_run(tmp_path):
    process = chain(Process(), ROOT, [("Read", "read_documents", {"folder": str(tmp_path)})])
    for count in (1, 2):
        (tmp_path / f"{count}.txt").write_text("text")
        assert len(api.run(process).results["res 1"]) == count


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("word,score\ngood,1\nbad,-1", {"word": ["good", "bad"], "score": [1, -1]}),
        ("word, score\ngood, 1\n\n", {"word": ["good"], "score": [1]}),
        ("a b\tc\r\nx, y\t1.5\r\nz\t\r\n", {"a b": ["x, y", "z"], "c": [1.5, None]}),
        ('a\tb\n"two\nlines"\t007\n', {"a": ["two\nlines"], "b": ["007"]}),
        ("a;b\n1,5;2024-01-31", {"a": [1.5], "b": [pd.Timestamp("2024-01-31")]}),
        ("city\nNew York\nSão Paulo", {"city": ["New York", "São Paulo"]}),
        ("a,b\n1,2\n3,4", {"a": [1, 3], "b": [2, 4]}),
        ("a,b", {"a": [], "b": []}),
    ],
)
def test_a_typed_or_pasted_table(text, expected):
    made = apply("create_table", {"text": text})["out"]
    assert {name: cells(made, name) for name in made.schema.names} == expected


def test_an_ambiguous_date_is_left_to_the_date_format():
    context, text = RunContext(), "d,n\n03/04/2020,1"
    assert cells(apply("create_table", {"text": text}, context)["out"], "d") == ["03/04/2020"]
    assert context.warnings[0].parameter == "date_format"
    made = apply("create_table", {"text": text, "date_format": "%d/%m/%Y"})["out"]
    assert cells(made, "d") == [pd.Timestamp("2020-04-03")]


def test_types_and_roles_of_a_typed_table():
    columns = [{"column": "value", "type": "nominal", "role": "label"}]
    made = apply("create_table", {"columns": columns})["out"]
    assert cells(made, "value") == ["1", "2"] and made.schema.find("value").role == "label"


@pytest.mark.parametrize(
    ("text", "message"),
    [(" \n", "empty"), ("a,b\n1,2\n3,4\n5,6,7\n8,9", "Line 4"), ("a,b", "No rows")],
)
def test_faults_of_a_typed_table_point_at_its_own_parameters(text, message):
    (problem,) = check(chain(Process(), ROOT, [("Make", "create_table", {"text": text})])).problems
    assert message in problem.message and problem.parameter == "text"
    assert not problem.fixes

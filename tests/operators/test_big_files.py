"""A file that is read in tiny batches must give what a whole read gives."""

import csv
import gzip
import io
import json
import os
import pickle
import random
import re
import threading
import zipfile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from command import portwire
from making import apply, built, cells, chain, result

from portwire.engine.arranging import arranged
from portwire.engine.context import RunContext
from portwire.engine.parcels import packed, unpacked
from portwire.engine.preparing import prepare
from portwire.operators.access import (
    csv_writing,
    cutting,
    delimited,
    large_file,
    quoting,
    streaming,
)
from portwire.ports.errors import PortwireError
from portwire.ports.on_demand import itself
from portwire.ports.stacking import stacked
from portwire.process import edits, file_format
from portwire.process.model import ROOT, End, Process

WORDS = [
    "tea",
    "milk",
    "zoë",
    "naïve",
    "a,b",
    'say "hi"',
    "x\ny",
    "p\r\nq",
    "semi;colon",
    "#no",
    "\ufeffz",
]
IS_THIRD = "eval(%{row}) == 3"
TO_ZERO = {"add_default_mapping": True, "default_value": "0"}


def in_pieces(patch, piece_bytes):
    patch.setattr(large_file, "MAPPED_BYTES", 1)
    patch.setattr(streaming, "STREAMED_BYTES", 1)
    patch.setattr(streaming, "PIECE_BYTES", piece_bytes)
    patch.setattr(streaming, "SAMPLE_ROWS", 20)
    patch.setattr(cutting, "FIRST_PIECE_BYTES", piece_bytes // 4)


@pytest.fixture
def read(monkeypatch):
    """Gives a file's table on demand, in pieces of so many bytes; without a size, whole."""

    def retrieve(path, piece_bytes=None, context=None, **parameters):
        with monkeypatch.context() as patch:
            if piece_bytes:
                in_pieces(patch, piece_bytes)
            table = apply("retrieve", {"file": str(path), **parameters}, context)["out"]
        assert table.is_from_file == bool(piece_bytes)
        return table

    return retrieve


def assert_identical(result, expected):
    """Also in the order of the nominal dictionaries."""
    assert result.schema == expected.schema
    pd.testing.assert_frame_equal(result.frame, expected.frame, check_exact=True)
    for own, other in zip(result.blocks, expected.blocks, strict=True):
        assert own.columns.equals(other.columns) and (own.matrix != other.matrix).nnz == 0


def batchwise(table):
    """Unlike `whole`, it cannot fall back on a whole read."""
    return stacked(list(table.map_batches(itself, None, RunContext())))


def questions(seed=0, count=120, words=WORDS):
    draw = random.Random(seed)

    def maybe(value):
        return "" if draw.random() < 0.1 else value

    rows = [["Id", "Score", "Day", "Kind", "Body", "Tags"]]
    for row in range(count):
        body = "<p>" + " ".join(draw.choices(words, k=24)) + "</p><code>ls</code>"
        day = f"{draw.randint(13, 28)}/03/2024" if row < 20 else f"{draw.randint(1, 12):02}/04/2024"
        score = 0.25 if row < 20 else draw.choice([1, 2.5, "NA"])
        kind, tags = f"k{draw.randrange(2 + row // 9)}", " ".join(draw.sample("abcde", 2))
        rows.append([row, *map(maybe, (score, day, kind, body, tags))])
    return rows


def saved(path, rows, encoding="utf-8", before="", **dialect):
    text = io.StringIO(newline="")
    csv.writer(text, **dialect).writerows(rows)
    path.write_bytes((before + text.getvalue()).encode(encoding, "replace"))
    return path


@pytest.fixture
def pair(read, tmp_path):
    """The same file, on demand and whole."""
    path = saved(tmp_path / "questions.csv", questions())
    columns = [{"column": "Kind", "role": "label"}]
    return read(path, 12_000, columns=columns), read(path, columns=columns)


@pytest.mark.parametrize("seed", range(6))
def test_dialects_and_encodings(read, tmp_path, seed):
    draw, rows = random.Random(seed), questions(seed, 60)
    encoding = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "utf-32", "shift_jis"][seed % 6]
    for _ in range(3):
        rows.insert(draw.randrange(2, len(rows)), draw.choice([[], [""] * 6]))
    path = saved(
        tmp_path / "a.csv",
        [[*row, ""] if row and seed % 3 == 1 else row for row in rows],
        encoding,
        draw.choice(["", 'A "title\r\n\r\n']),
        delimiter=draw.choice(",;\t|"),
        lineterminator="\r\n" if seed % 2 else draw.choice("\r\n"),
        quoting=csv.QUOTE_ALL if seed % 2 == 0 else csv.QUOTE_MINIMAL,
    )
    named = {"encoding": encoding} if encoding in ("cp1252", "shift_jis") else {}
    whole, table = read(path, **named), read(path, 6000 if seed else 800, **named)
    assert len(whole) == 60
    assert_identical(batchwise(table), whole)
    for name in ("Score", "Body"):
        only = whole.schema.only([name])
        assert_identical(batchwise(table.with_schema(only)), whole.with_schema(only))


@pytest.mark.parametrize(
    "parameters",
    [
        {"comment_characters": "#"},
        {"use_quotes": False},
        {"first_row_as_names": False, "starting_row": 3},
        {"separator_pattern": ", *"},
        {"format": "lines"},
        {"guess_types": False},
        {"columns_by_place": [{"place": 2, "name": "a"}, {"place": 1, "name": "b"}]},
        {"columns": [{"column": "n", "type": "real"}, {"column": "w", "type": "label_set"}]},
    ],
)
def test_settings(read, tmp_path, parameters):
    lines = ["n,w", *(f'{n},"w{n % 7} é"' for n in range(80))]
    if "comment_characters" in parameters:
        lines[30:30] = ['# an "open quote', '7,"a\n# no comment"'] * 9
    (path := tmp_path / "a.csv").write_text("\n".join(lines) + "\x1a", "utf-8")
    assert_identical(batchwise(read(path, 400, **parameters)), read(path, **parameters))


def test_cuts_among_stray_quotes_are_those_of_a_whole_read():
    """Mending the pieces one by one must give what mending all of them at once gives."""
    draw, layout = random.Random(0), delimited.find_layout("a,b\n", ",", ".csv", 0, True)
    for _ in range(300):
        text = "".join(draw.choices(['"', '""', ",", "\n", "\r\n", "a", " ", '\\"'], k=24))
        seen = text[: draw.randrange(len(text))].encode()
        cut = quoting.last_cut(seen, ",", True)
        first, rest, both = (
            quoting.mend_quotes(part, layout, RunContext())
            for part in (text[: cut.end], text[cut.end :], text)
        )
        assert first + rest == both, (text, seen)
        assert not cut.is_sound or first == text[: cut.end]
        parsed = [
            [row for row in csv.reader(io.StringIO(t, newline="")) if row]
            for t in (first, rest, both)
        ]
        assert parsed[0] + parsed[1] == parsed[2], (text, seen)


def test_sound_quotes_are_told_from_stray_ones(monkeypatch):
    monkeypatch.setattr(quoting, "SCANNED_BYTES", 150)
    draw, field = random.Random(0), r'(?:"(?:[^"]|"")*"|[^",\r\n]*)'
    for _ in range(300):
        text = ",".join(draw.choices(['"a""b"', "tea", '"x,\r\ny"', '""', "a\nb"], k=70))
        place = draw.randrange(len(text))
        text = text[:place] + draw.choice(['"', '""', "a"]) + text[place:]
        ends = quoting.record_ends(memoryview(text.encode()), ",", True, RunContext(threads=1))
        assert (ends is not None) == bool(re.fullmatch(rf"{field}(?:[,\r\n]{field})*", text))


def test_a_late_quote_that_stays_open_is_noted_with_its_line(read, tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "n,w\n" + '1,5" disk\n' * 70 + '2,"open\n' + "3,x\n" * 70
    )
    table, whole = read(path, 400), read(path, context=(said := RunContext()))
    assert_identical(batchwise(table), whole)
    assert table.remarks == [said.warnings[0].message] and "Line 72 " in table.remarks[0]


def test_run_out_tells_of_a_late_quote(tmp_path, monkeypatch):
    (path := tmp_path / "a.csv").write_text("n,w\n" + "1,x\n" * 9000 + '2,"open\n3,x\n')
    process = chain(Process(), ROOT, [("Retrieve", "retrieve", {"file": str(path)})])
    file_format.save(process, saved := tmp_path / "a.portwire")
    in_pieces(monkeypatch, 2000)
    printed = portwire("run", saved, "--no-cache", "--json", "--out", tmp_path).stdout
    [problem] = json.loads(printed)["problems"]
    assert problem["operator"] == "Retrieve" and "Line 9,002 opens" in problem["message"]


@pytest.mark.parametrize(
    ("early", "late", "says"),
    [
        ("7", "1.5", "holds '1.5' in 'v', which the first rows showed to be integer"),
        ("7", "007", "Set its type to nominal"),
        ("0.5", "many", "Set its type to nominal"),
        ("2024-01-02", "soon", "showed to be date_time"),
        ("", "12", "Set its type to integer"),
        ("01/02/2024", "25/02/2024", "Set the date format"),
        ("1.234", '"0,5"', "Set the decimal character"),
        ("<a><b>", "plain", "showed to be label_set"),
        ("x", "é", "is not UTF-8 text"),
    ],
)
def test_a_contradiction_names_its_line_and_a_whole_read_widens(
    read, tmp_path, monkeypatch, early, late, says
):
    rows = f'{early},"two\nlines"\n' * 90
    (path := tmp_path / "a.csv").write_text(f"v,w\n{rows}{late},b\n{rows}", "cp1252")
    with monkeypatch.context() as patch:
        patch.setattr(delimited, "LAYOUT_BYTES", 500)
        table = read(path, 1600)
    with pytest.raises(PortwireError, match=r"[Ll]ine 182 ") as caught:
        table.count(RunContext())
    assert says in str(caught.value) and caught.value.table is table
    assert_identical(table.whole(), read(path))
    for fix in caught.value.remedy.fixes[:1]:
        mended = read(path, 1600, **fix.parameters)
        assert_identical(batchwise(mended), read(path, **fix.parameters))


def test_widening_passes_through_steps_and_unread_columns_cannot_contradict(read, tmp_path):
    (path := tmp_path / "a.csv").write_text("v,w,x\n" + "1,a,2\n" * 90 + "1.5,b,none\n")
    results = []
    for table in (read(path, 200), read(path)):
        table = apply("set_role", {"attribute_name": "w"}, exa=table)["exa"]
        table = apply("select_attributes", {"attributes": ["v"]}, exa=table)["exa"]
        table = apply(
            "filter_examples",
            {"filters_list": [{"column": "v", "comparator": "gt", "value": "0"}]},
            exa=table,
        )["exa"]
        results.append(table.whole())
    assert_identical(*results)
    assert (
        apply("select_attributes", {"attributes": ["w"]}, exa=read(path, 200))["exa"].count() == 91
    )


def test_faults_have_the_numbers_of_a_whole_read(read, tmp_path):
    rows = questions()
    rows[100][3] = "many"
    for row in rows[1:100] + rows[101:]:
        row[3] = "007"
    path, messages = saved(tmp_path / "a.csv", rows), []
    for table in (read(path, 6000), read(path)):
        with pytest.raises(PortwireError, match="row 91 holds 'many'") as caught:
            table = apply(
                "filter_examples",
                {"filters_list": [{"column": "Id", "comparator": "ge", "value": "9"}]},
                exa=table,
            )["exa"]
            apply("change_type", {"attributes": ["Kind"], "target_type": "integer"}, exa=table)[
                "exa"
            ].count()
    saved(path, [*rows, ["short", "row"]])
    for size in (9000, None):
        with pytest.raises(PortwireError, match="has 2 fields") as caught:
            read(path, size).count()
        messages.append(str(caught.value))
    assert messages[0] == f"In 'a.csv': {messages[1]}"


def test_a_changed_file_is_an_error(read, tmp_path):
    table = read(path := saved(tmp_path / "a.csv", questions()), 3000)
    assert len(table.page(0, 3)) == 3 and table.known_rows is None
    saved(path, questions(1))
    with pytest.raises(PortwireError, match=r"'a.csv' has changed"):
        table.whole()


def test_a_table_too_large_for_memory_is_refused_unread(pair, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 9000}))
    with pytest.raises(PortwireError, match=r"needs its roughly .* GB.* a Sample"):
        pair[0].whole()


@pytest.mark.parametrize("name", ["a.csv.gz", "a.zip", "a.jsonl", "groups.parquet", "one.parquet"])
def test_other_formats(read, tmp_path, name):
    plain, path = saved(tmp_path / "a.csv", questions()), tmp_path / name
    frame = read(plain).frame
    if name.endswith("gz"):
        path.write_bytes(gzip.compress(plain.read_bytes()))
    elif name.endswith("zip"):
        with zipfile.ZipFile(path, "w") as archive:
            archive.write(plain, "a.csv")
    elif name.endswith("jsonl"):
        rows = json.loads(frame.to_json(orient="records", date_format="iso"))
        path.write_text(
            "\n".join(
                json.dumps({k: v for k, v in row.items() if v or not row["Id"]}) for row in rows
            )
        )
    else:
        pq.write_table(pa.table(frame), path, row_group_size=9 if name[0] == "g" else None)
    table, whole = read(path, 3000), read(path)
    assert len(table.sizes) > 2
    assert_identical(batchwise(table), whole)
    only = whole.schema.only(["Kind"])
    assert_identical(batchwise(table.with_schema(only)), whole.with_schema(only))
    assert table.page(70, 72).frame["Id"].tolist() == [70, 71]


def formulas(*expressions):
    return {
        "function_descriptions": [
            {"name": f"n{i}", "expression": e} for i, e in enumerate(expressions)
        ]
    }


def figures(*pairs):
    return [{"column": column, "function": function} for column, function in pairs]


STEPS = [
    ("filter_examples", {"filters_list": [{"column": "Score", "comparator": "gt", "value": "1"}]}),
    ("filter_examples", {"condition_class": "expression", "parameter_expression": "Id % 3 > 0"}),
    (
        "filter_examples",
        {"condition_class": "expression", "parameter_expression": "row_number() > 9"},
    ),
    ("generate_attributes", formulas("Id * 2", 'concat(Kind, "x")', "upper(Body)")),
    ("generate_attributes", formulas("row_number()")),
    ("extract_html", {"attribute": "Body"}),
    ("set_role", {"attribute_name": "Id", "target_role": "id"}),
    ("select_attributes", {"attributes": ["Day"], "invert_selection": True}),
    ("change_type", {"attributes": ["Tags"], "target_type": "label_set"}),
    ("change_type", {"attributes": ["Tags"], "target_type": "text"}),
    ("filter_range", {"first_example": 5, "last_example": 70}),
    ("filter_range", {"first_example": 5, "last_example": 30, "invert_filter": True}),
    *(
        ("sample", {"sampling": kind, "sample": "relative", "sample_ratio": 0.7})
        for kind in ("simple", "stratified", "per class", "bootstrap")
    ),
]
AGGREGATE = {
    "group_by_attributes": ["Kind"],
    "aggregation_attributes": figures(("Score", "average"), ("Body", "count"), ("Body", "last")),
}


@pytest.mark.parametrize("seed", range(len(STEPS)))
def test_steps_give_what_they_give_in_memory(pair, monkeypatch, seed):
    monkeypatch.setattr("portwire.operators.rows.sample.HELD_BYTES", seed % 2 * 10**9)
    table, whole = pair
    for key, parameters in [STEPS[seed], *random.Random(seed).sample(STEPS, 1)]:
        table, whole = (apply(key, parameters, exa=own)["exa"] for own in (table, whole))
    assert table.page(2, 9).frame.astype(str).equals(whole.page(2, 9).frame.astype(str))
    assert_identical(*(apply("aggregate", AGGREGATE, exa=own)["exa"] for own in (table, whole)))
    assert table.count() == len(whole)
    assert_identical(batchwise(table), whole)


def test_later_batches_keep_the_date_format_of_the_first(read, tmp_path):
    path, columns = saved(tmp_path / "a.csv", questions()), [{"column": "Day", "type": "text"}]
    dates = {"attributes": ["Day"], "target_type": "date_time"}
    table, whole = (
        apply("change_type", dates, exa=read(path, n, columns=columns))["exa"] for n in (8000, None)
    )
    assert_identical(batchwise(table), whole)


@pytest.mark.parametrize(
    "suffix", ["csv", "parquet", "jsonl", "xml", "arff", "xlsx", "svm", "pwdata"]
)
def test_writers(pair, read, tmp_path, monkeypatch, suffix):
    for name, table in zip("ab", pair, strict=True):
        monkeypatch.setattr(csv_writing, "MUCH_TEXT", 0 if name == "a" else 10**9)
        if suffix == "svm":
            table = apply("select_attributes", {"attributes": ["Id"]}, exa=table)["exa"]
            table = apply("filter_examples", {"condition_class": "no_missing_labels"}, exa=table)[
                "exa"
            ]
        key = "store" if suffix == "pwdata" else "write_table"
        apply(key, {"file": str(tmp_path / f"{name}.{suffix}")}, inp=table)
    assert_identical(read(tmp_path / f"a.{suffix}"), read(tmp_path / f"b.{suffix}"))
    if suffix in ("csv", "jsonl", "xml", "arff", "svm"):
        assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()
    assert pair[0].nbytes < pair[1].nbytes


@pytest.mark.parametrize("suffix", ["csv", "txt"])
@pytest.mark.parametrize("last", ["", " 10:30:00", " 10:30:00.250", " 10:30:00.000001"])
def test_a_file_spells_all_dates_of_a_column_alike(read, tmp_path, suffix, last):
    days = ["1969-03-01"] * 300 + [f"2024-03-01{last}"]
    path = saved(tmp_path / "days.csv", [["Day"], *([day] for day in days)])
    expected = pd.to_datetime(pd.Series(days), format="ISO8601").astype(str).tolist()
    for piece_bytes in (1000, None):
        rows = read(path, piece_bytes, columns=[{"column": "Day", "type": "date_time"}])
        apply("write_table", {"file": str(out := tmp_path / f"out.{suffix}")}, inp=rows)
        assert out.read_text().splitlines()[-len(days) :] == expected


@pytest.mark.parametrize(
    ("key", "parameters", "kept"),
    [
        (
            "generate_attributes",
            {"function_descriptions": [{"name": "Id", "expression": IS_THIRD}]},
            "true",
        ),
        ("map", {"attributes": ["Id"], "condition": IS_THIRD, **TO_ZERO}, 0),
        ("filter_examples", {"condition_class": "expression", "parameter_expression": IS_THIRD}, 3),
    ],
)
def test_what_a_macro_holds_counts_as_written(read, tmp_path, key, parameters, kept):
    def operator(text):
        return prepare(edits.new_node(key, key, parameters), {"row": text}, tmp_path)

    rows = read(saved(tmp_path / "ids.csv", [["Id"], *([n] for n in range(1, 900))]), 1000)
    found = cells(operator("row_number()").run({"exa": rows}, RunContext())["exa"], "Id")
    assert found.count(kept) == 1 and (key != "filter_examples" or len(found) == 1)
    assert operator("date_millis(date_now())").is_volatile and not operator("3").is_volatile


class Elsewhere:
    """Works on pickled copies, once the file is gone, as a cluster's worker would."""

    def __init__(self, path):
        self.path = path

    def map(self, function, chunks, shared):
        sent = packed((function, list(chunks), shared))
        self.path.unlink()
        function, chunks, shared = unpacked(sent, [], threading.Event())
        return (pickle.loads(pickle.dumps(function(chunk, shared))) for chunk in chunks)


def test_batches_travel_with_their_bytes(pair, tmp_path):
    table, whole = pair
    for key, parameters in (STEPS[3], STEPS[5], STEPS[0], STEPS[8]):
        table, whole = (apply(key, parameters, exa=own)["exa"] for own in (table, whole))
    batches = list(table.map_batches(itself, None, Elsewhere(tmp_path / "questions.csv")))
    assert_identical(stacked(batches), whole)
    assert (table.known_rows, pair[0].known_rows) == (len(whole), 120)


def test_the_viewer_sorts_and_searches_all_rows(pair, monkeypatch):
    monkeypatch.setattr("portwire.engine.arranging.MOST_SORTED_FILE_ROWS", 7)
    for search, sort in (("", ("Score", True)), ("k1", ("Body", False)), ("k1", None)):
        own, other = (arranged(table, search, sort, RunContext()) for table in pair)
        assert own.rows == (7 if sort else other.rows)
        tiles = [sheet.tile(range(7), range(6)) for sheet in (own, other)]
        assert tiles[0].columns == tiles[1].columns
        assert search or tiles[0].labels == tiles[1].labels


def with_words(process):
    return chain(process, "Words", [("Tokenize", "tokenize", {})], End("", "doc"))


def test_process_documents_with_its_batches_on_disk(tmp_path, monkeypatch):
    path = saved(tmp_path / "a.csv", questions(words=[a + b for a in "xyzé" for b in "abcdefgh"]))
    retrieve = {"file": str(path), "columns": [{"column": "Kind", "role": "label"}]}
    words = {"prune_method": "absolute", "prune_below_absolute": 55, "keep_text": True}
    steps = [("Read", "retrieve", retrieve), ("Words", "process_documents", words)]
    process = with_words(chain(Process(), ROOT, steps))
    table, listed = (result(process, f"Words:{port}") for port in ("exa", "wor"))
    in_pieces(monkeypatch, 4000)
    monkeypatch.setattr("portwire.operators.text.shelf.HELD_BYTES", 3000)
    assert 5 < len(listed.words) < 34
    assert_identical(result(process, "Words:exa"), table)
    assert_identical(result(process, "Words:wor").as_table(), listed.as_table())


@pytest.mark.parametrize(
    ("label", "learner", "performance"),
    [
        ({"column": "Kind"}, "naive_bayes", "performance"),
        ({"column": "Tags", "type": "label_set"}, "linear_tagger", "performance_tags"),
    ],
)
def test_a_text_model_and_its_performance(tmp_path, monkeypatch, label, learner, performance):
    path = saved(tmp_path / "a.csv", questions())
    boxes = [
        ("Read", "retrieve", {"file": str(path), "columns": [label | {"role": "label"}]}),
        ("Select", "select_attributes", {"attributes": ["Body"]}),
        ("Words", "process_documents", {}),
        ("Learn", learner, {}),
        ("Both", "group_models", {}),
    ]
    wires = ["Read:out > Select:exa", "Select:exa > Words:exa", "Words:exa > Learn:tra"]
    wires += ["Words:mod > Both:mod 1", "Learn:mod > Both:mod 2"]
    process = with_words(built(Process(), ROOT, boxes, *wires))
    model, whole = result(process, "Both:mod"), result(process, "Read:out")
    in_pieces(monkeypatch, 12_000)
    table, whole = (
        apply("apply_model", unl=own, mod=model)["lab"]
        for own in (result(process, "Read:out"), whole)
    )
    own, other = (apply(performance, lab=rows)["per"] for rows in (table, whole))
    assert own.criteria == pytest.approx(other.criteria, rel=1e-12, nan_ok=True)
    table, whole = (apply(STEPS[7][0], STEPS[7][1], exa=rows)["exa"] for rows in (table, whole))
    assert table.is_from_file
    assert_identical(batchwise(table), whole)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_lines_of_objects_are_streamed_under_the_name_json_too(read, tmp_path, end):
    lines = (json.dumps({"n": row, "w": f"w{row % 7}"}) + end for row in range(200))
    (path := tmp_path / "a.json").write_text("".join(lines), newline="")
    assert_identical(batchwise(read(path, 2000)), read(path))


def test_a_scan_that_finds_other_rows_than_the_last_is_refused(read, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(b"n,w\n" + b"1,x\n" * 300)
    table, stamp = read(path, 400), path.stat()
    assert table.count() == 300
    path.write_bytes(b"n,w\n" + b"1,x\n" * 150 + b"12345,x\n" + b"1,x\n" * 148)
    os.utime(path, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    with pytest.raises(PortwireError, match="other rows now"):
        batchwise(table)

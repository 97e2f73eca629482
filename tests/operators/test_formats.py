"""Each format, written by Write Table or by another library, and read by Retrieve."""

import datetime as dt
import json
import random
import xml.etree.ElementTree as ET

import numpy as np
import openpyxl
import pandas as pd
import pytest
from making import apply, cells, table

from portwire.engine.context import RunContext
from portwire.ports.errors import PortwireError

PIECES = [*"aé語😀\"',;\t\n #%\\1=<&{}?@", "\r\n", "  ", "_x0041_"]
TABLE_FILES = ["csv", "tsv", "xlsx", "ods", "parquet", "json", "jsonl", "xml", "arff"]


def columns_of(found):
    return {name: cells(found, name) for name in found.schema.names}


def retrieve(path, **parameters):
    context = RunContext()
    found = apply("retrieve", {"file": str(path), **parameters}, context)["out"]
    retrieve.warnings = " ".join(problem.message for problem in context.warnings)
    return found


def write(path, written, **parameters):
    apply("write_table", {"file": str(path), **parameters}, inp=written)
    return path


@pytest.fixture
def read(tmp_path):
    def read(name, content, **parameters):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return columns_of(retrieve(tmp_path / name, **parameters))

    return read


def random_table(seed):
    rng = random.Random(seed)
    rows = rng.randint(1, 25)

    def column(draw):
        return [draw() if not row or rng.random() < 0.8 else None for row in range(rows)]

    def awkward():
        pieces = [*rng.choices(PIECES, k=rng.randint(0, 6)), "x"]
        return "".join(rng.sample(pieces, len(pieces)))

    start = dt.datetime(rng.choice([1850, 1990]), 1, 1)
    return table(
        {
            "row:integer": range(rows),
            "words:text": column(awkward),
            "kind:nominal": column(lambda: rng.choice(["NA", "c#", "=1+1", "?", "a b", "it's"])),
            "zip:nominal": column(lambda: f"0{rng.randint(1000, 9999)}"),
            "long_id:nominal": column(lambda: str(rng.randrange(10**19, 10**20))),
            "whole:integer": column(
                lambda: rng.randint(-1, 1) * rng.randrange(10 ** rng.randint(1, 18))
            ),
            "real:real": column(lambda: rng.gauss(0, 1) * 10.0 ** rng.randint(-9, 9)),
            "time:date_time": column(lambda: start + dt.timedelta(0, rng.randrange(3 * 10**9))),
        }
    )


@pytest.mark.parametrize("suffix", TABLE_FILES)
def test_random_tables_come_back(tmp_path, suffix):
    for seed in range(15):
        expected = columns_of(written := random_table(seed))
        found = columns_of(retrieve(write(tmp_path / f"a.{suffix}", written)))
        if suffix == "xlsx":  # Excel keeps 16 digits
            expected["real"] = [real and float(f"{real:.16g}") for real in expected["real"]]
        assert list(found) == list(expected)
        for name, values in expected.items():
            assert found[name] == values, (seed, name)


@pytest.mark.parametrize("packing", ["gz", "bz2", "xz", "zst", "zip"])
def test_every_format_can_be_packed(tmp_path, packing):
    written = table({"a:integer": [1, 2], "b:nominal": ["é", "007"]})
    for suffix in TABLE_FILES:
        path = write(tmp_path / f"a.{suffix}.{packing}", written)
        assert columns_of(retrieve(path)) == columns_of(written), suffix


@pytest.mark.parametrize("suffix", TABLE_FILES)
def test_words_infinity_and_no_rows_can_be_written(tmp_path, suffix):
    written = table({"a:real": [np.inf, 1.5]}, np.array([[0, 0.5], [0.25, 0]]))
    found = columns_of(retrieve(write(tmp_path / f"a.{suffix}", written)))
    assert found == {"a": [np.inf, 1.5], "w0": [0, 0.25], "w1": [0.5, 0]}
    if suffix != "jsonl":  # which would be an empty file
        assert not len(retrieve(write(tmp_path / f"b.{suffix}", written.page(0, 0))))


@pytest.mark.parametrize("seed", range(5))
def test_random_lines_and_sparse_rows_come_back(tmp_path, seed):
    rng = np.random.default_rng(seed)
    pieces = [piece for piece in PIECES if "\n" not in piece]
    lines = table({"text:text": ["x" + "".join(rng.choice(pieces, 6)) for _ in range(9)]})
    found = retrieve(write(tmp_path / "a.txt", lines), format="lines")
    assert columns_of(found) == columns_of(lines)
    words = rng.random((9, 6)) * (rng.random((9, 6)) < 0.4)
    words[0, -1] = 1
    sparse = table({"label:integer:label": rng.integers(-1, 3, 9)}, words)
    found = retrieve(write(tmp_path / "a.svm", sparse))
    assert columns_of(found) == columns_of(sparse)
    assert np.array_equal(found.blocks[0].matrix.toarray(), words)


@pytest.mark.parametrize("mark", ",;|\t")
def test_a_single_column_is_not_split_on_rereading(tmp_path, mark):
    written = table({"a:text": [f"{letter}{mark}x" for letter in "abc"]})
    assert columns_of(retrieve(write(tmp_path / "a.csv", written))) == columns_of(written)


def test_a_stored_table_comes_back_whole(tmp_path):
    columns = {"n:integer:id": [1, 2], "flag:binominal:label": ["y", "y"], "s:text": ["1", None]}
    stored = table(columns, np.array([[0, 0.5], [2, 0]]))
    apply("store", {"file": str(tmp_path / "a.pwdata")}, inp=stored)
    found = retrieve(tmp_path / "a.pwdata")
    assert found.schema == stored.schema and found.frame.equals(stored.frame)
    assert not (found.blocks[0].matrix != stored.blocks[0].matrix).nnz


def test_a_formula_stays_text_in_a_sheet(tmp_path):
    texts = ["=1+1", "{=A1}", "https://example.org", "+1", "@A1", "<r>a & b</r>"]
    written = table({"=a:text": texts})
    sheet = openpyxl.load_workbook(write(tmp_path / "a.xlsx", written)).active
    found = [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"]]
    assert found == [(text, "s", None) for text in ["=a", *texts]]
    found = pd.read_excel(write(tmp_path / "a.ods", written), engine="odf")
    assert found.to_dict("list") == {"=a": texts}


@pytest.mark.parametrize(
    ("name", "columns", "parameters", "message"),
    [
        ("a.csv", {"a:text": ["語"]}, {"encoding": "cp1252"}, "has no '語'"),
        ("a.csv.gz", {"a:text": ["x"]}, {"encoding": "klingon"}, "not an encoding"),
        ("a.xml", {"a:text": ["\x01"]}, {}, "control character"),
        ("a.ods", {"a:text": ["\x01"]}, {}, "control character"),
        ("a.xlsx", {"a:text": ["x" * 40_000]}, {}, "over Excel's"),
        ("a.txt", {"a:text": ["x\ny"]}, {}, "line break"),
        ("a.txt", {"a:text": ["x"], "b:text": ["y"]}, {}, "one column"),
        ("a.svm", {"a:real": [None]}, {}, "only numbers"),
        ("a.doc", {"a:real": [1]}, {}, "Unknown format"),
    ],
)
def test_a_failed_write_leaves_the_old_file(tmp_path, name, columns, parameters, message):
    (path := tmp_path / name).write_text("old")
    with pytest.raises(PortwireError, match=message):
        write(path, table(columns), **parameters)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_xml_names_are_made_valid_and_stay_apart(tmp_path):
    names = ["a b", "a_b", "a?b", "1st", "xmlns", "größe", "τιμή"]
    path = write(tmp_path / "a.xml", table({f"{name}:integer": [1] for name in names}))
    expected = ["a_b", "a_b_2", "a_b_3", "_1st", "_xmlns", "größe", "τιμή"]
    assert list(ET.parse(path).getroot()[0].attrib) == expected


@pytest.mark.parametrize(("suffix", "engine"), [("xlsx", "openpyxl"), ("ods", "odf")])
def test_sheets_and_ranges(tmp_path, suffix, engine):
    prices = {"code": ["007", "12"], "price": [1.5, 2], "day": [dt.datetime(2024, 3, 4), None]}
    with pd.ExcelWriter(path := tmp_path / f"a.{suffix}", engine=engine) as book:
        pd.DataFrame().to_excel(book, sheet_name="Blank")
        pd.DataFrame(prices).to_excel(
            book, sheet_name="Prices", index=False, startrow=2, startcol=1
        )
        pd.DataFrame({"n": [1, 2, 3]}).to_excel(book, sheet_name="Other", index=False)
    assert columns_of(retrieve(path)) == prices and "not 'Other'" in retrieve.warnings
    for sheet in ("Other", "3"):
        assert columns_of(retrieve(path, sheet_name=sheet)) == {"n": [1, 2, 3]}
    part = retrieve(path, sheet_name="Prices", imported_cell_range="$c$3:D4")
    assert columns_of(part) == {"price": [1.5], "day": prices["day"][:1]}
    for parameters, message in [
        ({"sheet_name": "Price"}, "Did you mean 'Prices'"),
        ({"imported_cell_range": "3-4"}, "no range"),
        ({"imported_cell_range": "X1:Z9"}, "is empty"),
    ]:
        with pytest.raises(PortwireError, match=message):
            retrieve(path, **parameters)


def test_a_sheet_with_a_title_and_mixed_cells(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Report"], [], ["a", 2024, "a"], [1, True, "#DIV/0!"], [], ["x", False, 2]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    expected = {"a": ["1", "x"], "2024": ["true", "false"], "a (2)": ["#DIV/0!", "2"]}
    assert columns_of(retrieve(tmp_path / "a.xlsx")) == expected
    assert "below 'Report'" in retrieve.warnings


def test_a_header_of_numbers_and_bare_formulas_are_named(tmp_path):
    book = openpyxl.Workbook()
    for row in [[1, 2], [3, "=1+1"]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert columns_of(retrieve(tmp_path / "a.xlsx")) == {"1": [3], "2": [None]}
    assert "only numbers" in retrieve.warnings and "never calculated" in retrieve.warnings


@pytest.mark.filterwarnings("ignore:Workbook contains no default style")
def test_a_real_workbook(shared):
    path = shared / "data" / "review_vectors" / "DatosModelo007.xlsx"
    found, expected = retrieve(path).frame[:5], pd.read_excel(path, engine="openpyxl", nrows=5)
    assert found.shape == expected.shape
    numbers = expected.select_dtypes("number")
    assert np.allclose(found[numbers.columns].to_numpy(float), numbers, equal_nan=True)


@pytest.mark.parametrize(
    ("content", "parameters"),
    [
        ('[{"a": 1, "b": "01"}, {"a": 2}]', {}),
        ('{"a": 1, "b": "01"}\r\n\r\n{"b": null, "a": 2}', {}),
        ('{"count": 2, "data": {"items": [{"a": 1, "b": "01"}, {"a": 2}]}}', {}),
        ('{"x": [{}, {}, {}], "y": {"z": [{"a": 1, "b": "01"}, {"a": 2}]}}', {"row_path": "y.z"}),
        ('{"y": [{"a": 1, "b": "01"}]}\n{"y": [{"a": 2}]}', {"row_path": "y"}),
        ('{"a": [1, 2], "b": ["01", null]}', {}),
        ('{"a": {"0": 1, "1": 2}, "b": {"0": "01", "1": null}}', {}),
        ('[{"a": "1", "b": "01"}, {"a": 2}]', {}),
        ('{"columns": ["a", "b"], "index": [0, 1], "data": [[1, "01"], [2, null]]}', {}),
    ],
)
def test_shapes_of_json(read, content, parameters):
    assert read("a.json", content, **parameters) == {"a": [1, 2], "b": ["01", None]}


def test_json_rows_under_their_keys(read):
    assert read("a.json", '{"x": {"a": 1}, "y": {"a": 2}}') == {"key": ["x", "y"], "a": [1, 2]}
    assert read("a.jsonl", '{"a": 1, "b": [{"c": 2}]}') == {"a": [1], "b": ['[{"c": 2}]']}


def test_a_marker_among_true_numbers_leaves_their_decimals_alone(read):
    found = read("a.json", '[{"a": 1.234, "b": "1,5"}, {"a": "n/a", "b": "2,25"}]')
    assert found == {"a": [1.234, None], "b": [1.5, 2.25]}


def test_a_true_number_is_not_reread_with_a_decimal_comma(read):
    found = read("a.json", '[{"a": 1.234}, {"a": "2,5"}, {"a": "3,5"}]')
    assert found == {"a": ["1.2340", "2,5", "3,5"]} and "left as written" in retrieve.warnings


def test_json_loses_nothing(read):
    rows = [
        {"in": {"x": 1}, "list": [1, "é"], "id": 10**20, "mixed": 1, "near": 2**53 + 1, "in.x": 5},
        {"in": {"x": 2}, "list": [], "id": 1, "mixed": "a\ud83d", "near": 0.5, "in.x": 6},
    ]
    assert read("a.json", json.dumps(rows)) == {
        "in.x": [1, 2],
        "list": ['[1, "é"]', "[]"],
        "id": [str(10**20), "1"],
        "mixed": ["1", "a\\ud83d"],
        "near": [str(2**53 + 1), "0.5"],
        "in.x (2)": [5, 6],
    }


def test_xml_rows_and_column_paths(read):
    content = """<shop xmlns="urn:x"><about><name>n</name></about><items>
      <item id="01"><by><name>Ann &amp; Bo</name></by><tag>a</tag><tag>b</tag>
      <n unit="kg">2</n></item>
      <item id="02"><by><name><![CDATA[<Cy>]]></name></by></item></items></shop>"""
    assert read("a.xml", content) == {
        "id": ["01", "02"],
        "by.name": ["Ann & Bo", "<Cy>"],
        "tag": ["a|b", None],
        "n.unit": ["kg", None],
        "n": [2, None],
    }
    paths = [{"name": "who", "path": "by/name"}, {"name": "unit", "path": "n/@unit"}]
    found = read("a.xml", content, row_path="items/item", column_paths=paths)
    assert found == {"who": ["Ann & Bo", "<Cy>"], "unit": ["kg", None]}


def test_xml_rows_are_the_repeated_elements_that_hold_the_most(read):
    rows = '<r id="1"><id>7</id></r><r id="2"><id>8</id></r>'
    found = read("a.xml", f"<t><m>a</m><m>b</m><m>c</m><rows>{rows}</rows></t>")
    assert found == {"@id": [1, 2], "id": [7, 8]} and "from '/t/rows/r'" in retrieve.warnings
    assert read("a.xml", "<r><a>1</a><b><c>2</c></b></r>") == {"a": [1], "b.c": [2]}


def test_a_stack_exchange_dump(shared):
    path = shared / "data" / "stackexchange_dump" / "Posts.xml"
    found, rows = retrieve(path), ET.parse(path).getroot()
    assert cells(found, "Id") == [int(row.get("Id")) for row in rows]
    assert cells(found, "Body") == [row.get("Body") or None for row in rows]
    assert found.schema.find("CreationDate").type == "date_time"
    assert found.schema.find("Body").type == "text"


def test_arff_as_weka_writes_it(read):
    content = """% A comment
        @RELATION 'the weather'
        @ATTRIBUTE 'out look' {sunny, 'light rain'}
        @attribute heat\tREAL % in degrees
        @attribute note string
        @attribute day date "dd/MM/yyyy HH:mm"
        @DATA
        'light rain', 1.5, 'it\\'s, so', "03/04/2020 10:30"
        ?,?,'?',? % nothing is known
        sunny 2 'x' ?,{5}
        {1 3, 2 'a b', 3 ?}"""
    assert read("a.arff", content) == {
        "out look": ["light rain", None, "sunny", "sunny"],
        "heat": [1.5, None, 2, 3],
        "note": ["it's, so", "?", "x", "a b"],
        "day": [pd.Timestamp(2020, 4, 3, 10, 30), None, None, None],
        "weight": [1, 1, 5, 1],
    }


def test_svmlight_stays_sparse(tmp_path):
    (path := tmp_path / "a.svm").write_text("# note\n+1 1:0.5 90000:2 # why\r\n-1 qid:3 2:1\n")
    found = retrieve(path)
    assert cells(found, "label") == [1, -1] and found.schema.with_role("label")
    assert found.blocks[0].matrix.shape == (2, 90_000) and found.blocks[0].matrix.nnz == 3


@pytest.mark.parametrize(
    ("name", "content", "parameters", "message"),
    [
        ("a.jsonl", '{"a": 1}\n{"a": }', {}, "Line 2 is not valid JSON"),
        ("a.json", '{"items": []}', {"row_path": "item"}, "Did you mean 'items'"),
        ("a.xml", "<a>\n<b></a>", {}, "line 2"),
        ("a.xml", "<a><row/></a>", {"row_path": "rows"}, "Did you mean 'row'"),
        ("a.xml", "<a><row/></a>", {"row_path": "row["}, "no path"),
        ("a.arff", "@attribute a real\n@data\n1\n1,2", {}, "Line 4 does not fit"),
        ("a.arff", "@attribute a real\n@data\nx", {}, "holds 'x'"),
        ("a.arff", "a,b\n1,2", {}, "Line 1 is no ARFF"),
        ("a.svm", "1 1:2\n1 1:2\n1 x\n1 1:2", {}, "Line 3 is not SVMlight"),
        ("a.xlsx", "PK\x03\x04 and no more", {}, "damaged"),
        ("a.csv.gz", b"\x1f\x8b\x08 and no more", {}, "damaged"),
        ("a.pwdata", "nothing", {}, "Store"),
    ],
)
def test_a_broken_file_names_its_cause(read, name, content, parameters, message):
    with pytest.raises(PortwireError, match=message):
        read(name, content, **parameters)


def test_a_repeated_json_key_keeps_both_values(tmp_path):
    (tmp_path / "a.json").write_text('[{"a": 1, "a": 2}]')
    table = apply("retrieve", {"file": str(tmp_path / "a.json")})["out"]
    assert table.frame.to_numpy().tolist() == [[1, 2]]


def test_one_list_under_the_name_of_json_lines_gives_its_entries(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('[\n {"n": 1},\n {"n": 2}\n]')
    assert cells(apply("retrieve", {"file": str(path)})["out"], "n") == [1, 2]


def test_an_unnamed_index_of_words_is_kept(tmp_path):
    pd.DataFrame({"n": [1, 2]}, index=["x", "y"]).to_parquet(path := tmp_path / "a.parquet")
    assert cells(apply("retrieve", {"file": str(path)})["out"], "__index_level_0__") == ["x", "y"]


@pytest.mark.parametrize("words", [[], [None], ["z", None, "a", "z", "m", "a", None]])
def test_parquet_dictionaries_of_several_groups_become_one(tmp_path, words):
    values = pd.Categorical(words, pd.Index(["a", "unused", "m", "z"], dtype="str"))
    pd.DataFrame({"w": values}).to_parquet(path := tmp_path / "a.parquet", row_group_size=2)
    found = apply("retrieve", {"file": str(path)})["out"]
    assert cells(found, "w") == words
    assert list(found.frame["w"].cat.categories) == list(dict.fromkeys(filter(None, words)))

"""What reports have beside their data: totals, units, merged headings and padded codes."""

import random
import zipfile
from types import SimpleNamespace

import pytest
import xlwt
from making import apply, cells, table
from sameness import plain
from xlsxwriter import Workbook

from portwire.engine.context import RunContext
from portwire.ports.errors import PortwireError


@pytest.fixture(params=["csv", "xlsx"])
def read(request, tmp_path):
    """From lines parted by |, the columns and the warnings."""

    def read(lines, **parameters):
        path, rows = tmp_path / f"a.{request.param}", lines.split("|")
        if request.param == "csv":
            path.write_text("\n".join(rows) + "\n", "utf-8")
        else:
            with Workbook(path, {"strings_to_numbers": True}) as book:
                sheet = book.add_worksheet()
                for place, row in enumerate(rows):
                    sheet.write_row(place, 0, row.split(";"))
        found = apply("retrieve", {"file": str(path), **parameters}, said := RunContext())["out"]
        return {name: cells(found, name) for name in found.schema.names}, said.warnings

    return read


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("k;n|a;1|b;2|Total;3", {"k": ["a", "b"], "n": [1, 2]}),
        ("year;n|2020;1.5|2021;2.25|Summe:;3.75", {"year": [2020, 2021], "n": [1.5, 2.25]}),
        (
            "k;n;mean|a;1;5|b;2;7|TOTAL;3;6|Source: us;;",
            {"k": ["a", "b"], "n": [1, 2], "mean": [5, 7]},
        ),
        ("k;n|a;1|b;2|West total;3|c;4|Subtotal;4|Grand Total;7", {"k": [*"abc"], "n": [1, 2, 4]}),
        ("k;m;h|;kg;cm|a;1;2|b;3;4", {"k": ["a", "b"], "m (kg)": [1, 3], "h (cm)": [2, 4]}),
        ("k;m|;[kg]|a;1|b;3", {"k": ["a", "b"], "m [kg]": [1, 3]}),
        (
            ";Sales;;Cost|Region;Q1;Q2;Q1|a;1;2;3|b;4;5;6",
            {"Region": ["a", "b"], "Sales Q1": [1, 4], "Sales Q2": [2, 5], "Cost Q1": [3, 6]},
        ),
        (
            ";Sales;|Region;2020;2021|a;1;2|b;4;5|Total;5;7",
            {"Region": ["a", "b"], "Sales 2020": [1, 4], "Sales 2021": [2, 5]},
        ),
    ],
)
def test_rows_that_are_no_data_are_left_out_and_can_be_had_back(read, lines, expected):
    columns, warnings = read(lines)
    assert columns == expected
    kept, _ = read(lines, **warnings[0].fixes[0].parameters)
    assert {len(column) for column in kept.values()} == {lines.count("|")}


@pytest.mark.parametrize(
    "lines",
    [
        "company;n|BP;1|Shell;2|Total;4",
        "k;n|a;1|b;2|c;3",
        "k;n|a;0|b;0|Total;0",
        "k;n|a;1|b;2|Total;3|d;4",
        "k;m;h|Ann;unknown;unknown|Bo;1;2|Cy;3;4",
        "m;h|NA;n/a|1;2|3;4",
        "k;m|;none|a;1|b;3",
        "m;h|low;2|1;2|3;4",
        ";a;|x;2020;2021|y;2019;2018|z;2001;2002",
    ],
)
def test_data_stays(read, lines):
    assert {len(column) for column in read(lines)[0].values()} == {lines.count("|")}


@pytest.mark.parametrize(
    ("first", "is_data"),
    [
        ("5.1;3.5;a", True),
        ("5;3;a", True),
        ("4;5;kind", False),
        ("400;3;kind", False),
        ("x;3;k", False),
    ],
)
def test_a_first_row_of_data_is_not_lost_as_names(read, first, is_data):
    lines = f"{first}|4.9;3;a|4.2;3.2;b|5.6;4.1;a|5;3.6;b"
    columns, warnings = read(lines)
    assert {len(column) for column in columns.values()} == {4 + is_data}
    if is_data:
        assert list(read(lines, **warnings[0].fixes[1].parameters)[0]) == first.split(";")


def test_no_row_of_a_random_table_is_lost(read):
    rng = random.Random(0)
    kinds = [["1", "2", "3", "NA"], ["a", "sum", "Total", "kg"], ["2020", "2021"], ["1.5", "", "7"]]
    for _ in range(25):
        columns = rng.choices(kinds, k=2)
        rows = [f"{row};{rng.choice(columns[0])};{rng.choice(columns[1])}" for row in range(10, 16)]
        assert read("|".join(["id;a;b", *rows]))[0]["id"] == list(range(10, 16))


def test_a_number_shown_with_leading_zeros_is_a_code(tmp_path):
    with Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for place, form in enumerate(["00000", r"000\-000", "0.00", "General"]):
            sheet.write(0, place, "abcd"[place])
            sheet.write_column(1, place, [1234, 123456], book.add_format({"num_format": form}))
    found = apply("retrieve", {"file": str(path)})["out"]
    assert [cells(found, name) for name in "abcd"] == [
        ["01234", "123456"],
        ["001-234", "123-456"],
        *[[1234, 123456]] * 2,
    ]


def test_a_padded_number_of_opendocument_is_a_code_too(tmp_path):
    rows = table({"zip:integer": [1234, 56789], "n:integer": [1, 2]})
    apply("write_table", {"file": str(first := tmp_path / "plain.ods")}, inp=rows)
    with zipfile.ZipFile(first) as old, zipfile.ZipFile(path := tmp_path / "a.ods", "w") as new:
        for name in old.namelist():
            shown = b'"1234"><text:p>01234</text:p></table:table-cell>'
            new.writestr(name, old.read(name).replace(b'"1234"/>', shown))
    assert cells(apply("retrieve", {"file": str(path)})["out"], "zip") == ["01234", "56789"]


@pytest.mark.parametrize("start", ["m,h\nkg,cm\n", ""])
def test_a_streamed_file_gets_the_same_header(tmp_path, monkeypatch, start):
    (path := tmp_path / "a.csv").write_text(start + "5,3\n4,2\n6,7\n" * 1000)
    whole = apply("retrieve", {"file": str(path)})["out"]
    for limit in ("large_file.MAPPED_BYTES", "streaming.STREAMED_BYTES"):
        monkeypatch.setattr(f"portwire.operators.access.{limit}", 1)
    streamed = apply("retrieve", {"file": str(path)})["out"]
    assert type(streamed) is not type(whole) and plain(streamed) == plain(whole)
    assert len(whole) == 3000


@pytest.fixture
def streaming(monkeypatch):
    for limit in ("large_file.MAPPED_BYTES", "streaming.STREAMED_BYTES"):
        monkeypatch.setattr(f"portwire.operators.access.{limit}", 1)
    monkeypatch.setattr("portwire.operators.access.cutting.FIRST_PIECE_BYTES", 8000)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("first", "last", "rows", "is_streamed"),
    [
        ("a,1", "Total,20001\nSource: us,", 10_001, False),
        ("a,1", "Total,5", 10_002, False),
        ("Total,1", "Total,5", 10_002, True),
        ("a,1", '"in\nTotal\nall",5', 10_002, True),
    ],
)
def test_a_large_file_loses_its_total_too(
    tmp_path, streaming, encoding, first, last, rows, is_streamed
):
    (path := tmp_path / "a.csv").write_text(
        f"k,n\n{first}\n" + "b,2\n" * 10_000 + last + "\n", encoding
    )
    found = apply("retrieve", {"file": str(path)})["out"]
    assert (found.is_from_file, found.count()) == (is_streamed, rows)


def test_a_total_that_is_too_large_to_check_can_be_kept(tmp_path, streaming, monkeypatch):
    (path := tmp_path / "a.csv").write_text("k,n\n" + "b,2\n" * 10_000 + "Total,20000\n")
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=100_000))
    with pytest.raises(PortwireError, match="ends in a row 'Total'") as refusal:
        apply("retrieve", {"file": str(path)})
    kept = apply("retrieve", {"file": str(path), **refusal.value.fixes[0].parameters})["out"]
    assert kept.count() == 10_001


def test_a_padded_number_of_an_old_workbook_is_a_code_too(tmp_path):
    book = xlwt.Workbook()
    book.add_sheet("empty")
    sheet = book.add_sheet("data")
    for place, form in enumerate(["00000", '000"-"000', "0.00", "General"], 1):
        for row, value in enumerate(["_abcd"[place], 1234, 123456], 2):
            sheet.write(row, place, value, xlwt.easyxf(num_format_str=form))
    book.save(path := tmp_path / "a.xls")
    found = apply("retrieve", {"file": str(path)}, said := RunContext())["out"]
    assert not said.warnings and [cells(found, name) for name in "abcd"] == [
        ["01234", "123456"],
        ["001-234", "123-456"],
        *[[1234, 123456]] * 2,
    ]


def test_a_lone_currency_sign_below_a_name_is_its_unit(read):
    assert read("k;price|;$|a;1|b;2|c;5")[0] == {"k": ["a", "b", "c"], "price ($)": [1, 2, 5]}

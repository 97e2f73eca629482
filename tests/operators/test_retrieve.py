import csv
import datetime as dt
import decimal
import io
import json
import random

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from making import apply, cells

from portwire.engine.context import RunContext
from portwire.engine.export import write_value
from portwire.operators.access.retrieve import Retrieve
from portwire.ports.errors import PortwireError
from portwire.ports.runner import INLINE

CLEAN = 'name,price,day\nJosé,1234.5,2024-03-14\n"Lee, Ann",-0.25,2023-01-25\n'
EXPECTED = {
    "name": ["José", "Lee, Ann"],
    "price": [1234.5, -0.25],
    "day": [pd.Timestamp(2024, 3, 14), pd.Timestamp(2023, 1, 25)],
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="data.csv", **parameters):
        (path := tmp_path / name).write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        read.context = RunContext()
        read.table = apply("retrieve", {"file": str(path), **parameters}, read.context)["out"]
        read.warnings = " ".join(problem.message for problem in read.context.warnings)
        return {name: cells(read.table, name) for name in read.table.schema.names}

    return read


def test_the_study_file_keeps_its_accents(study):
    context = RunContext()
    table = apply("retrieve", {"file": str(study / "dataset8Translations.txt")}, context)["out"]
    text = (study / "dataset8Translations.txt").read_bytes().decode("mac_roman")
    header, *rows = csv.reader(io.StringIO(text, newline=""), delimiter="\t")
    assert table.schema.names == header and len(table) == 25 and not context.warnings
    assert cells(table, "Description") == [row[6] or None for row in rows]
    assert cells(table, "Category")[0] == "NP - Corretiva de Produção"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n  \n,,\n"),
        CLEAN.replace("1234.5", "１２３４．５"),
        "sep=,\n" + CLEAN,
        "Prices of the year\n\n" + CLEAN,
        "Prices,,\n,,\n" + CLEAN,
        "name;price;day\nJosé;1.234,5;14.03.2024\nLee, Ann;-0,25;25.01.2023",
        "name\tprice\tday\nJosé\t1,234.50\t3/14/2024\nLee, Ann\t(0.25)\t1/25/2023",
        'name, price, day\nJosé, 1234.5, 14 Mar 2024\n"Lee, Ann", -0.25, 25 Jan 2023',
        'name,price,day\nJosé,1 234.5,"March 14, 2024"\n"Lee, Ann" ,−.25,"January 25, 2023"',
    ],
)
def test_files_as_people_save_them_give_the_same_table(read, content):
    assert read(content) == EXPECTED


@pytest.mark.parametrize(
    "written",
    [
        ["01234", "90210"],
        ["12345678901234567890", "1"],
        ["NA", "word"],
        ["c#", "# b"],
        ["0x1F", "2"],
        ["+4915112345", "3"],
    ],
)
def test_values_that_only_look_like_something_else_stay_as_written(read, written):
    assert read("a,b\n" + "".join(f"{value},1\n" for value in written))["a"] == written


def test_markers_are_missing_among_numbers(read):
    assert read("a,b\n1,x\nNA,x\n,x\n4,x")["a"] == [1, None, None, 4]


def test_a_late_value_that_breaks_the_type_is_kept_and_named(read):
    found = read("a,b\n" + "1,1\n" * 300_000 + "many,2.5\n")
    assert found["a"][-1] == "many" and found["b"][-1] == 2.5
    assert "row 300,001 holds 'many'" in read.warnings


@pytest.mark.parametrize(
    ("column", "named", "setting", "first"),
    [
        (
            ["03/04/2020", "05/06/2020"],
            "date format",
            {"date_format": "%d/%m/%Y"},
            pd.Timestamp(2020, 4, 3),
        ),
        (["1,234", "2,500"], "decimal character", {"decimal_character": ","}, 1.234),
    ],
)
def test_what_is_ambiguous_is_left_and_the_choice_named(read, column, named, setting, first):
    content = "a\tb\n" + "".join(f"{value}\tx\n" for value in column)
    assert read(content)["a"] == column and named in read.warnings
    assert read(content, **setting)["a"][0] == first and not read.warnings


def test_a_doubtful_encoding_is_named_with_the_words_at_stake(read):
    read("item,price\ntea,£3".encode("cp1252"))
    assert "encoding is unclear" in read.warnings and "3'" in read.warnings
    assert read("item,price\ntea,£3".encode("cp1252"), encoding="cp1252")["price"] == ["£3"]


def test_an_accent_far_into_the_file_survives(read):
    assert read("a,b\n" + "plain,1\n" * 200_000 + "café,2\n")["a"][-1] == "café"


def test_stray_quotes_neither_vanish_nor_swallow_lines(read):
    lines = ['"Great" film', '"Unclosed', 'a 5" disk', '"Another']
    assert read("text\tn\n" + "".join(f"{line}\t1\n" for line in lines), "a.tsv")["text"] == lines
    assert "Line 3" in read.warnings


def test_comments_names_and_settings(read):
    content = '% note\na|a||n\n"x\n% kept"|2|3|4\n% note\ny|5|6|7\n'
    columns = [{"column": "n", "type": "text", "role": "id"}]
    found = read(content, comment_characters="%", column_separators="|", columns=columns)
    assert found == {"a": ["x\n% kept", "y"], "a (2)": [2, 5], "att3": [3, 6], "n": ["4", "7"]}
    assert read.table.schema.with_role("id").type == "text"
    assert read("1,2\n3,4", first_row_as_names=False) == {"att1": [1, 3], "att2": [2, 4]}
    assert read("a,b\nc,d\n1,2", starting_row=2) == {"c": [1], "d": [2]}


def test_prose_is_a_row_for_each_line(read):
    lines = ["It rained, and we stayed in.", '"Why," she asked, "not?"', "Nobody knew"]
    assert read("\n\n".join(lines), "story.txt") == {"text": lines}
    assert read.table.schema.columns[0].type == "text"


def test_one_column_with_commas_is_not_split(read):
    assert read("value\n1,5\n2,25\n") == {"value": [1.5, 2.25]}


@pytest.mark.parametrize(
    ("content", "parameters", "message"),
    [
        ('a,b\n1,"x\ny"\n2,3,4\n5,6', {}, "Line 4 has 3 fields where 2"),
        ("a,b,c\n1,2,3\n1,2\n4,5,6", {}, "Line 3 has 2 fields where 3"),
        ("", {}, "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), {}, "does not hold text"),
        ("a\né".encode("cp1252"), {"encoding": "utf-8"}, "Line 2 is not utf-8"),
        ("a\n1", {"encoding": "klingon"}, "not an encoding"),
        ("a\n1", {"column_separators": "::"}, "cannot be the separator"),
        ("age\n1", {"columns": [{"column": "Age"}]}, "Did you mean 'age'"),
        ("a\n1\nx", {"columns": [{"column": "a", "type": "real"}]}, "row 2 holds 'x'"),
        ("a\n1 May 2020", {"date_format": "%Q"}, "not a date format"),
        (b"PAR1\x15 and no more", {}, "no Parquet file"),
    ],
)
def test_bad_input_names_its_cause(read, content, parameters, message):
    with pytest.raises(PortwireError, match=message):
        read(content, **parameters)


def test_a_cell_larger_than_a_read_block(read):
    assert len(read('a,b\n1,"' + "word\n" * 4_000_000 + '"\n2,x')["b"][0]) == 20_000_000


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("ending", ["\r\n", "\r\n\r\n", ""])
def test_a_file_can_be_cut_anywhere(read, monkeypatch, quoting, ending):
    rng, text = random.Random(0), io.StringIO()
    pieces = ["é", '"', ",", "\n", "\r\n", "\ufeff"]
    words = ["".join(rng.choices(pieces, k=rng.randint(0, 5))) + "x" for _ in range(60)]
    csv.writer(text, quoting=quoting).writerows([["a", "b"], *zip(words, words, strict=True)])
    for size in (1, 7, 100):
        monkeypatch.setattr("portwire.operators.access.quoting.SCANNED_BYTES", size)
        found = read(text.getvalue().removesuffix("\r\n") + ending, encoding="utf-8")
        assert found == {"a": words, "b": words}


def test_a_bad_byte_far_into_the_file_is_named(read):
    with pytest.raises(PortwireError, match="Line 50,002 is not utf-8"):
        read(b"a,b\n" + (b"x" * 100 + b",1\n") * 50_000 + b"\xe9,2", encoding="utf-8")


def test_the_head_alone_gives_the_schema_wherever_it_is_cut(tmp_path):
    (path := tmp_path / "long.csv").write_text(
        "n,text\n" + '1,"é some\nmore, words"\n' * 60_000, "utf-8"
    )
    operator, context = Retrieve(file=str(path)), RunContext()
    assert operator.predict({}, context)["out"] == operator.run({}, context)["out"].schema
    assert not context.warnings


def test_parquet_types(tmp_path):
    columns = {
        "small": pa.array([1, None], pa.int8()),
        "huge": pa.array([2**64 - 1, 1], pa.uint64()),
        "money": [decimal.Decimal("1.50"), None],
        "flag": [True, False],
        "day": [dt.date(2020, 1, 2), None],
        "kind": pa.array(["b", "a"]).dictionary_encode(),
        "code": ["007", "1"],
        "tags": [["é"], None],
        "nothing": [None, None],
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    table = apply("retrieve", {"file": str(tmp_path / "a.parquet")})["out"]
    first = [1, str(2**64 - 1), 1.5, "true", pd.Timestamp(2020, 1, 2), "b", "007", '["é"]', None]
    assert [cells(table, name)[0] for name in columns] == first
    assert table.schema.find("flag").two_valued


@pytest.mark.parametrize("seed", range(40))
def test_random_tables_come_back(read, tmp_path, seed):
    rng = random.Random(seed)
    pieces = ["a", "é", "語", '"', ",", ";", "\t", "\n", "\r\n", " ", "#", "'", "\\", "1"]
    rows = rng.randint(1, 30)
    columns = {
        "words": ["x" + "".join(rng.choices(pieces, k=rng.randint(0, 8))) for _ in range(rows)],
        "whole": [rng.randint(-(10**17), 10**17) for _ in range(rows)],
        "real": [rng.gauss(0, 1) * 10.0 ** rng.randint(-9, 9) for _ in range(rows)],
    }
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=rng.choice(",;\t|"), quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    )
    writer.writerows([columns, *zip(*columns.values(), strict=True)])
    assert read(text.getvalue()) == columns
    write_value(read.table, tmp_path / "out.csv", INLINE)
    assert read((tmp_path / "out.csv").read_bytes()) == columns


@pytest.mark.parametrize("seed", range(5))
def test_noise_gives_a_table_or_a_clear_error(read, seed):
    rng = random.Random(seed)
    pieces = [
        "a",
        "1",
        '"',
        '""',
        ",",
        ";",
        "\t",
        "\n",
        "\r",
        " ",
        "#",
        "1.5",
        "2020-01-01",
        "é",
        "\\",
        "-",
    ]
    for _ in range(150):
        content = "".join(rng.choices(pieces, k=rng.randint(1, 25)))
        try:
            assert read(
                content, rng.choice(["a.csv", "a.txt"]), comment_characters=rng.choice(["", "#"])
            )
        except PortwireError as error:
            assert error.parameter, content


def as_written(read, content, header):
    read(content, first_row_as_names=header)
    columns = [{"column": name, "type": "text"} for name in read.table.schema.names]
    found = read(content, first_row_as_names=header, columns=columns)
    rows = [[cell or "" for cell in row] for row in zip(*found.values(), strict=True)]
    return [dict(zip(found, row, strict=True)) for row in rows] if header else rows


def test_csv_spectrum(read, shared):
    for path in sorted((shared / "data" / "csv_spectrum" / "csvs").iterdir()):
        expected = json.loads((path.parents[1] / "json" / f"{path.stem}.json").read_bytes())
        assert as_written(read, path.read_bytes(), header=True) == expected, path.name


def test_csv_test_data(read, shared):
    # Blank lines are no rows, stray quotes are kept as text, and any header is allowed.
    kinder = {"all-empty", "empty-one-column", "bad-header-wrong-header", "bad-missing-quote"}
    kinder |= {"bad-quotes-with-unescaped-quote", "bad-unescaped-quote"}
    for path in sorted((shared / "data" / "csv_test_data" / "csv").iterdir()):
        if path.stem.startswith("bad") and path.stem not in kinder:
            with pytest.raises(PortwireError):
                read(path.read_bytes())
        elif path.stem not in kinder:
            expected = json.loads((path.parents[1] / "json" / f"{path.stem}.json").read_bytes())
            assert (
                as_written(read, path.read_bytes(), path.stem.startswith("header")) == expected
            ), path.name

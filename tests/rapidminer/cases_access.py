import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

from making import cells, table
from python_calamine import CalamineWorkbook
from rapidminer.case import Case, Refusal
from rapidminer.cases_tables import has_columns
from rapidminer.writing import op
from xlsxwriter import Workbook

DATA = table({"name:nominal": ["é;a", "b"], "size:real": [1.5, None]})
DAYS = table({"day:date_time": [datetime(2020, 3, 4, 5, 6)]})
ARFF = "@relation r\n@attribute a numeric\n@attribute b {x,y}\n@data\n1.5,y\n?,x\n"


def described(*columns):
    return {"data_set_meta_data_information": list(enumerate(columns))}


def csv(text, expected, **parameters):
    read = op("read_csv", {"csv_file": "in.dat", **parameters})["output"]
    return Case("read_csv", read, expected, files={"in.dat": text})


def workbook(path):
    with Workbook(path) as book:
        book.add_worksheet("first").write_row(0, 0, ["other"])
        sheet = book.add_worksheet("second")
        rows = [["title"], ["", "id", "", "text"], ["", 1, "", "a"], ["", "n/a", "", 7], ["", 3]]
        for place, row in enumerate(rows):
            sheet.write_row(place, 0, row)


def excel(expected, **parameters):
    read = op("read_excel", {"excel_file": "in.xlsx", **parameters})["output"]
    return Case("read_excel", read, expected, files={"in.xlsx": workbook})


def writes(text, data=DATA, files=None, **parameters):
    written = op("write_csv", {"csv_file": "out.txt", **parameters}, {"input": data})["through"]
    return Case(
        "write_csv", written, lambda _: Path("out.txt").read_bytes() == text, files=files or {}
    )


def sheet_rows(name):
    return CalamineWorkbook.from_path("out.xlsx").get_sheet_by_name(name).to_python()


def query(text):
    with closing(sqlite3.connect("d.sqlite")) as database, database:
        return database.execute(text).fetchall()


def creates(expected, **parameters):
    kinds = "utility:create_exampleset operator_toolbox:create_exampleset"
    return Case(kinds, op(kinds.split()[0], parameters)["output"], expected)


def is_non_linear(result):
    rows = list(zip(*(cells(result, n) for n in ("att1", "att2", "att3", "label")), strict=True))
    assert len(rows) == 20 and result.schema.with_role("label")
    assert all(2 <= a <= 3 and abs(a * b * c + a * b + b * b - y) < 1e-9 for a, b, c, y in rows)


def stored_model():
    scaled = op("normalize", {"method": 1}, {"example set input": table({"x:real": [0, 10]})})
    kept = op("write_model", {"model_file": "m.mod"}, {"input": scaled["preprocessing model"]})
    model = op("read_model", {"model_file": "m.mod"})["output"]
    rows = table({"x:real": [5]})
    return op("apply_model", {}, {"model": model, "unlabelled data": rows})["labelled data"], kept


APPLIED, KEPT = stored_model()
DATABASE = {"define_connection": "url", "database_url": "jdbc:sqlite:d.sqlite"}
OPENED = op("multiply", {}, {"input": op("open_file", {"filename": "in.csv"})["file"]})

CASES = [
    csv(
        "a;b\n1;2\n0.5;3\n",
        has_columns("a:real b:integer"),
        **described("a.true.integer.attribute", "b.true.integer.attribute"),
    ),
    csv('a;b\n1;"x;y"\n2;\n', {"a": [1, 2], "b": ["x;y", None]}),
    csv(
        "a;b;c;d\n1;2;3;4\n",
        has_columns("n:real:id t:text"),
        **described("n.true.real.id", "b.false.real.attribute", "t.true.5.attribute"),
    ),
    csv(
        "n,d,b\n007,31.12.2020,y\nx,soon,n\n3,,maybe\n",
        {"n.1": [7, None, 3], "d": [datetime(2020, 12, 31), None, None], "b": ["y", "n", None]},
        column_separators=",",
        date_format="dd.MM.yyyy",
        **described(
            r"n\.1.true.integer.attribute", "d.true.date.attribute", "b.true.binominal.label"
        ),
    ),
    csv(
        "made by me\nä\tb\n# no\n1,5\tü\n".encode("cp1252"),
        {"ä": [1.5], "b": ["ü"]},
        column_separators="\\t",
        first_row_as_names=False,
        annotations=[(0, "Comment"), (1, "Name")],
        skip_comments=True,
        decimal_character=",",
        encoding="windows-1252",
    ),
    csv("1;a\n2;b\n", {"att1": ["1", "2"]}, use_header_row=False, parse_numbers=False),
    csv(
        "a  b\n'x y' 1\n\"z   2\n",
        {"a": ["x y", '"z'], "b": [1, 2]},
        column_separators=r"\s+",
        quotes_character="'",
    ),
    Refusal(op("read_csv", {"escape_character": "^"})["output"], "escape_character"),
    Refusal(op("read_csv", {"date_format": "d MMMM", "locale": "German"})["output"], "locale"),
    Refusal(
        op("read_csv", {"first_row_as_names": False, "annotations": [(5, "Comment")]})["output"],
        "annotations",
    ),
    Case(
        "open_file",
        op("read_csv", {"csv_file": "not this"}, {"file": OPENED["output 1"]})["output"],
        {"a": [1]},
        files={"in.csv": "a;b\n1;2\n"},
    ),
    excel(
        {"n": [1, None], "t": ["a", "7"]},
        sheet_number=2,
        imported_cell_range="B2:D4",
        **described("n.true.integer.id", "C.false.real.attribute", "t.true.text.attribute"),
    ),
    excel(
        {"text": ["a", "7", None]},
        sheet_selection="sheet name",
        sheet_name="second",
        first_row_as_names=False,
        annotations=[(0, "Comment"), (1, "Name")],
    ),
    Case(
        "read_arff advanced_file_connectors:read_arff",
        op("read_arff", {"data_file": "in.arff"})["output"],
        {"a": [1.5, None], "b": ["y", "x"]},
        files={"in.arff": ARFF},
    ),
    Case(
        "read_url",
        op("read_url", {"url": "in.data"})["output"],
        {"att1": [1, 4], "att3": [3, 6]},
        files={"in.data": "1, 2;3\n4 5,6\n"},
    ),
    writes('name;size\n"é;a";1.5\nb;\n'.encode()),
    writes(
        b"\xe9;a,1.5\nb,\n",
        column_separator=",",
        write_attribute_names=False,
        encoding="ISO-8859-1",
    ),
    writes(
        b"day\nold\n4.3.2020\n",
        DAYS,
        {"out.txt": "day\nold"},
        append_to_file=True,
        date_format="d.M.yyyy",
    ),
    writes(b"day\n1583298360000\n", DAYS, format_date_attributes=False),
    Case(
        "write_excel",
        op("write_excel", {"excel_file": "out.xls", "sheet_name": "S"}, {"input": DATA})["through"],
        lambda _: sheet_rows("S") == [["name", "size"], ["é;a", 1.5], ["b", ""]],
    ),
    Case("write_excel", op("write_excel", {}, {"input": DATA})["file"], {"size": [1.5, None]}),
    Case(
        "write_arff advanced_file_connectors:write_arff",
        op("write_arff", {"example_set_file": "out.arff"}, {"input": DATA})["through"],
        lambda _: Path("out.arff").read_text("utf-8").endswith("'b',?\n"),
    ),
    Case("write_model legacy:write_model", APPLIED, {"x": [0.5]}, also=(KEPT,)),
    Case("read_model legacy:read_model", APPLIED, {"x": [0.5]}, also=(KEPT,)),
    Case(
        "read_database jdbc_connectors:read_database",
        op("read_database", {**DATABASE, "define_query": "table name", "table_name": "my t"})[
            "output"
        ],
        {"n": [4]},
        files={"d.sqlite": lambda _: query('create table "my t" as select 4 as n')},
    ),
    Case(
        "write_database jdbc_connectors:write_database",
        op("write_database", {**DATABASE, "table_name": "t"}, {"input": DATA})["through"],
        lambda _: query("select * from t") == [("é;a", 1.5), ("b", None)],
    ),
    creates(
        {"a": [1], "b": ["x"]}, generator_type="comma separated text", input_csv_text="a, b\n1, x"
    ),
    creates(
        {"a": ["1"]},
        generator_type="comma_separated_text",
        input_csv_text="a\n1",
        parse_all_as_nominal=True,
    ),
    creates({"twice": [2, 4]}, number_of_examples=2, function_descriptions=[("twice", "2 * id")]),
    creates(
        {"x": [0.5, 2.5, 4.5]},
        generator_type="numeric series",
        number_of_examples=3,
        use_stepsize=True,
        numeric_series_configuration=[("x", r"0\.5.2.linear")],
    ),
    creates(
        {"at": [datetime(2020, 1, 1, 23), datetime(2020, 1, 2, 1)]},
        generator_type="date series",
        number_of_examples=2,
        use_stepsize=True,
        **{"date_series_configuration (interval)": [("at", "2020-01-01 23:00:00.2.hour")]},
    ),
    Case(
        "generate_data",
        op(
            "generate_data",
            {
                "target_function": "non linear",
                "number_examples": 20,
                "attributes_lower_bound": 2,
                "attributes_upper_bound": 3,
            },
        )["output"],
        is_non_linear,
    ),
    Refusal(op("generate_data", {"target_function": "spiral cluster"})["output"], "spiral"),
    Case(
        "generate_data_user_specification",
        op(
            "generate_data_user_specification",
            {
                "attribute_values": [("a", "1 + 1"), ("b", '"x"')],
                "set_additional_roles": [("b", "label")],
            },
        )["output"],
        lambda made: cells(made, "a") == [2] and made.schema.with_role("label").name == "b",
    ),
]

"""Reading and writing."""

import re
from collections.abc import Callable
from typing import Any

from portwire.operators.access.formats import STORED_SUFFIX
from portwire.rapidminer.canvas import Junction
from portwire.rapidminer.entry import WIRE, Entry, Only, Read, Rule, Take
from portwire.rapidminer.files import PATH_KEYS, file_of
from portwire.rapidminer.formulas import ISO_DATES, date_format
from portwire.rapidminer.selection import OUR_COLUMN_TYPES, VALUE_TYPES
from portwire.rapidminer.settings import (
    Settings,
    by_position,
    encoding,
    first_fields,
    has_macro,
)
from portwire.rapidminer.site import Site, Unsupported

ENCODING: dict[str, Rule] = {"encoding": Take("SYSTEM", convert=encoding, is_close=True)}
READING: dict[str, Rule] = {
    "first_row_as_names": Read(
        True, formerly=["use_first_row_as_attribute_names", "use_header_row"]
    ),
    "read_not_matching_values_as_missings": Take(True, to="unreadable_as_missing"),
}
READ_TYPES = {**OUR_COLUMN_TYPES, "integer": "number"}
"""RapidMiner keeps a fraction that turns up in an integer column."""
DIGIT_GROUPS = ("grouped_digits", "grouping_character")
ANY_SEPARATOR = r",\s*|;\s*|\s+"
TYPES_REMARK = (
    "Types that the process does not name are guessed from all rows, not the first 100, and codes "
    "such as 007 stay nominal. An integer column that holds a fraction becomes real."
)


def _from_file(key: str) -> Callable[[Site], None]:
    def build(site: Site) -> None:
        site.chain({**site.parameters(), "file": file_of(site, key)})

    return build


def _open_file(site: Site) -> None:
    """Its readers take the path from it, so nothing flows."""
    if site.settings.text("resource_type", "file") not in PATH_KEYS:
        raise Unsupported("A file in RapidMiner's repository cannot be opened.")
    site.give("file", Junction(site.original.name, "nothing", True))


def _columns(settings: Settings) -> dict[str, Any]:
    places, columns = [], []
    are_nominal = settings.switch("read_all_values_as_polynominal")
    for index, described in settings.pairs("data_set_meta_data_information"):
        name, selected, kind, role = first_fields(described, 4)
        if not index.isdecimal() or len(index) > 6:
            settings.refuse("data_set_meta_data_information")
        elif selected.lower() != "false":
            name = name or f"att{int(index) + 1}"
            places.append({"place": int(index) + 1, "name": name})
            kind = READ_TYPES.get(by_position(kind, VALUE_TYPES), "automatic")
            role = "regular" if role in ("attribute", "") else role
            columns.append(
                {"column": name, "type": "nominal" if are_nominal else kind, "role": role}
            )
    needs_format = not columns or any(c["type"] in ("date_time", "automatic") for c in columns)
    settings.accounted |= {"date_format", "locale", "time_zone"}
    return {
        "columns_by_place": sorted(places, key=lambda column: column["place"]),
        "columns": columns,
        "guess_types": settings.switch("parse_numbers", True) and not are_nominal,
        "date_format": date_format(settings) if needs_format else "",
    }


def _header(settings: Settings) -> dict[str, Any]:
    """Rows that are annotated as comments or the like are skipped, if they stand at the top."""
    start, notes = int(settings.number("starting_row", 1)), dict(settings.pairs("annotations"))
    if settings.switch("first_row_as_names"):
        header = int(settings.number("header_row", start))
        if start > header + 1:
            settings.refuse("starting_row")
        return {"first_row_as_names": True, "starting_row": header}
    settings.text("header_row")
    kinds = [notes.get(str(row)) for row in range(sum(kind != "-" for kind in notes.values()))]
    if None in kinds or "-" in kinds or "Name" in kinds[:-1]:
        settings.refuse("annotations")
    has_names = "Name" in kinds
    return {"first_row_as_names": has_names, "starting_row": start + len(kinds) - has_names}


def _separator(text: str, trims: bool = False) -> dict[str, Any]:
    """One character stands for itself, and more are a pattern."""
    mark = {"\\t": "\t", "\\|": "|"}.get(text, text)
    if (len(mark.encode()) == 1 and not trims) or has_macro(text):
        return {"column_separators": {"\t": "tab", " ": "space"}.get(mark, mark)}
    return {"separator_pattern": re.escape(mark) if len(mark) == 1 else text}


def _csv_dialect(settings: Settings) -> dict[str, Any]:
    return _separator(settings.text("column_separators", ";"), settings.switch("trim_lines"))


def _sheet(settings: Settings) -> dict[str, Any]:
    name, number = settings.text("sheet_name"), settings.text("sheet_number", "1")
    by_name = settings.choice("sheet_selection", ("sheet name", "sheet number"), "sheet number")
    cells, header = settings.text("imported_cell_range", "A1"), _header(settings)
    top = re.match(r"[A-Za-z]+(\d{1,7})", cells)
    skipped = header["starting_row"] - 1
    return {
        "sheet_name": name if by_name == "sheet name" else number,
        "imported_cell_range": cells,
        "first_row_as_names": header["first_row_as_names"],
        "starting_row": skipped and skipped + (int(top[1]) if top else 1),
    }


def _to_file(key: str) -> Callable[[Site], None]:
    """At their `file` output leaves the table, as no wire here carries a file."""

    def build(site: Site) -> None:
        parameters, file = site.parameters(), site.settings.text(key)
        if not file and "file" in site.outputs:
            for port in site.outputs:
                site.give(port, site.input("input"))
            return
        if file.lower().endswith(".xls"):
            file += "x"
            site.settings.caveats.append("It writes .xlsx, not the older .xls.")
        site.chain({**parameters, "file": file})

    return build


def _written_dates(settings: Settings) -> dict[str, Any]:
    pattern = settings.text("date_format", ISO_DATES)
    if not settings.switch("format_date_attributes", True):
        return {"date_format": "milliseconds"}
    return {"date_format": "" if pattern == ISO_DATES else pattern}


def _sheet_name(settings: Settings) -> dict[str, Any]:
    names = [*settings.items("sheet_names"), settings.text("sheet_name", "RapidMiner Data")]
    return {"sheet_name": names[0]}


def _model_file(settings: Settings) -> dict[str, Any]:
    return {"file": (file := settings.text("model_file")) and file + STORED_SUFFIX}


def _database(settings: Settings) -> dict[str, Any]:
    """A stored connection is not in the process, so its name stands where the database belongs."""
    name, address = settings.text("connection"), settings.text("database_url")
    if settings.text("define_connection", "predefined") != "url":
        return {"database": settings.text("connection_entry").rpartition("/")[2] or name}
    # Its options may hold a password.
    address = re.split("[?;]", address.removeprefix("jdbc:"))[0].removeprefix("sqlite:")
    user = settings.text("username")
    return {
        "database": re.sub("://(?:[^/]*@)?", lambda _: f"://{user}" + "@" * bool(user), address)
    }


def _query(settings: Settings) -> dict[str, Any]:
    source = settings.choice("define_query", ("query", "query file", "table name"))
    query, table = settings.text("query"), settings.text("table_name")
    if source == "query file" or (source == "table name" and has_macro(table)):
        settings.refuse("define_query")
    names = (
        [table]
        if settings.switch("use_default_schema", True)
        else [settings.text("schema_name"), table]
    )
    quoted = ".".join('"' + name.replace('"', '""') + '"' for name in names)
    return {"query": query if source == "query" else f"SELECT * FROM {quoted}"}


CONNECTION_KEYS = ("database_system", "username", "password", "jndi_name", "schema_name")
CONNECTION_REMARK = "A stored connection is not in the process file: choose the database anew."
FILE_REMARK = "Its port 'file' gives the table."

ENTRIES = (
    Entry(
        "read_csv",
        "retrieve",
        {
            **READING,
            **ENCODING,
            "use_quotes": Take(True),
            "quotes_character": Take('"', when={"use_quotes": True}),
            "escape_character": Only(
                "\\", at=("\\", '"', ""), formerly=["escape_character_for_quotes"]
            ),
            "skip_comments": Read(False),
            "comment_characters": Take("#", when={"skip_comments": True}),
            "decimal_character": Take("."),
            "infinity_representation": Only(""),
            "csv_file": Read(formerly=["file_name"]),
        },
        harmless=[*DIGIT_GROUPS, "multiline_text", "skip_comments"],
        fixed={"format": "delimited", "guess_text": False},
        adjust=[_columns, _header, _csv_dialect],
        build=_from_file("csv_file"),
        remark="A quoted field may span lines, a malformed line is an error, a backslash escapes "
        "only a quotation mark, and a comment must start its line. " + TYPES_REMARK,
    ),
    Entry(
        "read_excel",
        "retrieve",
        READING,
        harmless=["encoding"],
        fixed={"format": "spreadsheet", "guess_text": False},
        adjust=[_columns, _sheet],
        build=_from_file("excel_file"),
        remark=TYPES_REMARK,
    ),
    Entry(
        "read_arff advanced_file_connectors:read_arff",
        "retrieve",
        {**ENCODING, "decimal_character": Only(".")},
        harmless=[*DIGIT_GROUPS, "read_not_matching_values_as_missings", "attribute_names_*"],
        fixed={"format": "arff"},
        adjust=[_columns],
        build=_from_file("data_file"),
    ),
    Entry(
        "read_url",
        "retrieve",
        {
            **ENCODING,
            "url": Take(to="file"),
            "read_attribute_names": Take(False, to="first_row_as_names"),
            "decimal_point_character": Take(".", to="decimal_character"),
            "skip_error_lines": Only(False),
        },
        fixed={"format": "delimited", "guess_text": False, "starting_row": 1},
        adjust=[lambda settings: _separator(settings.text("column_separators", ANY_SEPARATOR))],
    ),
    Entry("open_file", WIRE, harmless=["filename", "url", "repository_entry"], build=_open_file),
    Entry(
        "write_csv",
        "write_table",
        {
            "column_separator": Take(";", values={"\t": "tab", " ": "space"}, is_close=True),
            "write_attribute_names": Take(True),
            "append_to_file": Take(False),
            "encoding": Take(
                "SYSTEM", convert=lambda name: encoding(name) or "UTF-8", is_close=True
            ),
        },
        harmless=["quote_nominal_values"],
        fixed={"format": "delimited"},
        outputs={"file": "thr"},
        adjust=[_written_dates],
        build=_to_file("csv_file"),
        remark="Values are quoted only where they need it, and numbers have no needless '.0'. "
        + FILE_REMARK,
    ),
    Entry(
        "write_excel",
        "write_table",
        harmless=["file_format", "encoding", "date_format", "number_format"],
        fixed={"format": "spreadsheet"},
        outputs={"file": "thr"},
        adjust=[_sheet_name],
        build=_to_file("excel_file"),
        remark="Cells show numbers in full and dates in ISO form. " + FILE_REMARK,
    ),
    Entry(
        "write_arff advanced_file_connectors:write_arff",
        "write_table",
        {"encoding": Only("SYSTEM", at=("SYSTEM", "UTF-8"))},
        fixed={"format": "arff"},
        outputs={"file": "thr"},
        build=_to_file("example_set_file"),
        remark=FILE_REMARK,
    ),
    Entry(
        "write_model legacy:write_model",
        "store",
        {"overwrite_existing_file": Only(True)},
        harmless=["output_type"],
        adjust=[_model_file],
        remark=f"The file is Portwire's, and its name gets {STORED_SUFFIX}.",
    ),
    Entry(
        "read_model legacy:read_model",
        "retrieve",
        adjust=[_model_file],
        remark="It reads what Write Model wrote here, not RapidMiner's model files.",
    ),
    Entry(
        "read_database jdbc_connectors:read_database",
        "read_database",
        harmless=[*CONNECTION_KEYS, "prepare_statement", "query_file"],
        fixed={"guess_text": False},
        adjust=[_database, _query],
        remark=CONNECTION_REMARK + " A macro in the query is a value, never SQL.",
    ),
    Entry(
        "write_database jdbc_connectors:write_database",
        "write_database",
        {
            "table_name": Take(),
            "use_default_schema": Read(True),
            "schema_name": Take(when={"use_default_schema": False}),
            "overwrite_mode": Take(
                "none",
                to="if_exists",
                choices=("none", "overwrite first, append then", "overwrite", "append"),
                values={"none": "fail", "overwrite": "replace"},
            ),
            "add_generated_primary_keys": Only(False),
        },
        harmless=[
            *CONNECTION_KEYS,
            "use_default_schema",
            "*varchar_length",
            "batch_size",
            "db_key_*",
        ],
        adjust=[_database],
        remark=CONNECTION_REMARK,
    ),
)

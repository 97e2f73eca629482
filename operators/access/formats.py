"""The file formats, and the suffixes that stand for them."""

from pathlib import PurePath
from typing import Literal, TypeAlias

TableFormat: TypeAlias = Literal[
    "delimited", "lines", "spreadsheet", "parquet", "json", "xml", "arff", "svmlight"
]
STORED_SUFFIX = ".pwdata"
JSON_LINES = (".jsonl", ".ndjson")
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
SUFFIXES = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "delimited"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "spreadsheet"),
    **dict.fromkeys((".json", *JSON_LINES), "json"),
    **dict.fromkeys((".svm", ".svmlight", ".libsvm"), "svmlight"),
    ".parquet": "parquet",
    ".xml": "xml",
    ".arff": "arff",
    STORED_SUFFIX: "stored",
}


def only_for(*formats: str) -> dict[str, tuple[str, ...]]:
    """The `when` of a parameter that counts for some formats."""
    return {"format": ("automatic", *formats)}


def data_suffix(name: str) -> str:
    """`.csv` for `a.CSV.gz`."""
    path = PurePath(name.lower())
    return (path.with_suffix("") if path.suffix in COMPRESSIONS else path).suffix

import gzip
import json
import sqlite3
from contextlib import closing
from io import StringIO
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from making import apply
from wiki_server import WikiServer, every_page_exists

from operator_cases.case import box, case
from operator_cases.comparing import drawn_alike, equal, in_any_order
from operator_cases.data import Data, as_table, count, data, new_path
from operator_cases.made_tables import sales, wide
from operator_cases.made_texts import full_posts


def file_of(source, suffix, write):
    def written(frame):
        write(frame, path := new_path(suffix))
        return path

    return source.derive(written)


def target(suffix):
    """Portwire and the peer write to the same file, in turn."""
    return Data(lambda size, random: new_path(suffix))


def to_csv(frame, path):
    frame.to_csv(path, index=False)


def to_sqlite(frame, path):
    with closing(sqlite3.connect(path)) as database:
        frame.to_sql("sales", database, index=False, if_exists="replace")


def from_sqlite(path):
    with closing(sqlite3.connect(path)) as database:
        return pd.read_sql("select * from sales", database)


undated = sales.derive(lambda frame: frame.drop(columns="day"))


@case([], box("retrieve", file=file_of(sales.at(300_000), ".csv", to_csv)))
def csv(path):
    return pd.read_csv(path, engine="pyarrow")


@case([], box("retrieve", file=file_of(wide, ".csv", to_csv)))
def many_columns(path):
    return pd.read_csv(path)


@case([], box("retrieve", file=file_of(sales, ".parquet", pd.DataFrame.to_parquet)))
def parquet(path):
    return pd.read_parquet(path)


def to_excel(frame, path):
    frame.to_excel(path, index=False, engine="xlsxwriter")


@case([], box("retrieve", file=file_of(undated.at(10_000), ".xlsx", to_excel)))
def spreadsheet(path):
    return pd.read_excel(path, engine="calamine")


def to_json(frame, path):
    frame.to_json(path, orient="records", lines=True, double_precision=15)


@case([], box("retrieve", file=file_of(undated.at(100_000), ".jsonl", to_json)))
def json_lines(path):
    return pd.read_json(path, lines=True, engine="pyarrow")


def to_xml(frame, path):
    frame.drop(columns="note").to_xml(path, index=False)


@case([], box("retrieve", file=file_of(undated.at(20_000), ".xml", to_xml)))
def xml(path):
    return pd.read_xml(path)


def folder_of(name, form):
    def write(frame, path):
        for row, (text, label) in enumerate(frame.itertuples(index=False)):
            (folder := Path(path, label)).mkdir(parents=True, exist_ok=True)
            (folder / name.format(row)).write_text(form.format(row=row, text=text), "utf-8")

    return file_of(full_posts.at(2000), "", write)


@case([], box("read_documents", folder=folder_of("{:06}.txt", "{text}")))
def read_documents(folder):
    rows = [(p.read_text("utf-8"), p.parent.name) for p in sorted(Path(folder).rglob("*.txt"))]
    return pd.DataFrame(rows, columns=["text", "label"])


FORMATS = ("input_formats", "output_formats")
WRAPPER = """<tool id="tool{row:06}" name="Tool {row}"><description>made up</description>
<inputs><param name="a" type="data" format="bam"/></inputs>
<outputs><data name="b" format="vcf"/></outputs><help>{text}</help></tool>"""


@case([], box("read_galaxy_tools", folder=folder_of("{:06}.xml", WRAPPER)), same=in_any_order("id"))
def read_galaxy_tools(folder):
    def row(tool):
        formats = (
            " ".join(part.get("format") for part in tool.iterfind(f"{side}//*[@format]"))
            for side in ("inputs", "outputs")
        )
        texts = tool.findtext("description"), tool.findtext("help")
        return tool.get("id"), tool.get("name"), *texts, *formats

    rows = [row(ElementTree.parse(path).getroot()) for path in Path(folder).rglob("*.xml")]
    return pd.DataFrame(rows, columns=["id", "name", "description", "help", *FORMATS])


@data(200)
def titles(size, random):
    return "\n".join(f"Article {number}" for number in random.permutation(size))


@data(1)
def wiki(size, random):
    return WikiServer(every_page_exists).address


@case([], box("read_wikipedia", titles=titles, api_address=wiki))
def read_wikipedia(titles, address):
    def text(title):
        query = urlencode({"action": "query", "prop": "extracts", "titles": title})
        with urlopen(f"{address}?{query}") as answer:
            return json.loads(gzip.decompress(answer.read()))["query"]["pages"]["0"]["extract"]

    return pd.DataFrame({"text": [text(title) for title in titles.splitlines()]})


pasted = undated.at(10_000).derive(lambda frame: frame.to_csv(index=False))


@case([], box("create_table", text=pasted))
def create_table(text):
    return pd.read_csv(StringIO(text))


database = file_of(undated.at(100_000), ".sqlite", to_sqlite)
case([], box("read_database", database=database, query="select * from sales"))(from_sqlite)


def writing(title, source, writer, write, read):
    """What the peer wrote is put aside, and both files are read back in the same way."""

    def peer(frame, ours):
        write(frame, theirs := str(Path(ours).with_stem("peer")))
        return ours, theirs

    def same(_, paths):
        equal(as_table(read(paths[0])), read(paths[1]))

    case(source, writer, same=same, title=title)(peer)


def arrow_csv(frame, path):
    import pyarrow.csv

    pyarrow.csv.write_csv(pyarrow.Table.from_pandas(frame), path)


for title, source, suffix, write, read in (
    ("", undated.at(300_000), ".csv", arrow_csv, pd.read_csv),
    ("many columns", wide.at(1000), ".csv", arrow_csv, pd.read_csv),
    ("Parquet", sales, ".parquet", pd.DataFrame.to_parquet, pd.read_parquet),
    ("spreadsheet", undated.at(5000), ".xlsx", to_excel, pd.read_excel),
    ("JSON", undated.at(100_000), ".jsonl", to_json, lambda path: pd.read_json(path, lines=True)),
):
    writing(title, source, box("write_table", file=target(suffix)), write, read)

to_table = box("write_database", database=target(".db"), table_name="sales", if_exists="replace")
writing("", undated.at(100_000), to_table, to_sqlite, from_sqlite)


def as_stored(_, paths):
    equal(apply("retrieve", {"file": paths[0]})["out"], pd.read_feather(paths[1]))


@case(sales, box("store", file=target(".pwdata")), same=as_stored)
def store(frame, ours):
    frame.to_feather(theirs := Path(ours).with_suffix(".feather"))
    return ours, theirs


@case([], box("generate_data", number_examples=count(1_000_000)), same=drawn_alike("att1"))
def generate_data(rows):
    return pd.DataFrame(np.random.default_rng().random((rows, 5))).add_prefix("att")

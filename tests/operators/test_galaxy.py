import io
import random
import stat
import tarfile
import zipfile

import pandas as pd
import pytest
from making import apply, cells
from needs import link
from wiki_server import WikiServer

from portwire.engine.context import RunContext
from portwire.examples import FOLDER
from portwire.operators.access import galaxy_macros
from portwire.operators.access.read_galaxy_tools import ReadGalaxyTools
from portwire.ports.errors import PortwireError

GOOD = '<tool id="good" name="Good"/>'


def tool(macros="", body=""):
    return f'<tool id="t" name="T"><macros>{macros}</macros>{body}</tool>'


def written(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def read(location):
    context = RunContext()
    table = apply("read_galaxy_tools", {"folder": str(location)}, context)["out"]
    return table, [warning.message for warning in context.warnings]


def only_row(folder, files):
    table, warnings = read(written(folder, files))
    assert not warnings and len(table) == 1
    return {name: cells(table, name)[0] for name in table.schema.names}


def packed(kind, files, links):
    stream = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(stream, "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
            for name, target in links.items():
                (member := zipfile.ZipInfo(name)).external_attr = stat.S_IFLNK << 16
                archive.writestr(member, target)
        return stream.getvalue()
    with tarfile.open(fileobj=stream, mode=f"w:{kind}") as archive:
        for name, text in files.items():
            (member := tarfile.TarInfo(f"./{name}")).size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
        for name, target in links.items():
            member = tarfile.TarInfo(f"./{name}")
            member.type, member.linkname = tarfile.SYMTYPE, target
            archive.addfile(member)
    return stream.getvalue()


def test_reads_the_real_wrappers(shared):
    folder = shared / "data" / "galaxy_tools"
    table, warnings = read(folder / "wrappers.tar.gz")
    expected = pd.read_csv(folder / "tools.csv", keep_default_na=False).set_index("path")
    found = table.frame.astype(object).fillna("").set_index("path").loc[expected.index]
    assert not warnings and len(table) == len(expected) == 870
    for ours, theirs in (("id", "tool_id"), ("name", "name"), ("shed_dir", "shed_dir")):
        plain = expected[theirs][~expected[theirs].str.contains("@") & (expected[theirs] != "")]
        assert found[ours][plain.index].tolist() == [" ".join(text.split()) for text in plain]
        assert not found[ours].str.contains("@").any()
    assert [set(cell.split("|")) for cell in found.categories] == [
        set(cell.split("|")) for cell in expected.categories
    ]


def test_reads_the_made_up_tools():
    table, warnings = read(FOLDER / "made-up-tools")
    assert len(table) == 19 and not warnings
    assert all(cells(table, "input_formats")) and all(cells(table, "categories"))


def test_expands_imports_yields_parameters_and_tokens(tmp_path):
    macros = """<macros><import>../base.xml</import>
        <token name="@WHAT@">overridden</token>
        <xml name="input" tokens="format" token_kind="data">
            <param type="@KIND@" format="@FORMAT@"/></xml>
        <macro name="frame" token_quote="__" token_own="bed">
            <inputs><expand macro="input" format="__OWN__"/>
                <expand macro="section"><yield/></expand></inputs>
            <outputs><yield name="results"/><yield name="unused"/></outputs></macro>
    </macros>"""
    base = """<macros><token name="@ABOUT@">sorts @WHAT@</token>
        <xml name="section"><section><yield/></section></xml></macros>"""
    body = """<description>@ABOUT@</description>
        <expand macro="frame" own="gff">
            <expand macro="section"><expand macro="input" format="BAM, sam"/></expand>
            <expand macro="input" format="no file" kind="text"/>
            <token name="results"><data format="@WHAT@"/></token></expand>
        <help><![CDATA[
            It <b>@ABOUT@</b>.
        ]]></help>"""
    own = '<import>macros.xml</import><token name="@WHAT@">reads</token>'
    row = only_row(tmp_path, {"a/t.xml": tool(own, body), "a/macros.xml": macros, "base.xml": base})
    assert (row["description"], row["help"]) == ("sorts reads", "It <b>sorts reads</b>.")
    assert (row["input_formats"], row["output_formats"]) == ("bam|gff|sam", "reads")


def test_finds_every_way_to_name_a_format(tmp_path):
    body = """<inputs><param argument="--in-file" type="data" format="vcf"/>
            <param name="any" type="data_collection"/></inputs>
        <outputs><data format_source="part|in_file"/><data format="auto"/>
            <data format="txt"><change_format><when format="csv"/></change_format></data>
            <collection><discover_datasets ext="png"/></collection></outputs>"""
    row = only_row(tmp_path, {"t.xml": tool("", body)})
    assert (row["input_formats"], row["output_formats"]) == ("data|vcf", "csv|png|txt|vcf")


def test_the_nearest_shed_file_gives_the_categories(tmp_path):
    files = {f"{folder}/t.xml": GOOD for folder in ("a/deep", "a/own", "b", "c")}
    files |= {"a/.shed.yml": "categories: [Text Tools, No]", "a/own/.shed.yml": "categories: Größe"}
    table, warnings = read(written(tmp_path, files | {"c/.shed.yml": "categories: ["}))
    assert cells(table, "categories") == ["No|Text Tools", "Größe", None, None]
    assert cells(table, "shed_dir") == ["a", "a/own", "b", "c"]
    assert len(warnings) == 1 and "c/.shed.yml" in warnings[0]


def doubling(template):
    return "".join(template.format(n=n, next=n + 1) for n in range(40))


EXPAND = '<expand macro="0"/>'
BROKEN = {
    "is broken": "<tool id='t'><help></tool>",
    "entities": "<!DOCTYPE tool [<!ENTITY a 'b'>]><tool id='&a;'/>",
    "not defined": tool("", EXPAND),
    "no value for 'x'": tool('<xml name="0" tokens="x"/>', EXPAND),
    "not in the folder": tool("<import>../outside.xml</import>"),
    "uses itself": tool(f'<xml name="0"><a>{EXPAND}</a></xml>', EXPAND),
    "token or import uses": tool('<token name="T">TT</token>'),
    "far more": tool(
        doubling('<xml name="{n}"><expand macro="{next}"/><expand macro="{next}"/></xml>')
        + '<xml name="40"/>',
        EXPAND,
    ),
    "far more than": tool(
        doubling('<token name="@{n}@">@{next}@@{next}@</token>'), "<help>@0@</help>"
    ),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_wrapper_is_named_and_stops_nothing(cause, tmp_path, monkeypatch):
    monkeypatch.setattr(galaxy_macros, "MOST_ELEMENTS", 10_000)
    others = {"outside.xml": "<macros/>", "in/good.xml": GOOD, "in/test-data/a.xml": "<broken"}
    table, warnings = read(written(tmp_path, {"in/bad.xml": BROKEN[cause], **others}) / "in")
    assert cells(table, "id") == ["good"]
    assert len(warnings) == 1 and "'bad.xml'" in warnings[0] and cause in warnings[0]


def test_a_link_or_a_full_path_does_not_lead_out_of_the_folder(tmp_path):
    files = {"outside.xml": "<macros/>", "in/good.xml": GOOD}
    files["in/a.xml"] = tool("<import>link.xml</import>")
    files["in/b.xml"] = tool(f"<import>{tmp_path}/outside.xml</import>")
    link(written(tmp_path, files) / "in" / "link.xml", tmp_path / "outside.xml")
    table, warnings = read(tmp_path / "in")
    assert cells(table, "id") == ["good"] and len(warnings) == 3


@pytest.mark.parametrize("kind", ["zip", "", "gz", "bz2", "xz"])
def test_reads_archives_and_the_links_in_them(kind, tmp_path):
    files = {
        "r/a/t.xml": tool("<import>m.xml</import>", "<help>@A@</help>"),
        "r/m.xml": '<macros><token name="@A@">linked</token></macros>',
        "r/a/._t.xml": GOOD,
        "../above.xml": GOOD,
    }
    written(tmp_path, {"tools": packed(kind, files, {"r/a/m.xml": "../m.xml"})})
    table, warnings = read(tmp_path / "tools")
    assert (cells(table, "path"), cells(table, "help"), warnings) == (["r/a/t.xml"], ["linked"], [])


def test_fetches_an_archive_only_when_it_runs():
    data = packed("", {"t.xml": GOOD}, {})
    with WikiServer(lambda query: data) as server:  # it packs what it sends
        operator = ReadGalaxyTools(folder=server.address)
        operator.predict({}, RunContext())
        assert operator.is_volatile and not operator.files() and not server.queries
        assert cells(read(server.address)[0], "id") == ["good"]


def test_a_changed_macro_or_shed_file_makes_the_result_stale(tmp_path):
    files = {"t.xml": GOOD, "m.xml": "<macros/>", ".shed.yml": ""}
    watched = ReadGalaxyTools(folder=str(written(tmp_path, files))).files()
    assert {path.name for path in watched} == set(files)


def test_says_why_there_is_no_tool(tmp_path):
    with pytest.raises(PortwireError, match="No tool was read"):
        read(tmp_path)
    with pytest.raises(PortwireError, match="not a zip or tar"):
        read(written(tmp_path, {"t.xml": GOOD}) / "t.xml")


@pytest.mark.parametrize("kind", ["zip", "", "gz"])
def test_a_damaged_archive_gives_rows_or_a_message(kind, tmp_path):
    data, draw, refused = packed(kind, {"t.xml": GOOD, "u.xml": GOOD}, {}), random.Random(1), 0
    for _ in range(150):
        damaged = bytearray(data[: draw.choice([len(data), draw.randrange(len(data)) + 1])])
        damaged[draw.randrange(min(len(damaged), 600))] = draw.randrange(256)
        try:
            assert len(read(written(tmp_path, {"a": bytes(damaged)}) / "a")[0]) in (1, 2)
        except PortwireError:
            refused += 1
    assert refused

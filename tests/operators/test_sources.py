"""Where Retrieve's bytes come from: archives, wildcards and URLs, and their limits."""

import gzip
import json
import subprocess
import sys
import tarfile
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import openpyxl
import pandas as pd
import pytest
from making import apply, cells
from needs import need

from portwire.engine.context import RunContext
from portwire.operators.access.retrieve import Retrieve
from portwire.operators.addresses import without_password
from portwire.ports.errors import PortwireError


def read(file, context=None, **parameters):
    found = apply("retrieve", {"file": str(file), **parameters}, context)["out"]
    return {name: cells(found, name) for name in found.schema.names}


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_files_in_a_zip(tmp_path):
    members = {"README": "hello", "__MACOSX/._a.csv": "x", "in/a.csv": "n\n1"}
    assert read(zipped(tmp_path / "one.zip", members)) == {"n": [1]}
    path = zipped(tmp_path / "two.zip", members | {"in/b.csv.gz": gzip.compress(b"n\n2")})
    with pytest.raises(PortwireError, match="Which file"):
        read(path)
    assert read(path, archive_member="b.csv.gz") == {"n": [2]}
    assert read(path, archive_member="in/*") == {"n": [1, 2], "file": ["in/a.csv", "in/b.csv.gz"]}


def test_a_tar_archive_is_named(tmp_path):
    with tarfile.open(tmp_path / "a.tgz", "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.csv"))
    with pytest.raises(PortwireError, match="tar archive"):
        read(tmp_path / "a.tgz")


def test_a_wildcard_reads_the_files_as_one(tmp_path):
    (folder := tmp_path / "[2024]").mkdir()
    (folder / "a.csv").write_text("code,n\n12,1\n")
    (folder / "b.csv").write_text("n;code;more\n2;007;x\n")
    found = read(folder / "*.csv", context := RunContext())
    expected = {"code": ["12", "007"], "n": [1, 2], "more": [None, "x"], "file": ["a.csv", "b.csv"]}
    assert found == expected and "not all have 'more'" in context.warnings[0].message
    (folder / "c.csv").write_text("n,code\n1,2\n1,2\n1,2,3\n")
    with pytest.raises(PortwireError, match=r"In 'c\.csv': Line 4"):
        read(folder / "*.csv")
    with pytest.raises(PortwireError, match="No file matches"):
        read(folder / "*.tsv")


def test_a_file_beside_its_packed_namesake_is_not_lost(tmp_path):
    (tmp_path / "a.csv").write_text("n\n1")
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"n\n2"))
    for number in (3, 4):
        zipped(tmp_path / f"b{number}.zip", {"a.csv": f"n\n{number}"})
    assert read(tmp_path / "*")["n"] == [1, 2, 3, 4]


def test_a_file_of_another_format_does_not_change_how_the_rest_are_read(tmp_path):
    (tmp_path / "a.csv").write_text("n,day\n1,2024-03-14")
    pd.DataFrame({"n": [2], "day": pd.to_datetime(["2024-03-15"])}).to_parquet(
        tmp_path / "b.parquet"
    )
    found = read(tmp_path / "*")
    assert found["n"] == [1, 2] and found["day"][0] == pd.Timestamp(2024, 3, 14)


@pytest.mark.parametrize("name", ["a.csv.gz", "a.jsonl.gz", "a.xml.gz", "a.jsonl", "a.xml"])
def test_the_head_of_a_long_file_gives_its_schema(tmp_path, name):
    row = {"csv": "1,é{}\n", "jsonl": '{{"n": 1, "s": "é{}"}}\n', "xml": '<r n="1" s="é{}"/>'}
    around = {"csv": "n,s\n{}", "jsonl": "{}", "xml": "<t>{}</t>"}
    kind = name.split(".")[1]
    data = around[kind].format(row[kind].format("x" * 1000) * 3000).encode()
    (path := tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
    assert Retrieve(file=str(path)).predict({}, RunContext())["out"].names == ["n", "s"]


class Files(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path not in ("/moved", "/cut"):
            return super().do_GET()
        self.send_response(302 if self.path == "/moved" else 200)
        self.send_header("Location", "/plain.csv")
        self.send_header("Content-Length", "0" if self.path == "/moved" else "100")
        return self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(Files, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_url(tmp_path, site):
    (tmp_path / "plain.csv").write_text("n,s\n1,x")
    (tmp_path / "é a.json.gz").write_bytes(gzip.compress(b'[{"n": 1, "s": "x"}]'))
    (tmp_path / "api").write_text('[{"n": 1, "s": "x"}]')
    for path in ("plain.csv?v=1", "é a.json.gz", "moved", "api"):
        assert read(f"{site}/{path}") == {"n": [1], "s": ["x"]}, path
    for address, message in [
        (f"{site}/none.csv", "404"),
        (f"{site}/cut", "broke off"),
        ((tmp_path / "plain.csv").as_uri(), "Only http"),
        (site.replace("//", "//me:secret@") + "/plain.csv", "without a password"),
        ("http://[broken", "cannot be fetched"),
    ]:
        with pytest.raises(PortwireError, match=message) as caught:
            read(address)
        assert "secret" not in str(caught.value)


def test_passwords_are_hidden():
    assert without_password("postgresql://me:p@ss@host/db") == "postgresql://me:***@host/db"
    assert (
        without_password("x+y://host:5432/db?Password=a&b=c")
        == "x+y://host:5432/db?Password=***&b=c"
    )
    assert without_password("mysql://me:a/b@host/db") == "mysql://me:***@host/db"
    assert without_password("http://host:80/@me") == "http://host:80/@me"
    assert without_password("me:word@file.csv") == "me:word@file.csv"


CAPPED = """
import json, pathlib, resource, sys
from portwire.engine.context import RunContext
from portwire.operators.access.retrieve import Retrieve
from portwire.ports.errors import PortwireError

resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
messages = {}
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        Retrieve(file=str(path)).run({}, RunContext())
    except PortwireError as error:
        messages[path.name] = str(error)
print(json.dumps(messages))
"""


def sheet_of(rows):
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    return {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f'<office:document-content xmlns:office="{urn}:office:1.0" '
        f'xmlns:table="{urn}:table:1.0"><office:body><office:spreadsheet><table:table '
        f'table:name="a">{rows}</table:table></office:spreadsheet></office:body>'
        "</office:document-content>",
    }


def repeated(rows, columns, value='office:value-type="float" office:value="1"'):
    return (
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell '
        f'table:number-columns-repeated="{columns}" {value}/></table:table-row>'
    )


def test_the_empty_cells_that_fill_a_sheet_do_not_count(tmp_path):
    path = zipped(tmp_path / "a.ods", sheet_of(repeated(2, 1) + repeated(1_048_000, 16_384, "")))
    assert read(path) == {"1": [1]}


def test_files_past_a_limit_are_refused_under_a_memory_cap(tmp_path):
    need(sys.platform == "linux", "the memory cap is Linux's")
    bomb = gzip.compress(bytes(1 << 24)) * 256
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    files = {
        "bomb.csv.gz": (bomb, "would unpack"),
        "twice.csv.gz.gz": (gzip.compress(bomb), "inside an archive"),
        "deep.xml": (b"<a>" * 1_000_000, "nested over 100"),
        "laughs.xml": (
            f'<!DOCTYPE a [<!ENTITY e0 "ha">{laughs}]><a>&e12;</a>'.encode(),
            "entities",
        ),
        "deep.json": (b"[" * 1_000_000, "nested"),
        "deep objects.json": (b'{"a":' * 200 + b"1" + b"}" * 200, "nested over 100"),
        "wide.svm": (b"1 2000000000:1", "position over"),
    }
    expected = {name: message for name, (_, message) in files.items()}
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
    for name in ("bomb.zip", "bomb.xlsx"):
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.csv", bytes(100 << 20))
        expected[name] = "would unpack"
    zipped(tmp_path / "inner.zip", {"a.csv.gz": bomb})
    zipped(tmp_path / "nested.zip", {"a.zip": zipped(tmp_path / "a.zip", {"a": "a"}).read_bytes()})
    zipped(tmp_path / "repeats.ods", sheet_of(repeated(1_000_000, 90)))
    zipped(
        tmp_path / "far.ods", sheet_of(repeated(1, 9000) + repeated(9000, 1, "") + repeated(1, 1))
    )
    spaces = '<table:table-cell office:value-type="string"><text:p><text:s text:c="2000000000"/>'
    zipped(tmp_path / "spaces.ods", sheet_of(spaces))
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(tmp_path / "far.xlsx")
    expected |= {"inner.zip": "would unpack", "nested.zip": "inside an archive"}
    expected |= dict.fromkeys(["repeats.ods", "far.ods", "spaces.ods", "far.xlsx"], "spans over")
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, tmp_path], capture_output=True, text=True, check=False
    )
    assert not done.returncode, done.stderr
    messages = json.loads(done.stdout)
    for name, message in expected.items():
        assert message in messages.get(name, ""), name

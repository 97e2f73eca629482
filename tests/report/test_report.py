"""The report of a run."""

import hashlib
import random
import re
import shlex
import shutil
import sqlite3
from base64 import b64decode, b64encode
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from command import heavy_imports, portwire
from making import built, chain
from selectolax.lexbor import LexborHTMLParser

from portwire import api
from portwire.engine import cache
from portwire.examples import FOLDER
from portwire.ports.errors import PortwireError
from portwire.process import file_format
from portwire.process.model import ROOT, Note, Process
from portwire.report.saving import save_report
from portwire.report.secrets import Secrets

MARKUP = "<img src=x>&amp;\"'</svg>"


@pytest.fixture
def report(tmp_path):
    def report(process, before_saving=lambda: None):
        record = api.run(replace(process, folder=tmp_path)).record
        before_saving()
        save_report(record, tmp_path / "report.html")
        return LexborHTMLParser((tmp_path / "report.html").read_text("utf-8"))

    return report


def reading(file, name="Read"):
    return chain(Process(), ROOT, [(name, "retrieve", {"file": str(file)})])


def checksums(page):
    link = page.css_first("a[download]")
    lines = b64decode(link.attributes["href"].partition(",")[2]).decode() if link else ""
    return {line[66:]: line[:64] for line in lines.splitlines()}


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def test_the_command_writes_a_page_that_needs_nothing_else(tmp_path):
    path = tmp_path / "study.html"
    assert (
        portwire("run", FOLDER / "task-similarity-text.portwire", "--report", path).exit_code == 0
    )
    page = LexborHTMLParser(path.read_text("utf-8"))
    assert page.css_first("h1").text() == "task-similarity-text"
    assert [title.text() for title in page.css("figure title")] == [
        "The process",
        "Process Documents",
    ]
    assert "accuracy 100.00%" in page.css_first("#results").text()
    assert "Cosine similarity" in page.css_first("#operators").text()
    assert f"pandas {pd.__version__}" in page.css_first("#software").text()
    assert page.css_first("#inputs code").text() == sha256(FOLDER / "made-up-tasks.csv")
    assert not page.css("script, link, iframe, object, [style]")
    for node in page.css("[href], [src]"):
        assert (node.attributes.get("href") or node.attributes["src"]).startswith(("#", "data:"))
    (style,) = page.css("style")
    allowed = b64encode(hashlib.sha256(style.text().encode()).digest()).decode()
    policy = page.css_first("meta[http-equiv]").attributes["content"]
    assert policy.startswith("default-src 'none';") and f"'sha256-{allowed}'" in policy


def test_the_manuals_command_and_code_run(tmp_path, monkeypatch):
    (tmp_path / "examples").mkdir()
    for name in ("task-similarity-text.portwire", "made-up-tasks.csv"):
        shutil.copy(FOLDER / name, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    manual = (Path(__file__).parents[2] / "docs" / "reports.md").read_text("utf-8")
    line, code = re.findall(r"```\w+\n(.*?)```", manual, re.DOTALL)
    assert portwire(*shlex.split(line)[1:]).exit_code == 0
    assert "<h1>task-similarity-text</h1>" in Path("study.html").read_text("utf-8")
    exec(code, {})
    assert "<h1>Similar tasks</h1>" in Path("study.html").read_text("utf-8")


def test_a_wrong_place_is_refused_before_the_run(tmp_path):
    for path in (tmp_path / "absent" / "r.html", tmp_path / "r.portwire"):
        done = portwire("run", FOLDER / "task-similarity.portwire", "--report", path)
        assert (done.exit_code, done.stdout, path.exists()) == (2, "", False)


def test_a_report_never_replaces_an_input(tmp_path, report):
    (tmp_path / "report.html").write_text("<p>A page</p>")
    with pytest.raises(PortwireError, match="cannot replace"):
        report(chain(Process(), ROOT, [("Read", "read_documents", {"folder": "."})]))
    assert (tmp_path / "report.html").read_text() == "<p>A page</p>"


def test_users_text_stays_text_and_a_failure_is_told(tmp_path, report):
    (tmp_path / "a&lt;'b.csv").write_text("<i>name</i>,n\n<script>1</script>,1\n")
    process = reading("a&lt;'b.csv", MARKUP)
    process = chain(process, ROOT, [("Lost", "retrieve", {"file": "<u>.csv"})])
    graph = replace(process.graph, notes=(Note(MARKUP, (0, 200), (400, 80)),))
    page = report(replace(process, graph=graph, macros={"<s>": MARKUP}))
    assert not page.css("img, script, u, s, th i")
    assert page.css_first("#macros").text().strip() == f"<s>{MARKUP}"
    assert MARKUP in page.css_first("figure").text()
    assert "<script>1</script>" in page.css_first("#results td").text()
    assert page.css_first("#inputs b").text() == "a&lt;'b.csv"
    assert page.css_first(".badge").text() == "1 error"
    assert "<u>.csv" in page.css_first(".problem.error").text()
    assert "Nothing arrived" in page.css("article")[1].text()


def test_checksums_are_of_what_was_read_at_any_depth_also_from_the_cache(
    tmp_path, report, monkeypatch
):
    monkeypatch.setattr(cache, "DEAR_SECONDS", 0)
    read = ["looped/a.csv", "looped/b.csv", "texts/c.txt", "named.csv", "inner.csv"]
    for number, name in enumerate([*read, "listed/d.csv", "off.csv"]):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"x,y\n{number},1\n")
    file_format.save(reading(tmp_path / "inner.csv"), tmp_path / "other.portwire")
    with closing(sqlite3.connect(tmp_path / "base.db")) as base:
        base.execute("CREATE TABLE t AS SELECT 1 AS x")
    boxes = [
        ("Loop", "loop", {"over": "files", "folder": "looped", "macro": "file_path"}),
        ("Listing", "loop", {"over": "files", "folder": "listed"}),
        ("Texts", "read_documents", {"folder": "texts"}),
        ("Other", "execute_process", {"file": "other.portwire"}),
        ("Base", "read_database", {"database": "base.db", "query": "SELECT * FROM t"}),
        ("Off", "retrieve", {"file": "off.csv"}),
    ]
    process = built(Process(macros={"stem": "named"}), ROOT, boxes, "Loop:out 1 > res 1")
    process = chain(process, "Loop", [("Each", "retrieve", {"file": "%{file_path}"})])
    process = chain(process, "Listing", [("Named", "retrieve", {"file": "%{stem}.csv"})])
    process = process.with_node(replace(process.nodes["Off"], disabled=True))
    expected = {name: sha256(tmp_path / name) for name in (*read, "other.portwire", "base.db")}
    for _ in range(2):
        assert checksums(page := report(process)) == expected
        assert not page.css(".problem.error")


def test_a_file_that_changed_after_the_run_gets_no_checksum(tmp_path, report):
    (path := tmp_path / "a.csv").write_text("x\n1\n")
    page = report(reading("a.csv"), lambda: path.write_text("x\n22\n"))
    assert checksums(page) == {}
    assert "changed since it was read" in page.css_first(".problem.warning").text()


def test_no_secret_appears(tmp_path, report, monkeypatch):
    monkeypatch.setenv("SALES_PASSWORD", "Zq1-variable")
    cells = ["Zq1-variable", "x " * 66 + "Zq2-a-rather-long-macro", "https://u:Zq9@example.org/"]
    (tmp_path / "a.csv").write_text("\n".join(["x,y", *(f"{cell},1" for cell in cells)]))
    process = chain(reading("a.csv"), ROOT, [("Same", "retrieve", {"file": "a.csv"})])
    boxes = [
        ("Set", "set_macro", {"macro": "dbPassword", "value": "Zq3"}),
        ("Base", "read_database", {"database": "postgresql://me:Zq4/@x@localhost/d"}),
        ("Typo", "read_database", {"password_variable": "Zq5 typed"}),
        ("Right", "read_database", {"password_variable": "SALES_PASSWORD"}),
        ("Web", "retrieve", {"file": "https://example.org/a.csv?page=2&sig=%{s}&api_key=Zq6"}),
    ]
    process = built(process, ROOT, boxes)
    for name, _, _ in boxes[1:]:
        process = process.with_node(replace(process.nodes[name], disabled=True))
    note = Note("Log in with Server=h;Uid=me;Pwd=Zq7-note; first", (0, 200), (90, 80))
    macros = {"API_TOKEN": "Zq2-a-rather-long-macro", "s": "Zq8-signature", "max_tokens": "1500"}
    page = report(replace(process, macros=macros, graph=replace(process.graph, notes=(note,))))
    assert (
        "Zq" not in page.html.replace(page.css_first("a[download]").html, "").partition("<body")[2]
    )
    for kept in ("1500", "SALES_PASSWORD", "postgresql://me:***@localhost/d", "?page=2&sig=***"):
        assert kept in page.text()


@pytest.mark.parametrize(
    "text",
    [
        "https://example.org:8080/a@b?q=1",
        "min_token_length=3",
        "token == 'a'",
        "keywords=2",
        "a@b.c",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert Secrets().hide(text) == text


def test_any_password_in_an_address_is_hidden():
    draw = random.Random(5)
    for _ in range(300):
        password = "Z" + "".join(draw.choices("XYZ09@/:?#&=%.!", k=draw.randrange(20)))
        assert (
            Secrets().hide(f"at mysql://me:{password}@host/db now")
            == "at mysql://me:***@host/db now"
        )


def test_the_editor_can_name_reports_and_draw_without_heavy_libraries():
    assert not heavy_imports("portwire.report.saving, portwire.report.process_drawing")

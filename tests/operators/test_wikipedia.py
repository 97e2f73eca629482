import json
import threading
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest
from making import apply, cells, table
from wiki_server import WikiServer, every_page_exists

from portwire.engine.context import RunContext
from portwire.engine.status import Stopped
from portwire.operators.access import mediawiki
from portwire.operators.access.read_wikipedia import ReadWikipedia
from portwire.ports.errors import PortwireError


@pytest.fixture
def recorded(shared):
    files = (shared / "data" / "mediawiki_api").glob("*.json")
    return {file.stem: json.loads(file.read_text(encoding="utf-8")) for file in files}


@pytest.fixture
def clock(monkeypatch):
    """Waiting takes no time."""
    fake = SimpleNamespace(now=0.0, monotonic=lambda: fake.now)
    fake.sleep = lambda seconds: setattr(fake, "now", fake.now + seconds)
    monkeypatch.setattr(mediawiki, "time", fake)
    return fake


def replaying(recorded):
    def named(query):
        return {k: v for k, v in query.items() if v and (k == "titles" or k.endswith("continue"))}

    return lambda query: next(
        one["response"] for one in recorded.values() if named(one["request"]) == named(query)
    )


def after(*answers):
    waiting = list(answers)
    return lambda query: waiting.pop(0) if waiting else every_page_exists(query)


def read(answer, titles, context=None, **settings):
    context, inputs = context or RunContext(), {}
    if isinstance(titles, list):
        inputs = {"exa": table({"name:nominal": titles})}
        settings |= {"titles_from": "column", "title_column": "name"}
    else:
        settings["titles"] = titles
    with WikiServer(answer) as server:
        rows = apply(
            "read_wikipedia", {"api_address": server.address, **settings}, context, **inputs
        )
    columns = {name: cells(rows["out"], name) for name in rows["out"].schema.names}
    warnings = [warning.message for warning in context.warnings]
    return SimpleNamespace(**columns, warnings=warnings, server=server)


@pytest.mark.parametrize(
    ("name", "requests"), [("extract_full", 1), ("extract_intro", 1), ("continuation_1", 3)]
)
def test_gives_the_recorded_text(name, requests, recorded):
    (page,) = recorded[name]["response"]["query"]["pages"].values()
    found = read(replaying(recorded), page["title"])
    assert (found.text, found.status, found.warnings) == ([page["extract"]], ["found"], [])
    assert len(found.server.queries) == requests


def test_follows_a_redirect(recorded):
    found = read(replaying(recorded), "Adams, Douglas")
    assert (found.title, found.page) == (["Adams, Douglas"], ["Douglas Adams"])
    assert found.revision == ["810162769"] and "Douglas Noel Adams" in found.text[0]


@pytest.mark.parametrize(
    ("title", "status"),
    [("gobbilygook", "missing"), ("Douglas Adams (disambiguation)", "ambiguous")],
)
def test_a_page_without_an_article_keeps_its_row_and_is_named(title, status, recorded):
    found = read(replaying(recorded), title)
    assert (found.title, found.text, found.status) == ([title], [None], [status])
    assert len(found.warnings) == 1 and title in found.warnings[0]


def test_traces_each_title_through_normalisation_and_redirects():
    steps = {
        "normalized": [{"from": "hash_map", "to": "Hash map"}],
        "redirects": [
            {"from": a, "to": b} for a, b in (("Hash map", "Hash"), ("A", "B"), ("B", "A"))
        ],
        "pages": {"1": {"title": "Hash", "extract": "Text"}, "-1": {"title": "<", "invalid": ""}},
    }
    found = read(lambda query: {"query": steps}, "hash_map\r\n\n Hash |A|<")
    assert found.text == ["Text", "Text", None, None]
    assert found.status == ["found", "found", "invalid", "invalid"]


@pytest.mark.parametrize(("only_introduction", "requests"), [(False, 45), (True, 3)])
def test_asks_for_each_title_once_and_keeps_the_rows_in_order(only_introduction, requests):
    titles = [f"Größe & C++ {place % 45}" for place in range(60)]
    found = read(every_page_exists, [*titles, None, "a|b"], only_introduction=only_introduction)
    assert found.text == [f"All about {title}." for title in titles] + [None, None]
    assert found.status[-2:] == ["invalid"] * 2 and len(found.server.queries) == requests


def test_long_titles_do_not_make_too_long_an_address():
    titles = ["語" * 80 + str(place) for place in range(20)]
    found = read(every_page_exists, titles, only_introduction=True)
    assert all(found.text) and len(found.server.queries) == 3


def test_no_rows_need_no_request():
    found = read(every_page_exists, [])
    assert found.text == found.server.queries == []


def test_says_who_asks_and_yields_to_a_lagging_server():
    server = read(every_page_exists, "A", contact="me@example.invalid\r\nX: ü").server
    assert server.agents[0].startswith("Portwire/") and "me@example.invalid%0D" in server.agents[0]
    assert {"maxlag": "5", "explaintext": "1", "redirects": "1"}.items() < server.queries[0].items()


@pytest.mark.parametrize(
    ("answer", "seconds"),
    [
        ((429, {"Retry-After": "30"}, b""), 30),
        ((503, {"Retry-After": "soon"}, b""), 5),
        ((200, {"Retry-After": "12"}, {"error": {"code": "maxlag"}}), 12),
        ((200, {"Content-Length": "9"}, {"query": {}}), 5),
    ],
)
def test_waits_as_long_as_it_is_told(answer, seconds, clock):
    assert read(after(answer), "A").text == ["All about A."]
    assert clock.now == pytest.approx(seconds, abs=0.1)


def test_reads_a_date_to_retry_after(clock):
    read(after((429, {"Retry-After": formatdate(time.time() + 100, usegmt=True)}, b"")), "A")
    assert 60 < clock.now < 101


@pytest.mark.parametrize(("header", "waited"), [("1", 5 + 10 + 20 + 40), ("3600", 0)])
def test_gives_up_on_a_server_that_stays_busy(header, waited, clock):
    with pytest.raises(PortwireError, match=r"HTTP 429.*Try again in"):
        read(lambda query: (429, {"Retry-After": header}, b""), "A")
    assert clock.now == pytest.approx(waited, abs=0.5)


def test_stop_ends_a_wait(clock):
    context = RunContext()
    context.on_progress = lambda share: clock.now > 1 and context.stop.set()
    with pytest.raises(Stopped):
        read(after((429, {"Retry-After": "100"}, b"")), "A", context)
    assert clock.now < 2


def test_boxes_that_run_at_once_still_ask_in_turn():
    busy, overlaps = threading.Lock(), []

    def slowly(query):
        overlaps.append(busy.locked())
        with busy:
            time.sleep(0.03)
        return every_page_exists(query)

    list(RunContext(threads=3).map(lambda title, _: read(slowly, title), "ABC", None))
    assert overlaps == [False] * 3


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (b"<html>Sign in</html>", "does not answer as"),
        ([1], "does not answer as"),
        ({"query": {"pages": [{}]}}, "does not answer as"),
        ({"error": {"code": "x", "info": "Not allowed."}}, "refuses: Not allowed"),
        ({"query": {}, "continue": {"excontinue": 1}}, "does not end"),
        ((403, {}, b""), "HTTP 403"),
        ((302, {"Location": "/elsewhere"}, b""), "HTTP 302"),
    ],
)
def test_a_wrong_answer_gets_a_message(answer, message):
    with pytest.raises(PortwireError, match=message):
        read(lambda query: answer, "A")


def test_the_check_sends_nothing():
    with WikiServer(every_page_exists) as server:
        operator = ReadWikipedia(titles="A", api_address=server.address)
        assert operator.predict({}, RunContext())["out"].names[:2] == ["title", "text"]
        assert operator.is_volatile and not server.queries


def test_the_language_cannot_change_the_host():
    assert ReadWikipedia(language="zh-min-nan").address.startswith(
        "https://zh-min-nan.wikipedia.org/"
    )
    for language in ("", "a.invalid/", "en#", "x@y", "en:80", "en\\", "en\nde", "ｅｎ"):
        with pytest.raises(PortwireError, match="no language code"):
            ReadWikipedia(titles="A", language=language).predict({}, RunContext())

"""The structure of imported processes. Each class has its cases in `rapidminer/`."""

import json
import shutil
import socket
from itertools import combinations
from pathlib import Path

import pytest
from command import portwire as command
from making import cells, result
from rapidminer.steps import ROWS, filtered
from rapidminer.writing import edge, op, write

from portwire import api
from portwire.api import parse
from portwire.engine.check import check
from portwire.engine.import_coverage import coverage_of
from portwire.ports.errors import PortwireError
from portwire.process import file_format
from portwire.process.wiring import ports_of
from portwire.rapidminer.grids import values_of
from portwire.rapidminer.manual import with_tables
from portwire.rapidminer.repository import Repository

READ = (
    '<operator class="retrieve" name="Read">'
    + '<parameter key="repository_entry" value="d"/></operator>'
)
ROLE = '<operator class="set_role" name="Role"/>'
WIRE = '<connect from_op="Read" from_port="output" to_op="Role" to_port="example set input"/>'
HEAD = '<?xml version="1.0" encoding="UTF-8"?>'


def whole(level, context=""):
    main = f'<operator class="process" name="Process"><process>{level}</process></operator>'
    return f"<process><context>{context}</context>{main}</process>"


def opened(text, folder=Path()):
    return parse(text.encode(), folder)


def overlaps(graph):
    def area(node):
        (x, y), ports = node.position, max(*map(len, ports_of(graph, node.name, None)), 2)
        return x - 28, y - 36, x + 140, y + 20 * ports + 42

    pairs = combinations(map(area, graph.nodes), 2)
    own = [(a, b) for a, b in pairs if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]]
    return own + [
        pair for node in graph.nodes for inner in node.subprocesses for pair in overlaps(inner)
    ]


@pytest.mark.parametrize(
    ("text", "boxes", "wires"),
    [
        (READ, 1, 0),
        (f"\n {HEAD}\n{whole(READ)}", 1, 0),
        (f"Try this, Q&A <3\n{HEAD}{whole(READ + ROLE + WIRE)}\nIt is < 1 s & simple.", 2, 1),
        (READ + ROLE + WIRE, 2, 1),
        (f"<process>{READ}{ROLE}{WIRE}</process>", 2, 1),
        (f"{HEAD}<process>{READ}</process>\n{HEAD}<process>{READ}</process>", 2, 0),
        (READ.replace(" name", "\xa0name"), 1, 0),
    ],
)
def test_fragments_open(text, boxes, wires):
    graph = opened(text).graph
    assert (len(graph.by_name), len(graph.wires), overlaps(graph)) == (boxes, wires, [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<process><operator", "XML is broken"),
        (whole(READ + ROLE)[:-25], "XML is broken"),
        (READ + ROLE[:-5], "XML is broken"),
        ("<html/>", "not a RapidMiner process"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><process>&b;</process>', "entities"),
        ('Hello <!DOCTYPE a [<!ENTITY b SYSTEM "secret.txt">]>' + READ, "entities"),
        ('<operator class="subprocess"><process>' * 100_000, "nest more than"),
        (
            whole('<operator class="subprocess"><process>' * 42 + "</process></operator>" * 42),
            "nest more",
        ),
        (
            whole('<operator class="branch"><process>' * 25 + "</process></operator>" * 25),
            "would nest",
        ),
        (whole(ROLE * 10_001), "over 10,000 operators"),
    ],
    ids=range(10),
)
def test_bad_xml_is_refused(text, message):
    with pytest.raises(PortwireError, match=message):
        opened(text)


def test_notes_become_plain_text():
    free = '<description x="100" y="200" width="200" height="100" color="green">'
    free += "A&lt;br&gt;&lt;b&gt;b&lt;/b&gt; &amp;#233;</description>"
    attached = '<operator class="set_role" name="Role" x="40" y="40">'
    attached += "<description>Under it</description></operator>"
    process = opened(whole(free + attached + "<description>Version 5: 1 &lt; 2</description>"))
    first, second, third = process.graph.notes
    assert (first.text, first.colour, first.position, first.size) == (
        "A\nb é",
        "green",
        (135, 270),
        (270, 135),
    )
    x, y = process.nodes["Role"].position
    assert second.text == "Under it" and second.covers((x, y + 100))
    assert third.text == "Version 5: 1 < 2" and third.position[1] > 405


def test_what_is_not_honoured_says_so_and_the_rest_runs(tmp_path):
    inside = {"a:sink": filtered(edge("a source"), "id.eq.1")}
    unknown = op(
        "some:thing", {"k": 1, "l": [("a", "b")]}, {"in": ROWS}, {}, inside, name="Unknown"
    )
    setting = op("naive_bayes", {"unheard_of": True}, {"training set": ROWS}, name="Setting")
    port = op("k_nn", {}, {"training set": ROWS}, name="Port")
    off = op("other:thing", activated=False)
    results = [unknown["x"], setting["model"], port["no such port"], filtered(ROWS, "id.eq.2")]
    process = api.load(path := write(tmp_path, results, [off]))
    outcome = api.run(process)
    assert list(outcome.results) == ["res 4"]
    assert {"Unknown", "Setting", "Port"} <= {problem.operator for problem in outcome.problems}
    node = process.nodes["Unknown"]
    assert node.parameters == {"k": "1", "l": [["a", "b"]]}
    assert [len(graph.wires) for graph in node.subprocesses] == [0, 2]
    assert file_format.save(process, tmp_path / "p.portwire") == api.load(tmp_path / "p.portwire")
    report = json.loads(command("check", path, "--json").stdout)
    assert report["unsupported"] == ["k_nn", "naive_bayes", "some:thing"]


def test_a_learner_that_differs_names_what_it_does_not_use(tmp_path):
    tree = op("concurrency:parallel_decision_tree", {"confidence": 0.3, "minimal_gain": "1.0E-2"})
    coverage = coverage_of(api.load(write(tmp_path, [tree["model"]])))
    assert not coverage.unsupported
    assert coverage.approximate[0].caveat.endswith("Not used: 'confidence' = '0.3'.")


@pytest.mark.parametrize(
    ("inside", "is_supported"), [("text:tokenize", True), ("text:extract_length", False)]
)
def test_a_loop_over_documents_runs_only_if_one_round_is_as_good(tmp_path, inside, is_supported):
    documents = op("text:data_to_documents", {}, {"example set": ROWS})["documents"]
    step = op(inside, {}, {"document": edge("single")})["document"]
    loop = op("loop_collection", {}, {"collection": documents}, {"output 1": step})
    coverage = coverage_of(api.load(write(tmp_path, [loop["output 1"]])))
    assert (not coverage.unsupported) == is_supported


def test_another_stop_list_is_said_on_the_box(tmp_path):
    step = op("text:filter_stopwords_english")["document"]
    (box,) = coverage_of(api.load(write(tmp_path, [step]))).approximate
    assert "stop words is another" in box.caveat


def test_nothing_passes_a_disabled_operator():
    out = '<connect from_op="Role" from_port="example set output" to_port="result 1"/>'
    graph = opened(whole(READ + ROLE.replace("/>", ' activated="false"/>') + WIRE + out)).graph
    assert graph.by_name["Role"].disabled and [wire.target.node for wire in graph.wires] == ["Role"]


def test_store_and_retrieve_keep_their_order_with_the_cache_on(tmp_path):
    stores, results = [], []
    for location, condition in (
        ("//Repo/work/data/x", "id.le.%{cut}"),
        ("../data/x", "id.gt.%{cut}"),
    ):
        stores.append(
            op("store", {"repository_entry": location}, {"input": filtered(ROWS, condition)})
        )
        results.append(op("retrieve", {"repository_entry": "/work/data/x"})["output"])
    path = write(tmp_path, results, stores)
    for n in (1, 3, 1):
        outcome = api.run(api.load(path, macros={"cut": n}))
        assert [len(rows) for rows in outcome.results.values()] == [n, 4 - n], outcome.problems


@pytest.mark.parametrize(
    "location", ["../../x", "//Repo/../../x", r"..\..\x", "/x", "%{up}/x", "a/../x"]
)
def test_a_store_stays_in_its_folder(location, tmp_path):
    assert (
        Repository(tmp_path, {"up": "../.."}, [location]).file_to_write(location)
        == "repository/x.pwdata"
    )


def test_the_context_is_read_and_written(tmp_path):
    (tmp_path / "d.csv").write_text("a\n7\n")
    context = "<input><location>../d</location></input><output><location>kept</location></output>"
    (tmp_path / "p.rmp").write_text(
        whole('<connect from_port="input 1" to_port="result 1"/>', context)
    )
    assert cells(result(api.load(tmp_path / "p.rmp", bind={"d": tmp_path / "d.csv"})), "a") == [7]
    later = opened(
        whole(
            READ.replace('"d"', '"kept"')
            + '<connect from_op="Read" from_port="output" to_port="result 1"/>'
        ),
        tmp_path,
    )
    assert cells(result(later), "a") == [7]


def test_network_paths_are_left_to_relink(tmp_path):
    loops = [
        op("loop_files", {"directory": path}, name=path[0]) for path in (r"\\host\a", "%{base}")
    ]
    process = api.load(write(tmp_path, [], loops, {"base": "//host/b"}))
    assert (process.nodes["\\"].parameters["folder"], process.macros["base"]) == (
        "host/a",
        "host/b",
    )


@pytest.mark.parametrize(
    ("text", "are_whole", "values"),
    [
        ("[0.1;0.5;2;linear]", False, "0.1 0.3 0.5"),
        ("[1;3;4;linear]", True, "1 2 3"),
        ("[0.005;5;3;logarithmic]", False, "0.005 0.05 0.5 5"),
        ("[0;8;2;logarithmic (legacy)]", False, "0 2 8"),
        ("a, b", False, "a b"),
    ],
)
def test_grids(text, are_whole, values):
    assert values_of(text, are_whole) == values.split()


def test_the_manual_is_up_to_date():
    page = (Path(__file__).parents[1] / "docs" / "rapidminer.md").read_text("utf-8")
    assert page == with_tables(page), "Run docs/make_reference.py."


def test_public_processes_open_check_and_convert(shared, tmp_path, monkeypatch):
    reached = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: reached.append(address))
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: reached.append(address))
    folder, supported = shared / "rapidminer" / "processes", 0
    paths = [path for path in folder.rglob("*") if path.suffix in (".rmp", ".xml")]
    for path in paths:
        process = api.load(path)
        assert not [p for p in check(process).problems if "unexpectedly" in p.message], path
        assert not overlaps(process.graph), path
        saved = file_format.save(process, tmp_path / "p.portwire")
        assert api.load(tmp_path / "p.portwire") == saved, path
        supported += not coverage_of(process).unsupported
    assert (len(paths), reached) == (200, [])
    assert supported >= 130


def test_a_public_process_gives_the_accuracy_that_its_author_recorded(shared, tmp_path):
    folder = shared / "rapidminer" / "processes" / "FreddieAbad+Entrega-Text-Mining"
    path = shutil.copy(folder / "3-EntrenamientoModeloNB.rmp", tmp_path)
    name = "DatosModelo009.xlsx"
    process = api.load(path, bind={name: shared / "data" / "review_vectors" / name})
    performance = result(process, "Cross Validation (9):performance 1")
    assert f"{performance.criteria['accuracy']:.2%}" == "87.09%"

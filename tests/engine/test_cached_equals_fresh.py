"""After any edits, changed files and restarts, a cached run equals a fresh one.

PORTWIRE_TEST_SEEDS=200 makes it a long search.
"""

import os
import random
from contextlib import suppress
from dataclasses import replace
from uuid import uuid4

import pytest
from making import built, chain, table, wired
from mutating import ROUNDS
from sameness import plain

import portwire
from portwire.engine import cache as cache_module
from portwire.engine.cache import Cache
from portwire.engine.check import check
from portwire.engine.evaluation import Evaluation
from portwire.ports import codec
from portwire.ports.errors import PortwireError
from portwire.process import edits, file_format, nesting
from portwire.process.history import History
from portwire.process.model import EDGE, ROOT, End, Outlet, Process, Wire
from portwire.process.wiring import visible_ports

WORDS = ["red", "tan", "oak", "elm", "cod", "eel", "Ant", "Bee"]
INP = End("", "inp 1")


def formula(expression):
    return {"function_descriptions": [{"name": "n", "expression": expression}]}


def above(limit):
    return {"filters_list": [{"column": "n", "comparator": "gt", "value": limit}]}


def each(name, *values):
    return [{name: value} for value in values]


CHOICES = {
    "retrieve": each("guess_text", True, False),
    "generate_attributes": [
        formula(text)
        for text in ("n * %{by}", "n + rand()", "n + %{rows}", 'n + length(macro("by"))', "n + 1")
    ],
    "filter_examples": [above(limit) for limit in ("0", "3", "%{by}", "1000")],
    "sample": each("sample_size", 4, 9, "%{by}", 500) + each("use_local_random_seed", True, False),
    "set_macro": each("value", "2", "3", "%{by}1") + each("macro", "by", "other"),
    "extract_macro": each("macro", "rows", "by"),
    "loop": each("number_of_iterations", 1, 2, 3)
    + each("results", "one table", "collection", "handed to the next round"),
    "branch": each("expression", "true", "%{by} > 2", "%{rows} > 5"),
    "remember": each("name", "value", "other"),
    "process_documents": each("vector_creation", "TF-IDF", "Term Occurrences")
    + each("prune_method", "none", "absolute"),
    "filter_stopwords": each("source", "file", "none") + each("case_sensitive", True, False),
    "cross_validation": each("number_of_folds", 2, 3, "%{by}"),
    "naive_bayes": each("distribution", "gaussian", "multinomial"),
    "execute_process": each("set_macros", [], [{"name": "by", "value": "%{by}"}]),
    "data_to_similarity_data": each("self_pairs", True, False) + each("only_top_k", True, False),
    "shuffle": [{}],
}
INSERTED = ["generate_attributes", "filter_examples", "sample", "extract_macro", "shuffle"]


class Files:
    """Each is rewritten at the same size, and gets its old time back."""

    def __init__(self, folder, rng):
        self.folder, self.rng = folder, rng
        (folder / "parts").mkdir()
        self.changes = [self.rows, self.stop_list, self.part, self.nested, self.stored]
        for change in (*self.changes, self.part):
            change()

    def _write(self, name, data):
        (path := self.folder / name).write_bytes(data)
        os.utime(path, (1e9, 1e9))

    def _csv(self, count):
        rng = self.rng
        lines = (
            f"{rng.randint(1, 9)},{'ab'[row % 2]},{' '.join(rng.choices(WORDS, k=5))}\n"
            for row in range(count)
        )
        return f"n,class,text\n{''.join(lines)}".encode()

    def rows(self):
        self._write("rows.csv", self._csv(12))

    def stop_list(self):
        self._write("stop.txt", "\n".join(self.rng.sample(WORDS, 2)).encode())

    def part(self):
        self._write(f"parts/{self.rng.randrange(4)}.csv", self._csv(3))

    def nested(self):
        steps = [
            ("Read", "retrieve", {"file": "parts/*.csv"}),
            ("Add", "generate_attributes", formula(f"n * %{{by}} + {self.rng.randrange(9)}")),
        ]
        process = chain(Process(macros={"by": "7"}, folder=self.folder), ROOT, steps)
        self._write("nested.portwire", file_format.dumps(process).encode())

    def stored(self):
        with (self.folder / "kept.pwdata").open("wb") as stream:
            codec.write(table({"n:integer": self.rng.sample(range(9), 6)}), stream)
        os.utime(self.folder / "kept.pwdata", (1e9, 1e9))


def start(folder):
    columns = [{"column": "class", "role": "label"}, {"column": "text", "type": "text"}]
    boxes = [
        ("Set", "set_macro", {"macro": "other", "value": "3"}),
        ("Read", "retrieve", {"file": "rows.csv", "columns": columns}),
        ("Count", "extract_macro", {"macro": "rows"}),
        ("Filter", "filter_examples", above("0")),
        ("Words", "process_documents", {"keep_source_text": False}),
        ("Folds", "cross_validation", {"number_of_folds": 2}),
        ("Pairs", "data_to_similarity_data", {}),
        ("Stored", "retrieve", {"file": "kept.pwdata"}),
        ("Keep", "remember", {}),
        ("Loop", "loop", {"number_of_iterations": 2}),
        ("Last", "recall", {}),
        ("If", "branch", {}),
        ("Files", "loop", {"over": "files", "folder": "parts", "macro": "file"}),
        ("Call", "execute_process", {"file": "nested.portwire"}),
        ("Draw", "sample", {"sample_size": 4}),
        ("Texts", "read_documents", {"folder": "parts", "file_pattern": "*.csv"}),
    ]
    process = built(
        Process(macros={"by": "2", "rows": "1"}, folder=folder, opener=portwire.load),
        ROOT,
        boxes,
        *("Read:out > Count:exa", "Count:exa > Filter:exa", "Filter:exa > Words:exa"),
        *("Words:exa > Folds:exa", "Words:exa > Pairs:exa", "Stored:out > Keep:inp"),
        *("Filter:exa > Loop:inp 1", "Last:out > If:inp 1", "Call:out 1 > Draw:exa"),
    )
    steps = [("Split", "tokenize", {}), ("Stop", "filter_stopwords", {"file": "stop.txt"})]
    process = chain(process, "Words", steps, End("", "doc"))
    process = edits.set_parameters(process, "Stop", {"source": "file"})
    process = built(
        process,
        "Folds",
        [("Learn", "naive_bayes", {}), ("Apply", "apply_model", {}), ("Score", "performance", {})],
        *("tra > Learn:tra", "Learn:mod > Apply:mod", "tes > Apply:unl", "Learn:mod > mod"),
        *("Apply:lab > Score:lab", "Score:per > per 1"),
    )
    process = chain(process, "Loop", [("Some", "sample", {"sample_size": 9})], INP)
    times = "Times", "generate_attributes", formula("n * %{by}")
    process = chain(process, "Loop", [("Get", "recall", {}), times, ("Put", "remember", {})])
    process = built(
        process,
        "If",
        [("Plus", "generate_attributes", formula("n + %{other}"))],
        *("the 1 > Plus:exa", "Plus:exa > the 1", "els 1 > els 1"),
    )
    process = chain(process, "Files", [("Part", "retrieve", {"file": "%{file}"})])
    ends = "Folds:per 1", "Pairs:sim", "Loop:out 1", "If:out 1", "Files:out 1", "Draw:exa"
    return wired(process, *(f"{end} > res {place}" for place, end in enumerate(ends, 1)))


def edited(process, rng):
    """Raises `PortwireError` for an edit that the editor would refuse."""
    node = rng.choice(list(process.nodes.values()))
    level, new = process.levels[node.name], f"Box {rng.randrange(10**6)}"
    graph = process.graph_at(level)
    wire = rng.choice(graph.wires) if graph.wires else None
    match rng.choice(["parameter"] * 5 + list("msrdiwucxv")):
        case "parameter":
            node = rng.choice([n for n in process.nodes.values() if n.operator in CHOICES])
            return edits.set_parameters(process, node.name, rng.choice(CHOICES[node.operator]))
        case "m":
            return replace(process, macros={**process.macros, "by": str(rng.randint(2, 4))})
        case "s":
            return replace(process, seed=rng.randrange(3))
        case "r":
            return edits.rename(process, node.name, new)
        case "d":
            return edits.set_disabled(process, [node.name], not node.disabled)
        case "i" if wire:
            key = rng.choice(INSERTED)
            box = new, key, rng.choice(CHOICES[key])
            return built(
                process, level, [box], f"{wire.source} > {new}:exa", f"{new}:exa > {wire.target}"
            )
        case "w":
            return nesting.wrap(process, level, [node.name])[0]
        case "u" if node.operator == "subprocess":
            return nesting.unwrap(process, node.name)[0]
        case "c" if wire:
            port = rng.choice(visible_ports(process, level, node.name).outputs)
            return edits.connect(process, level, Wire(End(node.name, port.name), wire.target))
        case "x" if wire:
            return edits.remove(process, level, wires=[wire])
        case "v" if node.subprocesses:
            return replace(process, shown_rounds={node.name: rng.randrange(3)})
    return process


def any_outlet(process, rng):
    name = rng.choice(list(process.nodes))
    if is_inside := bool(process.nodes[name].subprocesses) and rng.random() < 0.3:
        ports = visible_ports(process, name, EDGE).outputs
    else:
        ports = visible_ports(process, process.levels[name], name).outputs
    return Outlet(name, rng.choice(ports).name, is_inside)


def seen(process, cache, outlet):
    """All that a user is shown of a run, or of a look at one port."""
    evaluation = Evaluation(process, cache)
    if outlet:
        flows = {outlet: evaluation.compute(outlet)}
    else:
        flows = {port: evaluation.flows.get(at) for port, at in evaluation.run().items()}
    evaluation.keep_on_disk()
    said = sorted((str(p), p.severity, repr(p.fixes)) for p in evaluation.problems)
    assert not [p.traceback for p in evaluation.problems if "unexpectedly" in p.message]
    return said, {port: flow and plain(flow.value) for port, flow in flows.items()}


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_a_cached_run_equals_a_fresh_one(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(cache_module, "DEAR_SECONDS", 0)
    rng, cache, predictions = random.Random(seed), Cache(tmp_path / "cache"), {}
    files, history = Files(tmp_path, rng), History(start(tmp_path))
    said, results = seen(history.process, cache, None)
    assert all(results.values()), said
    for _ in range(40 if seed else 14):
        match rng.choice(["edit"] * 5 + ["undo", "undo", "file", "file", "restart"]):
            case "edit":
                with suppress(PortwireError):
                    history.record(edited(history.process, rng), "Edit")
            case "undo":
                history.undo()
            case "file":
                rng.choice(files.changes)()
            case "restart":
                cache = Cache(tmp_path / "cache")
        process = replace(history.process, moment=uuid4().hex)
        outlet = any_outlet(process, rng) if rng.random() < 0.5 else None
        assert seen(process, cache, outlet) == seen(process, None, outlet)
        assert check(process, predictions).problems == check(process).problems


def test_each_kind_of_change_alone_reaches_its_result(tmp_path):
    """A random sequence may hide one change behind another."""
    files, process, cache = Files(tmp_path, random.Random(0)), start(tmp_path), Cache()

    def edit(function, *arguments, **named):
        return lambda: function(process, *arguments, **named)

    for port, change in (
        ("Words:wor", files.rows),
        ("Words:wor", files.stop_list),
        ("Words:wor", edit(edits.set_parameters, "Stop", {"source": "none"})),
        ("Files:out 1", files.part),
        ("Call:out 1", files.nested),
        ("Last:out", files.stored),
        ("Last:out", edit(replace, macros={"by": "5"})),
        ("Loop:out 1", edit(replace, seed=1)),
        ("If:out 1", edit(edits.set_parameters, "Set", {"value": "8"})),
        ("If:out 1", edit(edits.set_disabled, ["Plus"], True)),
    ):
        before = seen(process, cache, outlet := Outlet(*End.parse(port)))
        process = change() or process
        assert before != seen(process, cache, outlet) == seen(process, None, outlet), port

"""Each example gives the same results in the editor's worker, the command line and Python."""

import json
import runpy
import shutil
import threading
from itertools import count
from queue import SimpleQueue

import pytest
from command import portwire as command
from sameness import plain

import portwire
from portwire import api, script
from portwire.engine.client import Client
from portwire.engine.export import summary, write_value
from portwire.engine.messages import Request
from portwire.engine.schedule import schedule
from portwire.examples import EXAMPLES, FOLDER
from portwire.ports import codec
from portwire.ports.runner import INLINE
from portwire.process.model import ROOT

pytestmark = [
    pytest.mark.filterwarnings("ignore::portwire.PortwireWarning"),
]


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    """Sends a request to one worker, which has a cache of its own, and waits for the answer."""
    messages, numbers, ended = SimpleQueue(), count(), threading.Event()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PORTWIRE_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("PORTWIRE_STATE_DIR", str(tmp_path_factory.mktemp("state")))
        client = Client(messages.put, lambda client: ended.set())

    def ask(method, *arguments):
        client.send(Request(number := next(numbers), method, arguments))
        while (message := messages.get(timeout=600)).id != number or message.kind == "news":
            pass
        assert message.kind == "answer", message.content
        return message.content

    yield ask
    client.kill()
    ended.wait()


def stored(path):
    with path.open("rb") as stream:
        return plain(codec.read(stream))


@pytest.mark.parametrize("name", [name for name, _, _ in EXAMPLES])
def test_all_four_ways_agree(name, ask, tmp_path):
    path = shutil.copytree(FOLDER, tmp_path / "examples") / name
    shorter = {"repetitions": "1", "model": str(tmp_path / "model.pwdata")}
    macros = {macro: value for macro, value in shorter.items() if macro in api.load(path).macros}
    process = api.load(path, macros=macros)
    values = [result.value for result in portwire.run(path, macros=macros, cache=False)]
    assert values

    script.save(process, tmp_path / "exported.py")
    with portwire.session():
        exported = runpy.run_path(str(tmp_path / "exported.py"))["results"]
    assert plain([result.value for result in exported]) == plain(values)

    ask("run", process)
    for outlet, value in zip(schedule(process.graph, ROOT).sinks.values(), values, strict=True):
        is_chart = summary(value)["kind"] == "chart"
        is_performance = summary(value)["kind"] == "performance"
        suffix = ".svg" if is_chart else ".json" if is_performance else ".pwdata"
        theirs, ours = tmp_path / f"worker{suffix}", tmp_path / f"python{suffix}"
        ask("export", ask("compute", process, outlet).key, theirs)
        write_value(value, ours, INLINE)
        read = stored if suffix == ".pwdata" else type(ours).read_bytes
        assert read(theirs) == read(ours)

    options = [f"--macro={macro}={value}" for macro, value in macros.items()]
    ran = command("run", path, *options, "--no-cache", "--json", "--out", tmp_path / "out")
    assert ran.exit_code == 0
    printed = json.loads(ran.stdout)["results"]
    assert printed == [
        {**summary(v), "port": own["port"]} for v, own in zip(values, printed, strict=True)
    ]
    for number, value in enumerate(values, 1):
        [theirs] = (tmp_path / "out").glob(f"result-{number}.*")
        if theirs.suffix == ".pwdata":
            assert stored(theirs) == plain(value)
        elif theirs.suffix == ".csv":  # the printed ones are only the first rows
            write_value(value, tmp_path / "python.csv", INLINE)
            assert theirs.read_bytes() == (tmp_path / "python.csv").read_bytes()

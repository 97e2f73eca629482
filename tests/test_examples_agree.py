"""Each example gives the same results in the editor's worker, the command line and Python."""

import runpy
import shutil
import threading
from io import BytesIO
from itertools import count
from queue import SimpleQueue

import pytest
from command import portwire as command
from making import built
from sameness import plain

import portwire
from portwire import api, script
from portwire.engine.client import Client
from portwire.engine.messages import Request
from portwire.engine.schedule import schedule
from portwire.examples import EXAMPLES, FOLDER
from portwire.ports import codec
from portwire.process import file_format
from portwire.process.model import ROOT, End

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


def storing(process, folder):
    """With a Store beside each res port, so that another program's results can be read in full."""
    for port in schedule(process.graph, ROOT).sinks:
        store = f"Store {port}", "store", {"file": str(folder / f"{port}.pwdata")}
        source = process.graph.sources[End("", port)]
        process = built(process, ROOT, [store], f"{source} > {store[0]}:inp")
    return process


def stored(folder):
    return plain([codec.read(BytesIO(path.read_bytes())) for path in sorted(folder.iterdir())])


@pytest.mark.parametrize("name", [name for name, _, _ in EXAMPLES])
def test_all_four_ways_agree(name, ask, tmp_path):
    path = shutil.copytree(FOLDER, tmp_path / "examples") / name
    process = api.load(path, macros={"repetitions": 1, "model": tmp_path / "model.pwdata"})
    if "Training shares" in process.nodes:  # one is as telling as four
        process = api.changed(process, {}, {"Training shares.values": "20"})
    expected = plain([result.value for result in portwire.run(process, cache=False)])
    assert expected

    script.save(process, tmp_path / "exported.py")
    with portwire.session():
        exported = runpy.run_path(str(tmp_path / "exported.py"))["results"]
    assert plain([result.value for result in exported]) == expected

    (editor := tmp_path / "editor").mkdir()
    ask("run", storing(process, editor))
    assert stored(editor) == expected

    (terminal := tmp_path / "terminal").mkdir()
    file_format.save(storing(process, terminal), path)
    ran = command("run", path, "--no-cache", "--out", tmp_path / "out")
    assert ran.exit_code == 0 and len(list((tmp_path / "out").iterdir())) == len(expected)
    assert stored(terminal) == expected

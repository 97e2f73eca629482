from driver import texts
from making import chain

from portwire.operators.access.streaming import STREAMED_BYTES
from portwire.process import file_format
from portwire.process.model import ROOT, Process


def test_a_late_row_of_a_big_file_is_mended_on_its_retrieve(user, tmp_path):
    line = b"7," + b"word " * 199 + b"\n"
    rows = STREAMED_BYTES // len(line) + 1
    (path := tmp_path / "big.csv").write_bytes(b"n,text\n" + line * rows + b"0.5,end\n")
    steps = [
        ("Read", "retrieve", {"file": str(path)}),
        ("Role", "set_role", {"attribute_name": "n"}),
    ]
    file_format.save(chain(Process(), ROOT, steps), process := tmp_path / "big.portwire")
    user.open(process)
    summaries = []
    user.bench.session.link.busy_changed.connect(lambda: summaries.append(user.pane.summary.text()))
    user.click(user.output("Role:exa"))
    user.settle()
    assert any(summary.startswith("at least") for summary in summaries)
    assert f"line {rows + 2:,} holds '0.5' in 'n'" in texts(user.pane)
    user.click(user.button("Read 'n' as real", user.pane))
    user.settle()
    assert user.pane.summary.text() == f"{rows + 1:,} rows · 2 columns"
    path.unlink()

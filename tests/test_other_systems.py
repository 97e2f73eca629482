"""Windows and macOS, as far as their path rules and names can be put in Linux's place."""

import errno
import ntpath
from contextlib import nullcontext
from itertools import count
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest
from making import chain

from portwire.operators.access import atomic, writer
from portwire.operators.access.files import in_order
from portwire.ports.errors import PortwireError
from portwire.process import paths
from portwire.process.model import ROOT, Process

HOME = PureWindowsPath(r"C:\Users\Zoë\my work")


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(paths, "os", SimpleNamespace(path=ntpath, sep="\\"))
    monkeypatch.setattr(paths, "Path", PureWindowsPath)


@pytest.mark.parametrize(
    ("typed", "folder", "written"),
    [
        (r"data\a.csv", HOME, "data/a.csv"),
        (r"c:\users\zoë\MY WORK\data\a.csv", HOME, "data/a.csv"),
        ("data/a.csv", HOME.parent / "other", "../my work/data/a.csv"),
        ("data/a.csv", PureWindowsPath("D:/"), r"C:\Users\Zoë\my work\data\a.csv"),
        (r"\\server\share\a.csv", HOME, r"\\server\share\a.csv"),
    ],
)
def test_a_process_saved_on_windows_means_the_same_file(windows, typed, folder, written):
    process = chain(Process(folder=HOME), ROOT, [("Read", "retrieve", {"file": typed})])
    assert paths.moved_to(process, folder).nodes["Read"].parameters["file"] == written
    assert PureWindowsPath(paths.located(written, folder)) == HOME / typed


def test_files_come_in_the_same_order_on_windows():
    names = ["B.txt", "a/z.txt", "a b/c.txt", "a.txt"]
    assert [path.as_posix() for path in in_order(map(PureWindowsPath, names[::-1]))] == names


def test_names_that_windows_reserves_are_refused_there(monkeypatch):
    monkeypatch.setattr(writer, "sys", SimpleNamespace(platform="win32"))
    for name in ("NUL", "aux.csv", "com1.tar.gz", "at 12:30.csv", "why?.csv"):
        with pytest.raises(PortwireError, match="Windows allows no file"):
            writer.require_output_file(str(HOME / name))
    for name in ("console.csv", "null.csv", "a.aux"):
        writer.require_output_file(str(HOME / name))


@pytest.mark.parametrize(("refusals", "left"), [(2, b"new"), (100, b"old")])
def test_saving_waits_a_moment_for_a_file_that_is_being_read(tmp_path, monkeypatch, refusals, left):
    tries, replace = count(), Path.replace

    def as_on_windows(draft, target):
        if next(tries) < refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr(atomic.time, "sleep", lambda seconds: None)
    (path := tmp_path / "a").write_bytes(b"old")
    ending = pytest.raises(PortwireError, match="Close it") if left == b"old" else nullcontext()
    with ending, atomic.replacing(path) as stream:
        stream.write(b"new")
    assert path.read_bytes() == left and list(tmp_path.iterdir()) == [path]

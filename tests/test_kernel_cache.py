"""Compiled kernels on disk. Importing a module anew stands for another process."""

import errno
import importlib
import logging
import sys
import time

import pytest

from portwire.operators import kernel_cache
from portwire.operators.compiling import NOTICE, Compiling, compiling

START = "from portwire.operators.kernel import kernel\n__name__ = 'portwire.' + __name__\n"
CALLED = START + "@kernel\ndef step(x):\n    return x + {}\n"
CALLER = START + "from called import step\n@kernel\ndef twice(x):\n    return step(step(x))\n"


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(compiling, "announce", (news := []).append)

    def start(step=1):
        (tmp_path / "called.py").write_text(CALLED.format(step), "utf-8")
        (tmp_path / "caller.py").write_text(CALLER, "utf-8")
        for name in ("called", "caller"):
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        kernel_cache._digest.cache_clear()
        news.clear()
        sys.modules["portwire.caller"] = module = importlib.import_module("caller")
        sys.modules["portwire.called"] = sys.modules["called"]
        return module.twice, news

    yield start
    for name in ("called", "caller", "portwire.called", "portwire.caller"):
        del sys.modules[name]


def test_each_signature_is_compiled_once_and_that_is_announced(start):
    twice, news = start()
    assert (twice(1), twice(0.5), news) == (3, 2.5, [True, False] * 2)
    twice, news = start()
    assert (twice(0.5), twice(1), news) == (2.5, 3, [])


def test_a_change_in_another_modules_kernel_reaches_its_callers(start):
    assert start(step=1)[0](0) == 2
    assert start(step=5)[0](0) == 10


def test_a_damaged_file_is_compiled_again(start, tmp_path):
    assert start()[0](1) == 3
    flipped, cut = tmp_path.rglob("*.nbc")
    data = bytearray(flipped.read_bytes())
    data[len(data) // 2] ^= 1
    flipped.write_bytes(data)
    cut.write_bytes(cut.read_bytes()[:100])
    for expected in ([True, False], []):
        twice, news = start()
        assert (twice(1), news) == (3, expected)


def test_it_runs_on_a_full_disk_and_with_no_folder_to_write_to(start, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    twice, _ = start()
    monkeypatch.setattr("numba.core.caching._CacheLocator.ensure_cache_path", refuse)
    assert twice(1) == 3
    assert start()[0](1) == 3


def test_the_clock_stands_still_and_a_terminal_is_told_once(caplog, monkeypatch):
    now, own = [10.0], Compiling()
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    with caplog.at_level(logging.WARNING):
        for act in (own.start, own.start, own.end, own.end, own.start, own.end):
            act()
            now[0] += 1
    assert own.clock() == 12 and caplog.messages == [NOTICE]


def test_closures_have_names_of_their_own():
    from portwire.operators.similarity.terms import Term, folds

    assert len({folds(term).alone.py_func.__qualname__ for term in Term}) == len(Term)

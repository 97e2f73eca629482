"""The benchmark of all operators keeps up with the catalogue."""

import time
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

from portwire.operators.catalogue import catalogue


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    return import_module("every_operator")


def test_each_operator_has_a_case(benchmark):
    own = {key for key, kind in catalogue().items() if kind.__module__.startswith("portwire.")}
    assert {case.key for case in benchmark.all_cases()} == own


def test_a_wrong_result_is_reported_and_ends_nothing(benchmark):
    def measured(case):
        draws = [benchmark.Draw(0, 0.001), benchmark.Draw(0, 0.01)]
        return benchmark.measured(case, draws, {"python": None}, time.perf_counter)

    case = next(case for case in benchmark.all_cases() if case.key == "sort")
    right, wrong = measured(case), measured(replace(case, peer=lambda frame: frame))
    assert (right.faults, right.remark, right.rows) == ([], "equal", [1000, 10_000])
    assert "differs" in benchmark.line(wrong, 1)

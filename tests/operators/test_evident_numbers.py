"""The short way to read a column of plain numbers gives what the long way gives."""

import random

import pyarrow as pa

from portwire.operators.access import guessing

KINDS = [["1", "0", "-5"], ["1.5", "0.123", "2", "1e5", "1.2345", "1.234e5"], ["1.234", "3"]]
ODD = ["007", "+1234567", "0x1F", "1,5", "NAN", "inf", "x", "1" * 17, " 5 ", "?", None, "1.", "１"]
OPTIONS = guessing.GuessOptions(True, "automatic", "", frozenset())


def test_both_ways_agree(monkeypatch):
    draw = random.Random(0)
    columns = [
        [draw.choice(ODD if draw.random() < 0.04 else kind) for _ in range(draw.choice([1, 5, 30]))]
        for kind in draw.choices(KINDS, k=200)
    ]
    named = [("a", pa.chunked_array([cells], pa.large_string())) for cells in columns]
    short = [guessing._guess(column, OPTIONS) for column in named]
    monkeypatch.setattr(guessing, "_evident_numbers", lambda name, cells: None)
    for column, found in zip(named, short, strict=True):
        long = guessing._guess(column, OPTIONS)
        assert (found.column, found.doubt, *found.numbers) == (
            long.column,
            long.doubt,
            *long.numbers,
        )
        assert found.values.equals(long.values), column

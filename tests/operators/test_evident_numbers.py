"""The short way to read a column of plain numbers gives what the long way gives."""

import random
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pytest

from portwire.operators.access import guessing, plain_numbers
from portwire.ports.runner import INLINE

KINDS = [["1", "0", "-5"], ["1.5", "0.123", "2", "1e5", "1.2345", "1.234e5"], ["1.234", "3"]]
ODD = ["007", "+1234567", "0x1F", "1,5", "NAN", "inf", "x", "1" * 17, " 5 ", "?", None, "1.", "１"]
ODD += ["-0", "-007", "+5", "NaN", "", ".5", "1.234e-5", "9007199254740993", "1e400", "1234.567"]
ODD += ["1,234", "1.234,5", "1,234.5", ",5", "5,", "00,5", "1,2,3"]
OPTIONS = guessing.GuessOptions(True, "automatic", "", frozenset())


@pytest.mark.parametrize(
    ("rows", "mark", "decimal"),
    [(rows, mark, "automatic") for rows in (1, 5, 30) for mark in ".,"] + [(5, ",", ",")],
)
def test_both_ways_agree(monkeypatch, rows, mark, decimal):
    draw, options = random.Random(rows), replace(OPTIONS, decimal=decimal)
    columns = [
        [
            draw.choice(ODD) if draw.random() < 0.4 / rows else draw.choice(kind).replace(".", mark)
            for _ in range(rows)
        ]
        for kind in draw.choices(KINDS, k=120)
    ]
    cells = pa.table(
        {
            f"c{place}": pa.chunked_array([own[:2], own[2:]], pa.large_string())
            for place, own in enumerate(columns)
        }
    )
    monkeypatch.setattr(plain_numbers, "GROUP_CELLS", 70)
    short = guessing._readings(cells, options, INLINE)
    assert len(guessing.plain_numbers({n: cells[n] for n in cells.column_names}, mark, INLINE)) > 30
    monkeypatch.setattr(guessing, "plain_numbers", lambda *_: {})
    longs = guessing._readings(cells, options, INLINE)
    for column, found, long in zip(columns, short, longs, strict=True):
        assert (found.column, found.doubt, *found.numbers) == (
            long.column,
            long.doubt,
            *long.numbers,
        ), column
        assert pd.Series(found.values).equals(long.values), column

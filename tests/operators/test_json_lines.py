"""Arrow's reader of JSON Lines gives what the general one gives, or leaves the text to that."""

import random

from portwire.engine.context import RunContext
from portwire.operators.access import json_rows

KINDS = [
    ["1", "-0", "9007199254740993"],
    ["1.5", "2", "1e-7", "0.1234567890123456789", "-0.0"],
    ['"a"', '"é\\n\\ud83d\\ude00"', '""', '"7"', '"NA"'],
    ['"2024-03-01"', '"2024-03-01T10:00:00Z"'],
    ["true", "false"],
]
ODD = [*"{[],", "{}", '{"x": 1}', "[1]", '"\\udc00"', '"\t"', "1e999", "1" * 30, "01", "1} null {"]


def drawn_lines(draw):
    fields = [(name, draw.choice(KINDS)) for name in draw.choices([*"abcdefgh", ""], k=3)]

    def value(kind):
        return draw.choice(draw.choices([kind, ["null"], ODD, *KINDS], [90, 9, 2, *[0.5] * 5])[0])

    def line():
        pairs = (f'"{name}": {value(kind)}' for name, kind in fields if draw.random() < 0.9)
        return (
            "{" + ", ".join(pairs) + "}" + draw.choices(["", "\r", " null", "\n"], [50, 5, 1, 1])[0]
        )

    return "\n".join(line() for _ in range(draw.randrange(1, 6))) + draw.choice(["", "\n"])


def test_both_readers_agree(monkeypatch):
    monkeypatch.setattr(json_rows, "HEAD_BYTES", 40)
    draw = random.Random(0)
    found = {text: json_rows._flat_lines(text) for text in (drawn_lines(draw) for _ in range(1500))}
    found = {text: table for text, table in found.items() if table is not None}
    assert len(found) > 300
    monkeypatch.setattr(json_rows, "_flat_lines", lambda text: None)
    for text, table in found.items():
        assert table.equals(json_rows.read_json(text, "", RunContext(), True, True)), text

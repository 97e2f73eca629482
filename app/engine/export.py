"""Results as JSON data and as files."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import pandas as pd

from portwire.engine.blocks import holds_words
from portwire.engine.views import Canvas
from portwire.operators.access.atomic import replacing
from portwire.operators.access.batches import require_disk
from portwire.operators.access.csv_writing import csv_pieces
from portwire.operators.access.formats import STORED_SUFFIX
from portwire.operators.access.text_writing import json_value
from portwire.ports import codec
from portwire.ports.any_table import AnyTable
from portwire.ports.chart import Chart
from portwire.ports.collection import Collection
from portwire.ports.model import Model
from portwire.ports.performance import Performance
from portwire.ports.runner import Runner
from portwire.ports.values import Value, as_table, port_type_of

HEAD_ROWS = 100
MOST_MATRIX_CLASSES = 200


def summary(value: Value) -> dict[str, Any]:
    """What `--json` prints for one result."""
    if isinstance(value, Chart):
        return {"kind": "chart", "type": value.kind, "title": value.title, "note": value.note}
    if isinstance(value, Performance):
        return _of_performance(value)
    if isinstance(value, Collection):
        named = zip(value.names, value.items, strict=True)
        return {"kind": "collection", "items": [{"name": n, **summary(item)} for n, item in named]}
    table = as_table(value)
    head = table.page(0, HEAD_ROWS)
    columns = [{"name": c.name, "type": c.type.value, "role": c.role} for c in table.schema.columns]
    cells = [list(map(_plain, head.frame[name].tolist())) for name in table.schema.names]
    described: dict[str, Any] = {"kind": "table", "rows": table.count(), "columns": columns}
    for block in head.blocks:
        kind = "words" if holds_words(block) else block.name
        described[kind] = described.get(kind, 0) + len(block.columns)
    if not isinstance(value, AnyTable):
        described["from"] = port_type_of(value).value
    return {**described, "head": [[column[row] for column in cells] for row in range(len(head))]}


def _of_performance(performance: Performance) -> dict[str, Any]:
    described: dict[str, Any] = {
        "kind": "performance",
        "criteria": {key: _plain(number) for key, number in performance.criteria.items()},
        "rows": performance.rows,
    }
    if performance.positive is not None:
        described["positive class"] = performance.positive
    if performance.abstained:
        described["rows left out"] = performance.abstained
    if performance.rounds:
        described["deviations"] = {key: _plain(n) for key, n in performance.deviations.items()}
    if performance.findings:
        described["findings"] = {t: summary(found) for t, found in performance.findings.items()}
    if confusion := performance.confusion:
        shown = confusion.commonest(MOST_MATRIX_CLASSES)
        counts = confusion.matrix(shown).tolist()
        described["classes"] = len(confusion.classes)
        described["confusion"] = {
            "classes": [confusion.classes[position] for position in shown],
            "rows": "predicted",
            "columns": "true",
            "counts": [[int(n) if n.is_integer() else n for n in row] for row in counts],
        }
    return described


def _plain(cell: Any) -> object:
    return None if pd.isna(cell) else json_value(cell)


def suffix_for(value: Value) -> str:
    if isinstance(value, Chart):
        return ".png"
    if isinstance(value, Model | Collection):
        return STORED_SUFFIX
    return ".json" if isinstance(value, Performance) else ".csv"


def write_value(value: Value, path: Path, runner: Runner) -> None:
    """A performance as JSON, a chart as PNG or SVG, a model as Store would, else CSV."""
    with replacing(path) as stream:
        if isinstance(value, Chart):
            from portwire.engine.drawing import draw

            stream.write(
                draw(value, Canvas(format="svg" if path.suffix.lower() == ".svg" else "png"))
            )
            return
        if isinstance(value, Performance):
            stream.write(json.dumps(summary(value), ensure_ascii=False, indent=2).encode() + b"\n")
            return
        if path.suffix == STORED_SUFFIX:
            codec.write(value, stream)
            return
        require_disk(table := as_table(value), path, runner)
        stream.writelines(csv_pieces(table, runner))

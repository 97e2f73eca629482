"""What released versions saved still opens, whole. keep.py made the archives."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from making import apply

from portwire.engine.check import check
from portwire.engine.context import RunContext
from portwire.engine.export import summary
from portwire.examples import FOLDER
from portwire.operators.replaying import replayed
from portwire.process import file_format


def each(folder, suffix):
    archives = sorted(Path(__file__).parent.glob("*.zip"))
    members = [
        member
        for archive in archives
        for member in (zipfile.Path(archive) / folder).iterdir()
        if member.suffix == suffix
    ]
    assert members
    return pytest.mark.parametrize("member", members, ids=lambda member: member.stem)


def retrieved(member, folder):
    (path := folder / member.name).write_bytes(member.read_bytes())
    return apply("retrieve", {"file": str(path)})["out"]


def holds(new, old):
    """Whether all that the old JSON says is in the new, which may say more."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@each("processes", ".portwire")
def test_a_process_opens_with_all_its_boxes_and_settings(member):
    process = file_format.loads(member.read_bytes(), FOLDER)
    assert not [problem for problem in check(process).problems if problem.severity == "error"]
    assert holds(json.loads(file_format.dumps(process)), json.loads(member.read_bytes()))


@each("values", ".pwdata")
def test_a_value_shows_what_it_showed(member, tmp_path):
    shown = json.loads((member.parent / f"{member.stem}.json").read_bytes())
    assert holds(json.loads(json.dumps(summary(retrieved(member, tmp_path)))), shown)


@each("models", ".pwdata")
def test_a_model_does_what_it_did(member, tmp_path):
    model, rows, expected = retrieved(member, tmp_path).items
    made = replayed(model, rows, RunContext())
    assert made.schema == expected.schema
    pd.testing.assert_frame_equal(made.frame, expected.frame, rtol=1e-5)
    for ours, theirs in zip(made.blocks, expected.blocks, strict=True):
        assert ours.columns.equals(theirs.columns)
        assert np.allclose(abs(ours.matrix - theirs.matrix).sum(), 0, atol=1e-4)

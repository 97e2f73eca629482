import numpy as np
import pytest
from making import apply, cells, table

from portwire.ports.errors import PortwireError


def test_the_left_keeps_its_names_and_roles():
    left = table({"a:integer": [1, 2], "y:nominal:label": ["p", "q"]})
    right = table({"a:integer": [8, 9], "z:nominal:label": ["r", None]}, np.eye(2))
    merged = apply("merge_attributes", lef=left, rig=right)["mer"]
    assert [(c.name, c.role) for c in merged.schema.columns] == [
        ("a", "regular"),
        ("y", "label"),
        ("z", "metadata"),
    ]
    assert (cells(merged, "a"), cells(merged, "z")) == ([1, 2], ["r", None])
    assert merged.schema.blocks == ("word",)


def test_unequal_lengths_are_refused():
    with pytest.raises(PortwireError, match="has 1 row and the right 2"):
        apply("merge_attributes", lef=table({"a:real": [1]}), rig=table({"b:real": [1, 2]}))

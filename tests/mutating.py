"""Seeded damage to bytes, JSON trees and XML trees."""

import copy
import os

ROUNDS = int(os.environ.get("PORTWIRE_TEST_SEEDS", "1"))
"""Tests that draw random cases take this many seeds. Raise it for a long search."""
TEXTS = ["", " ", "0", "-1", "1e999", "nan", "9" * 30, "9" * 5000, "²", "1,5", "true", "a.b", "."]
TEXTS += [
    "%{x}",
    "%{%{x}}",
    "res 0",
    "out 99999999",
    "(",
    "[",
    "\\",
    "[1;1e9;1e9;linear]",
    "é" * 300,
]
STRANGE = [*TEXTS, "\0", "\ud800", None, True, -1, 0, 2**40, 2**70, 0.5, 1e308, float("nan")]
STRANGE += [[], [1], [{}], [[]], [None], {}, {"a": [[]]}]


def damaged_bytes(data, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data) + 1)
        stop, source = start + rng.choice([0, 1, 1, 8, 200]), rng.randrange(len(data) + 1)
        filling = rng.choice([b"", rng.randbytes(stop - start), data[source : source + 80]])
        data = data[:start] + filling + (data[stop:] if rng.random() < 0.9 else b"")
    return data


def _places(tree):
    keys = tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ()
    for key in keys:
        yield tree, key
        yield from _places(tree[key])


def damaged_json(tree, rng):
    """A part is lost, turns strange, or gives way to another part, often one of the same name."""
    tree = copy.deepcopy(tree)
    for _ in range(rng.randint(1, 2)):
        places = list(_places(tree))
        if not places:
            break
        parent, key = rng.choice(places)
        alike = [other[name] for other, name in places if name == key or rng.random() < 0.01]
        if rng.random() < 0.15:
            del parent[key]
        else:
            parent[key] = copy.deepcopy(rng.choice(rng.choice([STRANGE, alike])))
    return tree


def damage_xml(root, rng, donors):
    """As `damaged_json`, in place. `donors` are elements of other files."""
    for _ in range(rng.randint(1, 3)):
        parent = rng.choice([element for element in root.iter() if len(element)] or [root])
        element = rng.choice([*parent, parent])
        name = "value" if element.get("value") else rng.choice([*element.attrib, "activated"])
        match rng.randrange(7):
            case 0 if element is not parent:
                parent.remove(element)
            case 1:
                parent.append(copy.deepcopy(rng.choice([element, rng.choice(donors)])))
            case 2:
                element.attrib.pop(name, None)
            case 3 | 4:
                alike = [donor.get(name) for donor in rng.sample(donors, 50) if donor.get(name)]
                element.set(name, rng.choice([*alike, "false"]))
            case _:
                element.set(name, rng.choice(TEXTS))

"""Combining and reshaping tables."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, get_args

from portwire.operators.combining.summaries import Function
from portwire.ports.schema import unused_name
from portwire.process.model import End
from portwire.rapidminer.entry import Entry, Only, Rule, Step, Take
from portwire.rapidminer.selection import all_but, selection
from portwire.rapidminer.settings import Settings
from portwire.rapidminer.site import Site

FUNCTIONS = {
    "concatenation": ("concatenation", "concat"),
    "count (ignoring missings)": ("count", "countWithOutMissings"),
    "count (including missings)": ("count_including_missing", "count"),
    "count (fractional)": ("fractional_count", "fractional_count"),
    "count (percentage)": ("percentage_count", "percentage_count"),
    "sum (fractional)": ("fractional_sum", "fractional_sum"),
    "log product": ("log_product", "logProduct"),
    "least (only occurring)": ("least", "leastO"),
    "standard deviation": ("standard_deviation", "standard deviation"),
}
"""Where they are not called as ours: our function, and what RapidMiner calls its column."""
DOUBLES: dict[str, Rule] = {"remove_double_attributes": Take(True)}
SUFFIX = {"right_suffix": "_from_ES2"}
JOINING: dict[str, Rule] = {
    **DOUBLES,
    "join_type": Take("inner", choices=("inner", "left", "right", "outer")),
}
JOIN_REMARK = (
    "A missing key matches nothing. A right column whose role is taken stays, as metadata."
)


def _keys(settings: Settings, by_id: bool) -> dict[str, Any]:
    pairs, keeps_both = (
        settings.pairs("key_attributes"),
        settings.switch("keep_both_join_attributes"),
    )
    if settings.switch("use_id_attribute_as_key", by_id):
        return {}
    keys = [{"left": left, "right": right} for left, right in pairs]
    return {"key_attributes": keys, "keep_both_join_attributes": keeps_both}


def _join(name: str, by_id: bool) -> Entry:
    adjust = [partial(_keys, by_id=by_id)]
    return Entry(name, "join", JOINING, fixed=SUFFIX, adjust=adjust, remark=JOIN_REMARK)


def _by_ids(name: str, second: str, join_type: str) -> Entry:
    return Entry(
        name,
        "join",
        fixed={"join_type": join_type},
        inputs={"example set input": "lef", second: "rig"},
        outputs={"example set output": "joi"},
    )


def _figure(settings: Settings, name: str, key: str) -> dict[str, str]:
    """The fields of one of our figures."""
    if percentile := re.fullmatch(r"percentile \(([\d.]+)\)", name):
        return {"function": "percentile", "percent": percentile[1], "title": name}
    function, title = FUNCTIONS.get(name, (name, name))
    if function not in get_args(Function):
        settings.refuse(key)
        return {}
    return {"function": function, "title": title * (title != function)}


def _figures(settings: Settings) -> dict[str, Any]:
    key, default_key = "aggregation_attributes", "default_aggregation_function"
    figures = [{"column": c, **_figure(settings, name, key)} for c, name in settings.pairs(key)]
    default = settings.text(default_key, "average")
    if settings.switch("use_default_aggregation"):
        figures.append({"column": "*", **_figure(settings, default, default_key)})
    groups = re.split("[|\u241e]", settings.text("group_by_attributes"))
    return {key: figures, "group_by_attributes": [name for name in groups if name]}


def _without_count(settings: Settings) -> Sequence[Step]:
    """Where no figure is asked for, ours counts the rows."""
    figures = _figures(settings)
    name = unused_name("count", figures["group_by_attributes"])
    return [] if figures["aggregation_attributes"] else [Step("select_attributes", all_but(name))]


def _pivot(site: Site) -> None:
    """Without a column to spread, it only aggregates."""
    figures, spread = _figures(site.settings), site.settings.text("column_grouping_attribute")
    if spread:
        figures |= {"column_grouping_attribute": spread, "count_empty_cells": False}
    box = site.add("pivot" if spread else "aggregate", figures, {"exa": site.input("input")}, True)
    site.give("output", End(box, "exa"))
    site.hand_on()


def _older_pivot(settings: Settings) -> dict[str, Any]:
    return {
        "group_by_attributes": [settings.text("group_attribute")],
        "aggregation_attributes": [{"column": "*", "function": "last"}],
    }


def _series(settings: Settings) -> dict[str, Any]:
    if len(series := settings.pairs("attribute_name")) != 1:
        settings.refuse("attribute_name")
    name, pattern = series[0] if series else ("value", "")
    return {"value_attribute": name, "regular_expression": pattern}


ENTRIES = (
    Entry(
        "append",
        "append",
        {"merge_type": Only("all")},
        remark="Tables with different columns are united, not refused.",
    ),
    Entry("union", "append", outputs={"union": "mer"}),
    _join("join", by_id=True),
    _join("concurrency:join", by_id=False),
    Entry("cartesian_product", "join", DOUBLES, fixed={**SUFFIX, "join_type": "every pair"}),
    _by_ids("set_minus", "subtrahend", "without a match"),
    _by_ids("intersect", "second", "with a match"),
    Entry(
        "aggregate",
        "aggregate",
        {
            "count_all_combinations": Take(False),
            "only_distinct": Take(False),
            "ignore_missings": Take(True),
        },
        fixed={"word_vectors": "as columns", "keep_roles": False},
        adjust=[selection, _figures],
        after=_without_count,
        remark="Row weights do not count, and the default function skips the keys. "
        "Groups are in the order of their keys, a tie for the "
        "mode goes to the group's first value, and 'least' looks only at values that occur.",
    ),
    Entry("blending:pivot", "pivot", passes={"original": "input"}, build=_pivot),
    Entry(
        "pivot",
        "pivot",
        {
            "index_attribute": Take(to="column_grouping_attribute"),
            "skip_constant_attributes": Only(True, at=(False,)),
        },
        harmless=["consider_weights", "weight_aggregation"],
        adjust=[_older_pivot],
        after=lambda _: [Step("rename", {"replace_what": r"^last\((.*)\)_", "replace_by": "$1_"})],
        remark="Row weights are not summed up.",
    ),
    Entry(
        "de_pivot",
        "de_pivot",
        {
            "index_attribute": Take(),
            "create_nominal_index": Take(False),
            "keep_missings": Take(False),
        },
        fixed={"attribute_filter_type": "regular_expression", "include_special_attributes": True},
        adjust=[_series],
        remark="The other columns keep their roles.",
    ),
    Entry("transpose", "transpose"),
)

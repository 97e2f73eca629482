"""What RapidMiner knows of an operator as it runs, for built-in macros and for Log.

Here a macro holds each such value, and boxes next to the operator keep it up to date.
"""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from portwire.operators.macros import filled_in
from portwire.process.model import End
from portwire.rapidminer.classes import entries
from portwire.rapidminer.elements import Original
from portwire.rapidminer.our_settings import increment, rows_where

if TYPE_CHECKING:
    from portwire.rapidminer.canvas import Whole
    from portwire.rapidminer.site import Site

NOW = 'date_str_custom(date_now(), "yyyy_MM_dd-a_hh_mm_ss")'
COUNT = "applycount"
TIMES = ("time", "execution-time", "cpu-execution-time", "looptime", "cpu-time")
VALIDATIONS = ("cross_validation", "split_validation")
_RANKED = re.compile(r"performance ?(?:main criterion|([1-9]))?")
_OWN = {"provide_macro_as_log_value": "macro_value", "extract_log_value": "data_value"}


def macro_for(operator: str, value: str) -> str:
    return f"{value} of {operator}"


def can_watch(original: Original, value: str) -> bool:
    ours = entry.operator if (entry := entries().get(original.class_name)) else None
    if ours is None or value in TIMES:
        return False
    if value == "iteration":
        return ours in ("loop", "optimize_parameters", *VALIDATIONS)
    if ours in VALIDATIONS and (value == "deviation" or _RANKED.fullmatch(value)):
        return True
    return ours == "performance" or value in (COUNT, _OWN.get(original.class_name))


def with_own_macros(original: Original, whole: Whole) -> Original:
    """With the built-in macros that differ from operator to operator replaced."""
    count, time = (f"%{{{macro_for(original.name, value)}}}" for value in (COUNT, "start"))
    own = {"n": original.name, "operator_name": original.name, "c": original.class_name}
    own |= {"a": count, "execution_count": count, "t": time}
    own = {name: text for name, text in own.items() if name not in whole.defined_macros}
    own_in = partial(filled_in, macros=own)
    values = {key: own_in(value) for key, value in original.values.items()}
    lists = {
        key: [(own_in(k), own_in(v)) for k, v in pairs] for key, pairs in original.lists.items()
    }
    return replace(original, values=values, lists=lists)


def before(site: Site) -> None:
    original, whole = site.original, site.canvas.whole
    used, count = original.macros, macro_for(original.name, COUNT)
    if count in used or COUNT in whole.watched.get(original.name, ()):
        whole.macros[count] = "0"
        site.add("set_macro", increment(count), {})
    if (start := macro_for(original.name, "start")) in used:
        site.set_macro(start, expression=NOW)


def after(site: Site) -> None:
    """Take the figures that a Log reads from its performance."""
    name, ours = site.original.name, site.entry.operator
    if ours not in ("performance", *VALIDATIONS):
        return
    for value in site.canvas.whole.watched.get(name, ()):
        if value in (COUNT, "iteration") or not can_watch(site.original, value):
            continue
        source = End(name, "per" if ours == "performance" else "per 1")
        figure = {"macro": macro_for(name, value), "macro_type": "cell", "attribute": "value"}
        if ranked := _RANKED.fullmatch(value):
            site.add("extract_macro", {**figure, "row": int(ranked[1] or 1)}, {"exa": source})
        elif value == "deviation":
            site.add("extract_macro", {**figure, "attribute": "deviation"}, {"exa": source})
        else:  # the greatest of no rows is missing, as a criterion is that was not computed
            row = End(
                site.add("filter_examples", rows_where("criterion", value), {"exa": source}), "exa"
            )
            site.add("extract_macro", {**figure, "macro_type": "greatest"}, {"exa": row})

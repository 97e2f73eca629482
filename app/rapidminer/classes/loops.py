"""Loops and collections."""

import re
from collections.abc import Mapping
from typing import Any

from portwire.process.model import EDGE, End
from portwire.process.wiring import port_number
from portwire.rapidminer.canvas import Canvas, Point
from portwire.rapidminer.classes import entries
from portwire.rapidminer.documents import gets_documents_as_one, token_step
from portwire.rapidminer.entry import Entry, Only, Read, Take
from portwire.rapidminer.files import FILE_MACRO, LOOPED_FILE
from portwire.rapidminer.holders import (
    give_numbered,
    numbered_inputs,
    numbered_sinks,
    numbered_source,
    open_holder,
)
from portwire.rapidminer.our_settings import macro_setting
from portwire.rapidminer.selection import selection
from portwire.rapidminer.settings import same
from portwire.rapidminer.site import Site

COLLECTS = {"results": "collection"}
REUSE = {
    "reuse_results": Take(
        False, to="results", values={"true": "handed to the next round", "false": "collection"}
    )
}
OF_FILE = {
    "name": f"%{{{FILE_MACRO}_name}}",
    "path": LOOPED_FILE,
    "type": rf'replaceAll(%{{{FILE_MACRO}_name}}, "^.*\.|^[^.]*$", "")',
    "folder": rf'replaceAll(%{{{FILE_MACRO}}}, "[/\\\\][^/\\\\]*$", "")',
}


def _fill(
    site: Site, canvas: Canvas, shift: int = 0, first: Point | None = None
) -> dict[str, Point]:
    """Lay its sub-process, whose source without a number is `first`. Returns the sinks."""
    sinks = canvas.lay(
        site.original.level(0),
        lambda port: numbered_source(port, shift) if port_number(port) else first,
    )
    canvas.drain(numbered_sinks(sinks, shift))
    give_numbered(site, site.original.name, shift)
    return sinks


def _plain(site: Site) -> None:
    _fill(site, open_holder(site, site.parameters(), numbered_inputs(site)))


def _counter(site: Site) -> dict[str, str]:
    """The older loops count in a macro only if asked, and from any number."""
    settings = site.settings
    macro, first = settings.text("macro_name", "iteration"), settings.text("macro_start_value", "1")
    return {macro: first} if settings.switch("set_iteration_macro") else {}


def _older_loop(site: Site) -> None:
    parameters, counters = site.parameters(), _counter(site)
    parameters["macro"] = f"round of {site.original.name}"
    if any(same(first, "1") for first in counters.values()):  # then the rounds can run at once
        parameters["macro"], _ = counters.popitem()
    _fill(site, open_holder(site, parameters, numbered_inputs(site), counters))


def _over_one_input(site: Site, port: str, counters: Mapping[str, str] | None = None) -> None:
    parameters = {"macro": f"round of {site.original.name}", **site.parameters()}
    canvas = open_holder(site, parameters, {"inp 1": site.input(port)}, counters)
    _fill(site, canvas, first=End(EDGE, "inp 1"))


def _collection(site: Site) -> None:
    """Token steps treat each document by itself, so one round for all comes to the same."""
    inside = (own for level in site.original.levels for own in level.operators.values())
    builders = (entries().get(own.class_name) for own in inside if own.is_active)
    if gets_documents_as_one(site) and not all(e and e.build is token_step for e in builders):
        site.settings.obstacles.append(
            "RapidMiner runs it once for each document; here all are one table, in one round."
        )
    _over_one_input(site, "collection", _counter(site))


def _chosen_columns(site: Site, table: Point) -> tuple[dict[str, Any], End]:
    """Our loop goes over the columns at inp 1, so that gets only the chosen ones."""
    chosen = selection(site.settings)
    names = {"single": [chosen["attribute"]], "subset": chosen["attributes"]}
    named = [] if chosen["invert_selection"] else names.get(chosen["attribute_filter_type"], [])
    if chosen["include_special_attributes"] and not named:
        site.settings.refuse("include_special_attributes")
    parameters = {"attributes": named} if chosen["include_special_attributes"] else {}
    return parameters, End(site.add("select_attributes", chosen, {"exa": table}), "exa")


def _attributes(site: Site) -> None:
    parameters, columns = _chosen_columns(site, site.input("input 1"))
    inputs = {"inp 1": columns, **numbered_inputs(site, 1)}
    _fill(site, open_holder(site, site.parameters() | parameters, inputs), 1)


def _carrying_table(site: Site, parameters: dict[str, Any], inputs: dict[str, Point]) -> None:
    """The table at the sink enters the next round, while the other results are collected."""
    table, kept = site.input("example set"), {"name": f"table of {site.original.name}"}
    feeder = site.original.level(0).graph.sources.get(End(EDGE, "example set"))
    if not (feeder and feeder.node):
        canvas = open_holder(site, parameters, {"inp 2": table, **inputs})
        _fill(site, canvas, first=End(EDGE, "inp 2"))
        site.give("example set", table)
        return
    site.add("remember", kept, {"inp": table})
    canvas = open_holder(site, parameters, inputs)
    recall = canvas.add(f"Table so far ({site.original.name})", "recall", kept, {})
    sinks = _fill(site, canvas, first=End(recall, "out"))
    canvas.add(
        f"Next table ({site.original.name})", "remember", kept, {"inp": sinks["example set"]}
    )
    site.give("example set", End(site.add("recall", kept, {}), "out"))


def _older_attributes(site: Site) -> None:
    parameters, columns = _chosen_columns(site, site.input("example set"))
    _carrying_table(site, site.parameters() | parameters, {"inp 1": columns})


def _examples(site: Site) -> None:
    rows = f"rows at {site.original.name}"
    site.add("extract_macro", {"macro": rows}, {"exa": site.input("example set")})
    _carrying_table(site, {**site.parameters(), "number_of_iterations": f"%{{{rows}}}"}, {})


def _wildcard(pattern: str) -> str:
    """For a regular expression of plain characters, `.` and `.*`."""
    parts = re.findall(r"\.\*|\.\+|\\[^\w*?\[\]]|[^\\^$|?*+()\[\]{}]", pattern)
    if "".join(parts) != pattern:
        raise ValueError("No wildcard means the same.")
    return "".join({".*": "*", ".+": "?*", ".": "?"}.get(part, part[-1]) for part in parts) or "*"


def _glob(pattern: str) -> str:
    if "{" in pattern:
        raise ValueError("Our wildcards have no alternatives.")
    return pattern or "*"


def _files(site: Site, macros: Mapping[str, str]) -> None:
    """`macros` has, by the part of a path, the macro that is to hold it."""
    canvas = open_holder(site, site.parameters(), numbered_inputs(site))
    used = {macro for inner in site.original.walk() for macro in inner.macros}
    for part, macro in macros.items():
        if macro in used and OF_FILE[part] != f"%{{{macro}}}":
            canvas.add(
                f"Set {macro}", "set_macro", macro_setting(macro, expression=OF_FILE[part]), {}
            )
    _fill(site, canvas)


def _newer_files(site: Site) -> None:
    keys = {"name": "file_name", "type": "file_type", "folder": "folder_name"}
    macros = {part: site.settings.text(f"macro_for_{key}", key) for part, key in keys.items()}
    _files(site, macros if site.settings.switch("enable_macros") else {})


def _older_files(site: Site) -> None:
    keys = {"name": "file_name", "path": "file_path", "folder": "parent_path"}
    _files(site, {part: site.settings.text(f"{key}_macro", key) for part, key in keys.items()})


def _collect(site: Site) -> None:
    """A loop whose rounds each pick one input."""
    inputs = {f"inp {n}": point for n, point in enumerate(numbered_inputs(site).values(), 1)}
    macro = f"item of {site.original.name}"
    parameters = {**COLLECTS, "number_of_iterations": len(inputs), "macro": macro}
    canvas, edge = open_holder(site, parameters, inputs), {p: End(EDGE, p) for p in inputs}
    picking = {"select_which": f"%{{{macro}}}"}
    box = canvas.add(f"Pick ({site.original.name})", "select_subprocess", picking, edge, (48, 48))
    options = canvas.inside(box, site)
    options.drain({f"opt{port[3:]}": point for port, point in edge.items()})
    canvas.drain({"out 1": End(box, "out 1")})
    site.give("collection", End(site.original.name, "out 1"))


def _select(site: Site) -> None:
    """A loop that remembers each item under its number."""
    name = site.original.name
    parameters = {**COLLECTS, "over": "items", "macro": f"round of {name}"}
    canvas = open_holder(
        site, parameters, {"inp 1": site.input("collection")}, {f"item of {name}": "1"}
    )
    kept = {"name": f"{name} %{{item of {name}}}"}
    canvas.add(f"Keep the item ({name})", "remember", kept, {"inp": End(EDGE, "inp 1")})
    recall = site.add("recall", {"name": f"{name} {site.settings.text('index')}"}, {})
    site.give("selected", End(recall, "out"))


VALUES = {**COLLECTS, "over": "values of a column", "only_matching_rows": False}
VALUE_MACRO = {"attribute": Take(), "iteration_macro": Take("loop_value", to="macro")}
FOLDER = {"directory": Take(to="folder"), "recursive": Take(False)}
FILES = {**COLLECTS, "over": "files", "macro": FILE_MACRO}
FILE_REMARK = (
    "Letter case does not count in the filter. A regular expression may use only `.` and `.*`."
)
NAME = "file name (last part of the path)"

ENTRIES = (
    Entry(
        "concurrency:loop",
        "loop",
        {
            "number_of_iterations": Take(5),
            "iteration_macro": Take("iteration", to="macro"),
            **REUSE,
        },
        remark="Each round draws from a generator of its own. A loop without rounds is an error.",
        build=_plain,
    ),
    Entry(
        "loop",
        "loop",
        {
            "iterations": Take(1, to="number_of_iterations"),
            "limit_time": Only(False),
            "timeout": Only(1, when={"limit_time": True}),
        },
        fixed=COLLECTS,
        build=_older_loop,
    ),
    Entry("concurrency:loop_values", "loop", {**VALUE_MACRO, **REUSE}, fixed=VALUES, build=_plain),
    Entry(
        "loop_values",
        "loop",
        VALUE_MACRO,
        fixed=VALUES,
        build=lambda site: _over_one_input(site, "example set"),
    ),
    Entry(
        "concurrency:loop_attributes",
        "loop",
        {"attribute_name_macro": Take("loop_attribute", to="macro"), **REUSE},
        fixed={"over": "columns"},
        remark="Word columns are not looped over, and columns with a role only if they are named.",
        build=_attributes,
    ),
    Entry(
        "loop_attributes",
        "loop",
        {"iteration_macro": Take("loop_attribute", to="macro")},
        fixed={**COLLECTS, "over": "columns"},
        remark="A change to the table lasts only if it is wired to the sink.",
        build=_older_attributes,
    ),
    Entry(
        "loop_examples",
        "loop",
        {"iteration_macro": Take("example", to="macro")},
        fixed=COLLECTS,
        remark="A change to the table lasts only if it is wired to the sink.",
        build=_examples,
    ),
    Entry(
        "loop_collection",
        "loop",
        {"unfold": Only(False)},
        fixed={**COLLECTS, "over": "items"},
        build=_collection,
    ),
    Entry(
        "concurrency:loop_files",
        "loop",
        {
            **FOLDER,
            **REUSE,
            "filter_type": Only("glob", at=("glob", "regex"), choices=("glob", "regex")),
            "filter_by_glob": Take(to="file_pattern", convert=_glob, when={"filter_type": "glob"}),
            "filter_by_regex": Take(
                to="file_pattern", convert=_wildcard, when={"filter_type": "regex"}
            ),
        },
        fixed=FILES,
        remark=FILE_REMARK,
        build=_newer_files,
    ),
    Entry(
        "loop_files",
        "loop",
        {
            **FOLDER,
            "filter": Take(to="file_pattern", convert=_wildcard),
            "filtered_string": Only(NAME, choices=(NAME,)),
            "iterate_over_files": Only(True),
            "iterate_over_subdirs": Only(False),
        },
        fixed=FILES,
        remark=FILE_REMARK,
        build=_older_files,
    ),
    Entry("collect", "loop", {"unfold": Only(False)}, build=_collect),
    Entry("select", "loop", {"index": Read(1), "unfold": Only(False)}, build=_select),
)

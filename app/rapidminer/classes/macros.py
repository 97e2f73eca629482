"""Macros, Remember and Log."""

from collections.abc import Iterable, Mapping
from typing import Any

from portwire.process.model import End
from portwire.process.wiring import port_number
from portwire.rapidminer.canvas import Point
from portwire.rapidminer.entry import Entry, Only, Read, Take
from portwire.rapidminer.logs import log_name, logged_value
from portwire.rapidminer.our_settings import macro_setting
from portwire.rapidminer.site import Site
from portwire.rapidminer.watching import macro_for

MACRO_TYPES = ("number_of_examples", "number_of_attributes", "data_value", "statistics")
STATISTICS = {
    "average": "mean",
    "deviation": "deviation",
    "variance": "",
    "min": "least",
    "max": "greatest",
    "count": "",
    "unknown": "missing values",
    "sum": "sum",
}


def _through(site: Site, boxes: Iterable[tuple[str, Mapping[str, Any]]]) -> str:
    """Add boxes in a row, with their through ports wired. Returns the last."""
    fed: dict[str, Point] = {
        f"thr {port_number(p)}": site.input(p) for p in site.inputs if port_number(p)
    }
    box = ""
    for operator, parameters in boxes:
        box = site.add(operator, parameters, fed, is_main=not box)
        fed = {port: End(box, port) for port in fed}
    for port in filter(port_number, site.outputs):
        site.give(port, fed.get(f"thr {port_number(port)}", site.input(port)))
    return box


def _set_macros(site: Site) -> None:
    _through(site, [("set_macro", macro_setting(*pair)) for pair in site.settings.pairs("macros")])


def _generate_macro(site: Site) -> None:
    pairs = site.settings.pairs("function_descriptions")
    _through(site, [("set_macro", macro_setting(name, expression=text)) for name, text in pairs])


def _extract_macro(site: Site) -> None:
    settings = site.settings
    kind, statistic = settings.choice("macro_type", MACRO_TYPES), settings.text("statistics")
    figures = dict(
        zip(
            MACRO_TYPES, ("rows", "regular columns", "cell", STATISTICS.get(statistic)), strict=True
        )
    )
    if not figures[kind]:
        settings.refuse("statistics")
    parameters = {**site.parameters(), "macro_type": figures[kind] or "mean"}
    box = site.chain(parameters)
    for macro, column in settings.pairs("additional_macros") if kind == "data_value" else ():
        more = {**parameters, "macro": macro, "attribute": column}
        box = site.add("extract_macro", more, {"exa": End(box, "exa")})
    site.give("example set", End(box, "exa"))


def _recall(site: Site) -> None:
    site.chain(parameters := site.parameters())
    # That a value is gone can show only where the failure to recall it is caught.
    is_caught = any(
        o.class_name == "handle_exception" for o in site.canvas.whole.operators.values()
    )
    if site.settings.switch("remove_from_store") and is_caught:
        site.add("remember", parameters, {})


def _log(site: Site) -> None:
    entries = []
    for column, address in site.settings.pairs("log"):
        if (value := logged_value(site.canvas.whole, address)) is None:
            site.settings.obstacles.append(f"It cannot log '{address}'.")
        entries.append({"column": column, "value": "?" if value is None else value})
    parameters = {"name": log_name(site.original.name), "entries": entries, "add_criteria": False}
    box = _through(site, [("log", parameters)])
    if file := site.settings.text("filename"):
        writing = {"file": file, "format": "delimited", "column_separator": "tab"}
        site.add("write_table", writing, {"inp": End(box, "log")})


def _named_log(site: Site) -> dict[str, str]:
    """Without a name, it is the first."""
    logs = (o.name for o in site.canvas.whole.operators.values() if o.class_name == "log")
    return {"name": log_name(site.settings.text("log_name") or next(logs, ""))}


def _log_to_data(site: Site) -> None:
    site.give("exampleSet", End(_through(site, [("recall", _named_log(site))]), "out"))


def _clear_log(site: Site) -> None:
    site.add("remember", _named_log(site), {}, is_main=True)
    site.hand_on()


def _provide_macro(site: Site) -> None:
    value = "%{" + site.settings.text("macro_name") + "}"
    _through(
        site, [("set_macro", macro_setting(macro_for(site.original.name, "macro_value"), value))]
    )


def _extract_log_value(site: Site) -> None:
    site.chain({**site.parameters(), "macro": macro_for(site.original.name, "data_value")})


ENTRIES = (
    Entry("set_macro", "set_macro", {"macro": Take(), "value": Take()}),
    Entry("set_macros", "set_macro", build=_set_macros),
    Entry(
        "generate_macro", "set_macro", harmless=["use_standard_constants"], build=_generate_macro
    ),
    Entry(
        "extract_macro",
        "extract_macro",
        {
            "macro": Take(),
            "macro_type": Read(MACRO_TYPES[0], choices=MACRO_TYPES),
            "statistics": Read("average", choices=tuple(STATISTICS)),
            "attribute_name": Take(to="attribute"),
            "example_index": Take(1, to="row", when={"macro_type": "data_value"}),
            "additional_macros": Read(when={"macro_type": "data_value"}),
        },
        harmless=["attribute_value"],
        remark="A whole number has no `.0`. The statistics variance and count are not supported.",
        build=_extract_macro,
    ),
    Entry(
        "remember",
        "remember",
        {"name": Take(), "store_which": Only(1)},
        harmless=["io_object", "remove_from_process"],
        inputs={"store": "inp"},
        outputs={"stored": "inp"},
    ),
    Entry(
        "recall",
        "recall",
        {"name": Take(), "remove_from_store": Read(True)},
        harmless=["io_object"],
        outputs={"result": "out"},
        build=_recall,
    ),
    Entry(
        "log",
        "log",
        {
            "sorting_type": Only("none", choices=("none", "top-k", "bottom-k")),
            "sorting_dimension": Only(when={"sorting_type": ("top-k", "bottom-k")}),
            "sorting_k": Only(100, when={"sorting_type": ("top-k", "bottom-k")}),
        },
        harmless=["persistent"],
        remark="Times cannot be logged. `iteration` always counts from 1. A varied parameter is "
        "logged with the value of ours. The file is a plain table with tabs.",
        build=_log,
    ),
    Entry("log_to_data", "recall", remark="A log without rows is an error.", build=_log_to_data),
    Entry(
        "clear_log",
        "remember",
        harmless=["delete_table"],
        passes={"through": "through"},
        build=_clear_log,
    ),
    Entry("provide_macro_as_log_value", "set_macro", build=_provide_macro),
    Entry(
        "extract_log_value",
        "extract_macro",
        {"attribute_name": Take(to="attribute"), "example_index": Take(1, to="row")},
        fixed={"macro_type": "cell"},
        build=_extract_log_value,
    ),
)

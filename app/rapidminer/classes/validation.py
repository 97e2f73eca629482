"""Validation and optimisation."""

from typing import Any

from portwire.process.model import EDGE, End
from portwire.process.wiring import port_number
from portwire.rapidminer.canvas import Canvas, Point
from portwire.rapidminer.entry import Entry, Only, Read, Rule, Take
from portwire.rapidminer.grids import varying
from portwire.rapidminer.holders import (
    give_numbered,
    numbered_inputs,
    numbered_sinks,
    numbered_source,
    open_holder,
)
from portwire.rapidminer.logs import log_name
from portwire.rapidminer.our_settings import rows_where
from portwire.rapidminer.parameter_groups import SAMPLING_TYPES, SEED
from portwire.rapidminer.site import Site, Unsupported

PORTS = {
    "example set": "exa",
    "training": "exa",
    "model": "mod",
    "test result set": "tes",
    "test set results": "tes",
}
SAMPLING: dict[str, Rule] = {"sampling_type": Take("automatic", choices=SAMPLING_TYPES), **SEED}
ERRORS = {"error_handling": Only("fail on error", choices=("fail on error", "ignore error"))}


def _port(theirs: str) -> str:
    return f"per {number}" if (number := port_number(theirs)) else PORTS.get(theirs, theirs)


def _validation(site: Site, parameters: dict[str, Any]) -> None:
    """Training and testing share one canvas: the model and the through ports become wires."""
    inputs = {_port(port): site.input(port) for port in site.inputs}
    canvas = open_holder(site, parameters, inputs)
    trained = canvas.lay(site.original.level(0), lambda port: End(EDGE, "tra"))
    tested = canvas.lay(site.original.level(1), {**trained, "test set": End(EDGE, "tes")}.get)
    canvas.drain({_port(port): point for port, point in tested.items()})
    if "model" in trained:
        canvas.drain({"mod": trained["model"]})
    for port in site.outputs:
        is_passed = _port(port) == "exa" and "exa" in inputs
        site.give(port, inputs["exa"] if is_passed else End(site.original.name, _port(port)))


def _cross_validation(site: Site) -> None:
    parameters = site.parameters()
    is_by_row = site.settings.switch("leave_one_out")
    if site.settings.switch("split_on_batch_attribute"):
        parameters |= {"folds": "one for each value", "attribute": _batch_column(site)}
    elif is_by_row:
        parameters["folds"] = "one for each row"
    _validation(site, parameters)


def _batch_column(site: Site) -> str:
    """The last that the file gives that role before this operator."""
    column = "batch"
    for original in site.canvas.whole.operators.values():
        if original.name == site.original.name:
            break
        roles = [(original.values.get("attribute_name", ""), original.values.get("target_role"))]
        for key in ("set_additional_roles", "set_roles"):
            roles += original.lists.get(key, [])
        column = next((name for name, role in roles if role == "batch"), column)
    return column


def _grid(site: Site) -> tuple[Canvas, dict[str, Point]]:
    name, whole = site.original.name, site.canvas.whole
    is_logged = site.settings.switch("log_performance") and any(
        other.values.get("log_name") == name for other in whole.operators.values()
    )
    count = f"round of {name}"
    with varying(site) as rows:
        if site.settings.switch("synchronize") and len(rows) > 1:
            site.settings.refuse("synchronize")
        parameters = {**site.parameters(), "parameters": rows}
        canvas = open_holder(
            site, parameters, numbered_inputs(site), {count: "1"} if is_logged else {}
        )
        sinks = canvas.lay(site.original.level(0), numbered_source)
    canvas.drain(numbered_sinks(sinks))
    give_numbered(site, name)
    if is_logged:
        columns = {"iteration": count} | {row["name"]: row["name"] for row in reversed(rows)}
        entries = [{"column": c, "value": f"%{{{macro}}}"} for c, macro in columns.items()]
        fed = {"thr 1": sinks["performance"]} if "performance" in sinks else {}
        canvas.add(f"Log ({name})", "log", {"name": log_name(name), "entries": entries}, fed)
    return canvas, sinks


def _optimize(site: Site) -> None:
    canvas, sinks = _grid(site)
    name = site.original.name
    for theirs, ours in (("performance", "per"), ("model", "mod")):
        site.give(theirs, End(name, ours))
        if theirs in sinks:
            canvas.drain({ours: sinks[theirs]})
    for port in {"parameter", "parameter set"}.intersection(site.outputs):
        best = site.add("filter_examples", rows_where("best", "true"), {"exa": End(name, "tri")})
        site.give(port, End(best, "exa"))


def _loop_parameters(site: Site) -> None:
    _grid(site)


def _set_parameters(site: Site) -> None:
    """The best trial's values go into macros, which the named operators then use."""
    canvas, whole = site.canvas, site.canvas.whole
    best = canvas.origin(site.input("parameter set"))
    trials = best and canvas.origin(canvas.feeds.get(End(best.node, "exa")))
    search = canvas.nodes.get(trials.node) if trials else None
    if search is None or search.operator != "optimize_parameters":
        raise Unsupported(
            "Set Parameters is supported only on the canvas of its Optimize Parameters."
        )
    order, targets = list(whole.operators), dict(site.settings.pairs("name_map"))
    for row in search.parameters["parameters"]:
        source, _, parameter = row["name"].rpartition(".")
        if (target := targets.get(source)) not in whole.operators:
            continue
        is_later = site.original.name in order and order.index(target) > order.index(
            site.original.name
        )
        if not is_later or whole.operators[target].class_name != whole.operators[source].class_name:
            site.settings.obstacles.append(
                f"It cannot set '{target}', which runs earlier or is of another class."
            )
            continue
        figure = {"macro": f"best {row['name']}", "macro_type": "cell", "attribute": row["name"]}
        site.add("extract_macro", figure, {"exa": site.input("parameter set")})
        whole.handed.setdefault(target, {})[parameter] = f"%{{{figure['macro']}}}"
    site.give("parameter set", site.input("parameter set"))


GRID: dict[str, Rule] = {**ERRORS, "synchronize": Read(False), "log_performance": Read(True)}
LOG_REMARK = "Its own log has all the criteria."

ENTRIES = (
    Entry(
        "concurrency:cross_validation x_validation",
        "cross_validation",
        {"number_of_folds": Take(10, formerly=["number_of_validations"]), **SAMPLING},
        harmless=["create_complete_model", "average_performances_only"],
        remark="The test results keep the order of the rows.",
        build=_cross_validation,
    ),
    Entry(
        "split_validation",
        "split_validation",
        {
            "split": Only("relative", choices=("absolute", "relative")),
            "split_ratio": Take(0.7),
            "training_set_size": Only(100, when={"split": "absolute"}),
            "test_set_size": Only(-1, when={"split": "absolute"}),
            **SAMPLING,
        },
        harmless=["create_complete_model"],
        build=lambda site: _validation(site, site.parameters()),
    ),
    Entry(
        "concurrency:optimize_parameters_grid optimize_parameters_grid",
        "optimize_parameters",
        GRID,
        harmless=["log_all_criteria"],
        remark=f"The parameter set is a table with the best trial's row. {LOG_REMARK}",
        build=_optimize,
    ),
    Entry(
        "concurrency:loop_parameters loop_parameters",
        "loop",
        GRID,
        harmless=["log_all_criteria"],
        fixed={"over": "parameters", "results": "collection"},
        remark=LOG_REMARK,
        build=_loop_parameters,
    ),
    Entry(
        "set_parameters",
        "extract_macro",
        remark="Only on the canvas of its Optimize Parameters.",
        build=_set_parameters,
    ),
)

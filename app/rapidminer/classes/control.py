"""Sub-processes and branches."""

from typing import Any

from portwire.process.model import EDGE, End
from portwire.process.wiring import port_number
from portwire.rapidminer.canvas import Point
from portwire.rapidminer.entry import WIRE, Entry, Only, Read, Rows, Take
from portwire.rapidminer.holders import (
    give_numbered,
    most_sinks,
    numbered_inputs,
    numbered_source,
    open_holder,
    wrapped,
)
from portwire.rapidminer.selection import selection
from portwire.rapidminer.settings import Settings
from portwire.rapidminer.site import Site, Unsupported
from portwire.rapidminer.translating import close_account

THROUGH = {"through": "through"}
CONDITIONS = (
    *("attribute_value_filter", "attribute_available", "min_examples", "max_examples"),
    *("min_attributes", "max_attributes", "min_fitness", "max_fitness", "min_performance_value"),
    *("max_performance_value", "file_exists", "input_exists", "macro_defined", "expression"),
)
FIGURES: dict[str, dict[str, Any]] = {
    "examples": {"macro_type": "rows"},
    "attributes": {"macro_type": "regular columns"},
    "performance_value": {"macro_type": "cell", "attribute": "value"},
}


def _multiply(site: Site) -> None:
    source = site.input("input")
    for port in site.outputs:
        site.give(port, source)


def _condition(site: Site) -> dict[str, Any]:
    settings = site.settings
    kind, value = settings.choice("condition_type", CONDITIONS), settings.text("condition_value")
    expression = settings.text("expression")
    if kind == "expression":
        return {"expression": expression or value}
    if kind == "attribute_available":
        return {"condition_type": "column exists", "attribute": value}
    if kind == "file_exists":
        return {"condition_type": "file exists", "file": value}
    if kind[4:] not in FIGURES:
        settings.refuse("condition_type")
        return {}
    macro = f"{kind[4:]} at {site.original.name}"
    site.add(
        "extract_macro", {"macro": macro, **FIGURES[kind[4:]]}, {"exa": site.input("condition")}
    )
    sign = ">=" if kind.startswith("min") else "<="
    return {"expression": f"eval(%{{{macro}}}) {sign} {value}"}


def _two_sides(site: Site, parameters: dict[str, Any], titles: tuple[str, str]) -> None:
    shift = int("condition" in site.inputs)
    inputs = numbered_inputs(site, shift) | ({"inp 1": site.input("condition")} if shift else {})
    levels = site.original.level(0), site.original.level(1)
    # Where a side gives nothing, ours hands the inputs on. So the results then use other numbers.
    is_one_sided = site.outputs and not all(map(most_sinks, levels))
    out_shift = max(map(port_number, inputs), default=0) if is_one_sided else 0
    canvas = open_holder(site, parameters, inputs)

    def source(port: str) -> End:
        return End(EDGE, "inp 1") if port == "condition" else numbered_source(port, shift)

    for side, title, level in zip(("the", "els"), titles, levels, strict=True):
        fed = {port: End(EDGE, side + port[3:]) for port in inputs}
        box = wrapped(canvas, site, title, level, fed, source)
        numbers = range(1, max(most_sinks(level), 1) + 1)
        canvas.drain({f"{side} {n + out_shift}": End(box, f"out {n}") for n in numbers})
    give_numbered(site, site.original.name, out_shift)


def _select_subprocess(site: Site) -> None:
    levels, inputs = site.original.levels, numbered_inputs(site)
    each = min(max(most_sinks(*levels), 1), 100)
    canvas = open_holder(site, {**site.parameters(), "results_each": each}, inputs)
    for place, level in enumerate(levels):
        fed = {port: End(EDGE, port) for port in inputs}
        box = wrapped(canvas, site, f"Selection {place + 1}", level, fed)
        canvas.drain({f"opt {place * each + n}": End(box, f"out {n}") for n in range(1, each + 1)})
    give_numbered(site, site.original.name)


def _work_on_subset(site: Site) -> None:
    """The chosen columns go through the sub-process, and rejoin the others row by row."""
    settings = site.settings
    chosen, inputs = selection(settings), {"inp 1": site.input("example set")}
    keeps_rest = not settings.switch("keep_subset_only")
    close_account(site.entry, settings)
    if settings.obstacles:  # a Subprocess does not run itself, so it could not stop on them
        raise Unsupported(" ".join(settings.obstacles))
    canvas = open_holder(site, {}, inputs)
    name = site.original.name

    def step(title: str, key: str, parameters: dict[str, Any], source: Point) -> End:
        return End(canvas.add(f"{title} ({name})", key, parameters, {"exa": source}), "exa")

    subset = step("Subset", "select_attributes", chosen, whole := End(EDGE, "inp 1"))
    sinks = canvas.lay(site.original.level(0), lambda port: subset)
    result = sinks.get("example set", subset)
    if keeps_rest:
        inverse = {**chosen, "invert_selection": not chosen["invert_selection"]}
        sides = {"lef": result, "rig": step("Rest", "select_attributes", inverse, whole)}
        result = End(canvas.add(f"Rejoin ({name})", "merge_attributes", {}, sides), "mer")
    canvas.drain({"out 1": result})
    canvas.drain({f"out {n + 1}": point for p, point in sinks.items() if (n := port_number(p))})
    site.give("example set", End(name, "out 1"))
    give_numbered(site, name, 1)


def _process_file(settings: Settings) -> dict[str, Any]:
    location = settings.text("process_location").lstrip("/")
    return {"file": location and location.removesuffix(".rmp") + ".rmp"}


def _execute_process(site: Site) -> None:
    inputs = numbered_inputs(site)
    inputs = inputs if site.settings.switch("use_input", True) else {}
    give_numbered(site, site.add("execute_process", site.parameters(), inputs, is_main=True))


ENTRIES = (
    Entry("multiply", WIRE, build=_multiply),
    Entry("subprocess", "subprocess"),
    Entry("operator_toolbox:caching_subprocess", "subprocess", harmless=["cach*"]),
    Entry("free_memory", WIRE, passes=THROUGH),
    Entry("materialize_data", WIRE, passes={"example set output": "example set input"}),
    Entry(
        "annotate",
        WIRE,
        harmless=["annotations", "duplicate_annotations"],
        passes={"output": "input"},
        remark="Values carry no annotations.",
    ),
    Entry(
        "delay",
        WIRE,
        {
            "delay": Only("fixed", at=("none", "fixed"), choices=("none", "fixed", "random")),
            "delay_amount": Only(1000, at=(0,), when={"delay": "fixed"}),
        },
        harmless=["*_delay_amount"],
        passes=THROUGH,
        remark="Only without a wait, since a wait may spare a server.",
    ),
    Entry(
        "branch",
        "branch",
        {"return_inner_output": Only(True)},
        harmless=["io_object"],
        remark="Conditions on fitness, on values, and on whether an input or a macro exists are "
        "not supported.",
        build=lambda site: _two_sides(site, _condition(site), ("Then", "Else")),
    ),
    Entry(
        "handle_exception",
        "branch",
        harmless=["add_details_to_log"],
        remark="Macros that the failing side has set are forgotten.",
        build=lambda site: _two_sides(site, {"condition_type": "it works"}, ("Try", "Catch")),
    ),
    Entry(
        "select_subprocess",
        "select_subprocess",
        {"select_which": Take(1)},
        build=_select_subprocess,
    ),
    Entry(
        "work_on_subset",
        "subprocess",
        {
            "name_conflict_handling": Only("error", at=("error", "keep new")),
            "role_conflict_handling": Only("error", at=("error", "keep new")),
            "keep_subset_only": Read(False),
            "remove_roles": Only(False),
        },
        harmless=["deliver_inner_results"],
        remark="The subset's columns come first. Of two with one name, the new one stays.",
        build=_work_on_subset,
    ),
    Entry(
        "productivity:execute_process execute_process",
        "execute_process",
        {"macros": Rows(fields=("name", "value"), to="set_macros"), "store_output": Only(False)},
        harmless=["cache_process", "propagate_metadata_recursively", "fail_for_unknown_macros"],
        remark="An input that the other process's context names is read from there, even if wired.",
        adjust=[_process_file],
        build=_execute_process,
    ),
)

"""Which macros of an exported process can be plain Python variables."""

from collections.abc import Iterator

from portwire.engine.schedule import macros_set_in
from portwire.interface.arguments import varied_by
from portwire.operators.addresses import HIDDEN, is_network_path
from portwire.operators.macros import MACRO, filled_in, mentioned, texts_in
from portwire.operators.parameters import specs, typed
from portwire.process.model import Node, Process
from portwire.process.paths import written_paths


def varied_in(node: Node) -> Iterator[str]:
    for spec in specs(node.kind).values() if node.kind else ():
        yield from varied_by(spec, typed(spec, node.parameters.get(spec.name)))


def imported_paths(process: Process) -> Iterator[str]:
    """Their macros must not make a network path."""
    return (path for box, _, path in written_paths(process) if process.nodes[box].imported_as)


def constant_macros(process: Process, boxes: list[Node]) -> set[str]:
    """The macros for which a Python variable can stand. The others stay macros."""
    used: set[str] = set()
    live = {name for name, value in process.macros.items() if set(value) & set("%{}")}
    # The run must see these as macros, to refuse them.
    live |= {name for name, value in process.macros.items() if value == HIDDEN}
    for path in imported_paths(process):
        if is_network_path(filled_in(path, process.macros)):
            live.update(mentioned(path))
    changed = {name for node in process.graph.nodes for name in macros_set_in(node)}
    for node in boxes:
        kind = node.kind
        assert kind
        if kind.all_macros_switch and node.parameters.get(kind.all_macros_switch):
            return set()
        changed.update(varied_in(node))
        if kind.inner_sinks and "macro" in specs(kind):
            own = node.parameters.get("macro", specs(kind)["macro"].default)
            changed |= {str(own), f"{own}_name"}
        deciding = {name for spec in specs(kind).values() for name in spec.when}
        for name, value in node.parameters.items():
            used.update(mentioned(value))
            is_odd = any(
                "%{" in MACRO.sub("", text) or any("\n" in m for m in MACRO.findall(text))
                for text in texts_in(value)
            )
            if name in (*kind.binds_macros, *deciding) or is_odd:
                live.update(mentioned(value))
    if any(MACRO.search(name) for name in changed):  # any of them may be set
        return set()
    return (used & process.macros.keys()) - live - changed

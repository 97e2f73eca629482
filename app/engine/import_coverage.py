"""What an import could not carry over. Disabled boxes do not count."""

from typing import NamedTuple

from portwire.engine.problem import Problem
from portwire.ports.errors import Fix
from portwire.process.model import Node, Process


class Coverage(NamedTuple):
    operators: list[Node]
    unsupported: list[Node]
    approximate: list[Node]


def coverage_of(process: Process) -> Coverage:
    enabled = [node for top in process.graph.nodes for node in top.enabled()]
    unsupported = [node for node in enabled if node.obstacle or not node.kind]
    return Coverage(enabled, unsupported, [node for node in enabled if node.caveat])


def classes_of(nodes: list[Node]) -> list[str]:
    return sorted({node.imported_as or node.operator.removeprefix("rapidminer:") for node in nodes})


def caveats(process: Process) -> list[Problem]:
    fixes = (Fix("Understood", accepts="caveat"),)
    return [
        Problem(node.name, "warning", f"Results may differ. {node.caveat}", fixes=fixes)
        for node in coverage_of(process).approximate
    ]

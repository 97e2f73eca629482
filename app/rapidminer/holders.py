"""What the classes with sub-processes share."""

from collections.abc import Callable, Mapping
from typing import Any

from portwire.process.model import EDGE, End
from portwire.process.wiring import port_number
from portwire.rapidminer.canvas import Canvas, Point
from portwire.rapidminer.elements import Level
from portwire.rapidminer.our_settings import increment
from portwire.rapidminer.site import Site
from portwire.rapidminer.watching import macro_for


def numbered_inputs(site: Site, shift: int = 0) -> dict[str, Point]:
    """Their numbered inputs, at ours of the same number, or of one that is so much higher."""
    return {f"inp {n + shift}": site.input(p) for p in site.inputs if (n := port_number(p))}


def give_numbered(site: Site, box: str, shift: int = 0) -> None:
    for port in site.outputs:
        if number := port_number(port):
            site.give(port, End(box, f"out {number + shift}"))


def numbered_source(port: str, shift: int = 0) -> End:
    return End(EDGE, f"inp {port_number(port) + shift}" if port_number(port) else port)


def numbered_sinks(sinks: Mapping[str, Point], shift: int = 0) -> dict[str, Point]:
    return {f"out {n + shift}": point for p, point in sinks.items() if (n := port_number(p))}


def open_holder(
    site: Site,
    parameters: Mapping[str, Any],
    inputs: Mapping[str, Point],
    counters: Mapping[str, str] | None = None,
) -> Canvas:
    """Add the entry's box. `counters` are macros that count its rounds, with their first values."""
    name, counters = site.original.name, dict(counters or {})
    if "iteration" in site.canvas.whole.watched.get(name, ()):
        counters[macro_for(name, "iteration")] = "1"
    for macro, first in counters.items():
        site.set_macro(macro, expression=f"{first} - 1")
    canvas = site.inside(site.add(site.entry.operator, parameters, inputs, is_main=True))
    for macro in counters:
        canvas.add(f"Count {macro}", "set_macro", increment(macro), {})
    return canvas


def wrapped(
    canvas: Canvas,
    site: Site,
    title: str,
    level: Level,
    inputs: Mapping[str, Point],
    source: Callable[[str], Point | None] = numbered_source,
) -> str:
    """Add a Subprocess with one of the operator's sub-processes inside, below any that is there."""
    position = 48, 48 + 144 * len(canvas.nodes)
    box = canvas.add(f"{title} ({site.original.name})", "subprocess", {}, inputs, position)
    inner = canvas.inside(box, site)
    inner.drain(numbered_sinks(inner.lay(level, source)))
    return box


def most_sinks(*levels: Level) -> int:
    """The highest number among the sinks that are wired."""
    targets = (target for level in levels for _, target in level.graph.wires_at[EDGE])
    return max((port_number(target.port) for target in targets if not target.node), default=0)

"""Sub-processes, branches and plain wires."""

from portwire.rapidminer.entry import WIRE, Entry, Take
from portwire.rapidminer.site import Site


def _multiply(site: Site) -> None:
    source = site.input("input")
    for port in site.outputs:
        site.give(port, source)


ENTRIES = (
    Entry("multiply", WIRE, build=_multiply),
    Entry("subprocess", "subprocess"),
    Entry("set_macro", "set_macro", {"macro": Take(), "value": Take()}),
)

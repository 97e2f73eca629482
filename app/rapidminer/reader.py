"""Reading a RapidMiner process."""

from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from portwire.operators.addresses import is_url
from portwire.operators.parameters import file_parameters
from portwire.process.file_format import sound
from portwire.process.model import DEFAULT_SEED, EDGE, End, Graph, Node, Process
from portwire.process.paths import path_macros
from portwire.rapidminer.canvas import Canvas, Point, Whole
from portwire.rapidminer.elements import original_of
from portwire.rapidminer.our_settings import macro_setting
from portwire.rapidminer.parsing import is_xml, main_operator
from portwire.rapidminer.ports import port_name
from portwire.rapidminer.repository import Repository
from portwire.rapidminer.watching import NOW

__all__ = ["PARAMETER_ALIASES", "is_xml", "read_rapidminer"]

PARAMETER_ALIASES = {"repository_entry": "file"}


def read_rapidminer(data: bytes, folder: Path, file_name: str = "process.rmp") -> Process:
    main, context = main_operator(data)
    context = Element("context") if context is None else context
    macros = {
        m.findtext("key", ""): m.findtext("value", "") for m in context.iterfind("macros/macro")
    }
    own = {
        "process_name": Path(file_name).stem,
        "process_file": file_name,
        "process_path": file_name,
    }
    macros = {name: value for name, value in own.items() if _mentions(data, name)} | macros
    inputs, outputs = (_locations(context, side) for side in ("input", "output"))
    taken: set[str] = set()
    root = original_of(main, taken)
    locations = [original.values.get("repository_entry", "") for original in root.walk()]
    repository = Repository(folder, dict(macros), [*locations, *inputs.values(), *outputs.values()])
    canvas = Canvas(Whole(root, repository, taken, macros))
    if _mentions(data, "process_start"):
        canvas.add(
            "Note the start", "set_macro", macro_setting("process_start", expression=NOW), {}
        )
    _fill(canvas, inputs, outputs)
    if root.note:
        canvas.notes.append(replace(root.note, size=(0, 0)))
    seed = root.values.get("random_seed", "")
    seed_number = int(seed[:18]) if seed.isdecimal() else DEFAULT_SEED
    process = Process(_with_local_paths(canvas.finished()[0]), macros, seed_number, folder)
    paths = {name: _local(macros[name]) for name in path_macros(process) & macros.keys()}
    return sound(replace(process, macros=macros | paths))


def _mentions(data: bytes, macro: str) -> bool:
    return f"%{{{macro}}}".encode() in data


def _locations(context: Element, side: str) -> dict[int, str]:
    """By the number of the port."""
    texts = ((location.text or "").strip() for location in context.iterfind(f"{side}/location"))
    return {number: text for number, text in enumerate(texts, 1) if text}


def _fill(canvas: Canvas, inputs: dict[int, str], outputs: dict[int, str]) -> None:
    """The context's inputs are retrieved first, and its outputs stored last."""
    level, repository = canvas.whole.root.level(0), canvas.whole.repository
    wired = {source.port for source, _ in level.graph.wires_at[EDGE] if not source.node}
    sources: dict[str, Point] = {}
    for number, location in inputs.items():
        if (port := f"input {number}") in wired:
            parameters = {"file": repository.file_to_read(location), "guess_text": False}
            box = canvas.add(
                f"Input {number}", "retrieve", parameters, {}, (-136, 46 + 120 * len(sources))
            )
            sources[port] = End(box, "out")
    sinks = canvas.lay(level, lambda port: sources.get(port, End(EDGE, port_name(port))))
    canvas.drain({port_name(port): point for port, point in sinks.items()})
    for number, location in outputs.items():
        if point := sinks.get(f"result {number}"):
            canvas.add(
                f"Output {number}",
                "store",
                {"file": repository.file_to_write(location)},
                {"inp": point},
            )


def _with_local_paths(graph: Graph) -> Graph:
    def changed(node: Node) -> Node:
        names = file_parameters(node.kind) if node.kind else []
        paths = {name: _local(str(node.parameters[name])) for name in names}
        inner = tuple(map(_with_local_paths, node.subprocesses))
        return replace(node, parameters={**node.parameters, **paths}, subprocesses=inner)

    return replace(graph, nodes=tuple(map(changed, graph.nodes)))


def _local(path: str) -> str:
    """With the slashes of every system. A share on a network is left for the user to relink,
    since even to look for a file there would send their name to that server."""
    if is_url(path):
        return path
    path = path.replace("\\", "/")
    return path.lstrip("/ ") if path.lstrip().startswith("//") else path

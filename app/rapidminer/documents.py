"""RapidMiner's documents on our canvas.

Outside Process Documents a document is a row, with the column `text`. If it has been tokenized,
spaces part its tokens there.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from portwire.process.model import EDGE, End
from portwire.rapidminer.canvas import Canvas, Point
from portwire.rapidminer.elements import Level, Original
from portwire.rapidminer.site import Site

TEXT = "text"
PROCESSING = (
    "text:process_document_from_data",
    "text:process_documents",
    "text:process_document_from_file",
)
ON_ROWS = (
    *("text:cut_document", "text:extract_information", "text:extract_length"),
    *("text:extract_token_number", "text:combine_documents"),
)
"""They add rows or columns, so a sub-process with one of them runs before Process Documents."""
COLLECTING = ("text:data_to_documents", "text:cut_document")
SPACELESS_MODES = ("non letters", "0", "linguistic tokens", "4")
ONLY_TOKENS = {"create_word_vector": False, "keep_text": True, "keep_source_text": False}


def token_step(site: Site) -> None:
    """Outside Process Documents, it gets one of its own."""
    holders = (own.original for own in owners(site) if own.original.class_name in PROCESSING)
    if (holder := next(holders, None)) and not works_on_rows(holder):
        site.standard()
        return
    parameters, fed = site.parameters(), {"exa": site.input("document")}
    canvas = site.inside(box := site.add("process_documents", ONLY_TOKENS, fed, is_main=True))
    tokens = resplit(site, canvas, tokenizers_before(site))
    step = canvas.add(f"Step of {box}", site.entry.operator, parameters, {"doc": tokens})
    canvas.drain({"doc 1": End(step, "doc")})
    regular = {"attribute_name": TEXT, "target_role": "regular"}
    site.give("document", added(site, End(box, "exa"), "set_role", regular))


def owners(site: Site) -> Iterator[Site]:
    """From the inside outwards."""
    while site.canvas.owner:
        yield (site := site.canvas.owner)


def works_on_rows(holder: Original) -> bool:
    return any(original.class_name in ON_ROWS for original in holder.walk(holder.is_active))


def added(site: Site, rows: Point, operator: str, parameters: Mapping[str, Any]) -> End:
    """A further box, from a table to a table."""
    return End(site.add(operator, parameters, {"exa": rows}), "exa")


def appended(site: Site, parts: Iterable[Point]) -> End:
    fed = {f"exa {place}": part for place, part in enumerate(parts, 1)}
    return End(site.add("append", {}, fed), "mer")


def gathered(site: Site) -> End:
    """The rows of all that arrives at `documents 1`, `documents 2` and so on."""
    return appended(site, [site.input(p) for p in site.inputs if p.startswith("documents")])


def through_inside(site: Site, rows: Point) -> End:
    """What its sub-process makes of the rows."""
    canvas = site.inside(box := site.add("subprocess", {}, {"inp 1": rows}))
    sinks = canvas.lay(site.original.level(0), lambda port: End(EDGE, "inp 1"))
    drained = {f"out {place}": point for place, point in enumerate(sinks.values(), 1)}
    canvas.drain(drained)
    return appended(site, [End(box, port) for port in drained])


def resplit(site: Site, canvas: Canvas, tokenizers: list[Original]) -> End:
    """The documents on the edge of a Process Documents, in tokens if they were in tokens before."""
    if not tokenizers:
        return End(EDGE, "doc")
    if any(own.values.get("mode", "0") not in SPACELESS_MODES for own in tokenizers):
        site.settings.caveats.append("Tokens that were made before it are split at their spaces.")
    at_spaces = {"mode": "specify characters", "characters": " "}
    return End(
        canvas.add("Split at Spaces", "tokenize", at_spaces, {"doc": End(EDGE, "doc")}), "doc"
    )


def tokenizers_before(site: Site) -> list[Original]:
    """Those that the documents at its inputs have been through."""
    found, enters = _upstream(site.level, site.original.name)
    owner = site.canvas.owner
    return found + (tokenizers_before(owner) if enters and owner else [])


def tokenizers_inside(original: Original) -> list[Original]:
    return [found for level in original.levels for found in _upstream(level, EDGE)[0]]


def gets_documents_as_one(site: Site) -> bool:
    """Whether what RapidMiner has as a collection reaches it as one table."""
    return bool(_upstream(site.level, site.original.name, COLLECTING)[0])


def _upstream(
    level: Level, name: str, classes: tuple[str, ...] = ("text:tokenize",)
) -> tuple[list[Original], bool]:
    """Those of some classes on the way to an operator, and whether that way starts on the edge."""
    found, seen, waiting = [], set(), [name]
    while waiting:
        node = waiting.pop()
        for source, target in level.graph.wires_at.get(node, ()):
            if target.node != node or source.node in seen:
                continue
            seen.add(source.node)
            original = level.operators.get(source.node)
            if original and original.class_name not in (*PROCESSING, "text:documents_to_data"):
                found += [original] * (original.class_name in classes)
                for inner in original.levels:
                    found += _upstream(inner, EDGE, classes)[0]
                waiting.append(source.node)
    return found, EDGE in seen

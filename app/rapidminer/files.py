"""Where a class with a `file` input finds its file."""

from portwire.process.model import EDGE, End
from portwire.rapidminer.site import Site

FILE_MACRO = "file_path"
LOOPED_FILE = f"%{{{FILE_MACRO}}}"
PATH_KEYS = {"file": "filename", "URL": "url"}
"""By Open File's `resource_type`."""


def file_of(site: Site, key: str) -> str:
    """The path that Open File or Loop Files wires to it, or else its own parameter's."""
    own, port = site.settings.text(key), End(site.original.name, "file")
    sources = site.level.graph.sources
    for _ in sources:  # through any Multiply, but not round a cycle
        if not (source := sources.get(port)):
            break
        if source.node == EDGE:
            if source.port != "file object":
                break
            site.input("file")
            return LOOPED_FILE
        feeder = site.level.operators[source.node]
        path_key = PATH_KEYS.get(feeder.values.get("resource_type", "file"))
        if feeder.class_name == "open_file" and path_key:
            site.input("file")
            return feeder.values.get(path_key, "")
        port = End(source.node, "input" if feeder.class_name == "multiply" else "")
    return own

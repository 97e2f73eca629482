"""What the Galaxy wrappers in a tree of files say about their tools."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import PurePosixPath
from textwrap import dedent
from xml.etree.ElementTree import Element

import yaml

from portwire.operators.access.file_tree import FileTree
from portwire.operators.access.galaxy_macros import expanded
from portwire.operators.access.read_galaxy_tools import SEPARATOR, SHED_FILE
from portwire.operators.access.xml_tree import parse_xml
from portwire.ports.errors import PortwireError

Row = dict[str, str | None]
ANY_FORMAT = "data"


class Wrappers:
    def __init__(self, tree: FileTree) -> None:
        self.tree = tree
        self.faults: dict[str, str] = {}
        """By the path of each file that could not be read, the cause."""
        self._imported = cache(self._parse_import)
        self._shed = cache(self._nearest_shed)
        self._categories = cache(self._read_categories)

    def row(self, path: str) -> Row | None:
        """None for a broken wrapper, and for any other XML file."""
        folder = posixpath.dirname(path)
        try:
            data = self.tree[path]()
            # Test data lies among the wrappers, and may be large or broken on purpose.
            if data.strip() and not re.search(rb"<\0?t\0?o\0?o\0?l\0?[\s>/]", data):
                return None
            if (tool := parse_xml(data)).tag != "tool":
                return None
            tool = expanded(tool, lambda name: self._imported(folder, name))
        except PortwireError as error:
            self.faults[path] = str(error)
            return None
        shed = self._shed(folder)
        return {
            "id": tool.get("id"),
            "name": _line(tool.get("name", "")),
            "description": _line(tool.findtext("description", "")),
            "help": dedent(tool.findtext("help", "")).strip(),
            "input_formats": _label_set(_input_formats(tool)),
            "output_formats": _label_set(_output_formats(tool)),
            "path": path,
            "shed_dir": posixpath.dirname(shed or path) or ".",
            "categories": self._categories(shed) if shed else None,
        }

    def _nearest_shed(self, folder: str) -> str | None:
        sheds = (str(at / SHED_FILE) for at in PurePosixPath(folder, SHED_FILE).parents)
        return next((file for file in sheds if file in self.tree), None)

    def _parse_import(self, folder: str, name: str) -> Element:
        """As in Galaxy, an import within an import also starts from the wrapper's folder."""
        if not (read := self.tree.get(posixpath.normpath(posixpath.join(folder, name)))):
            raise PortwireError(f"It imports '{name}', which is not in the folder or archive.")
        try:
            return parse_xml(read())
        except PortwireError as error:
            raise PortwireError(f"It imports '{name}'. {error}") from None

    def _read_categories(self, path: str) -> str | None:
        try:
            # This loader makes only text, lists and dicts, and merges nothing.
            shed = yaml.load(self.tree[path](), yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError, PortwireError):
            self.faults[path] = "It cannot be read as YAML, so its tools have no categories."
            return None
        found = shed.get("categories") if isinstance(shed, dict) else None
        names = found if isinstance(found, list) else [found]
        return _label_set(name for name in names if isinstance(name, str)) or None


def _line(text: str) -> str:
    return " ".join(text.split())


def _label_set(labels: Iterable[str]) -> str:
    return SEPARATOR.join(sorted({_line(label.replace(SEPARATOR, " ")) for label in labels} - {""}))


def _input_formats(tool: Element, name: str | None = None) -> Iterator[str]:
    for parameter in tool.iterfind("inputs//param"):
        own = parameter.get("name") or parameter.get("argument", "").lstrip("-").replace("-", "_")
        if parameter.get("type") in ("data", "data_collection") and name in (None, own):
            yield from parameter.get("format", ANY_FORMAT).lower().split(",")


def _output_formats(tool: Element) -> Iterator[str]:
    """An output that takes the format of an input may have any that this accepts."""
    for element in tool.iterfind("outputs//*"):
        if source := element.get("format_source"):
            yield from _input_formats(tool, source.rpartition("|")[2])
        for name in (element.get("format") or element.get("ext", "")).lower().split(","):
            if name == "input":
                yield from _input_formats(tool)
            elif name != "auto":
                yield name

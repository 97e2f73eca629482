"""Reading a RapidMiner process file."""

from pathlib import Path
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from portwire.ports.errors import PortwireError
from portwire.process.file_format import MOST_OPERATORS, sound
from portwire.process.model import DEFAULT_SEED, EDGE, End, Process
from portwire.rapidminer.canvas import Canvas, Whole
from portwire.rapidminer.elements import original_of
from portwire.rapidminer.ports import port_name
from portwire.rapidminer.repository import Repository

PARAMETER_ALIASES = {"repository_entry": "file"}


def is_xml(data: bytes) -> bool:
    return data[:4096].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")


def read_rapidminer(data: bytes | str, folder: Path) -> Process:
    try:
        root = fromstring(data.lstrip(), forbid_dtd=True)
    except DefusedXmlException:
        raise PortwireError("It declares a DTD or entities, which no process needs.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise PortwireError(f"Its XML is broken ({error}).") from None
    main = root.find("operator[@class='process']") if root.tag == "process" else None
    if main is None:
        raise PortwireError("It is XML, but not a RapidMiner process.")
    if sum(1 for _ in main.iter("operator")) > MOST_OPERATORS:
        raise PortwireError(f"It has over {MOST_OPERATORS:,} operators.")
    macros = {
        macro.findtext("key", ""): macro.findtext("value", "")
        for macro in root.iterfind("context/macros/macro")
    }
    taken: set[str] = set()
    original = original_of(main, taken)
    locations = [
        o.values["repository_entry"] for o in original.walk() if "repository_entry" in o.values
    ]
    canvas = Canvas(Whole(original, Repository(folder, macros, locations), taken))
    sinks = canvas.lay(original.level(0), lambda port: End(EDGE, port_name(port)))
    canvas.drain({port_name(port): point for port, point in sinks.items()})
    seed = original.values.get("random_seed", "")
    return sound(
        Process(
            canvas.finished()[0],
            macros,
            int(seed[:18]) if seed.isdecimal() else DEFAULT_SEED,
            folder,
        )
    )

"""An `<operator>` element's parameters, in RapidMiner's spellings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element


class Unsupported(Exception):
    """A setting that would change the result, and that we do not honour."""


@dataclass(frozen=True)
class Settings:
    values: dict[str, str]
    lists: dict[str, list[tuple[str, str]]]

    @classmethod
    def of(cls, operator: Element) -> "Settings":
        def pairs(parent: Element) -> list[tuple[str, str]]:
            return [(p.get("key", ""), p.get("value", "")) for p in parent.findall("parameter")]

        lists = {e.get("key", ""): pairs(e) for e in operator if e.tag in ("list", "enumeration")}
        return cls(dict(pairs(operator)), lists)

    def text(self, key: str, default: str = "") -> str:
        return self.values.get(key, default)

    def switch(self, key: str, default: bool = False) -> bool | str:
        """Only `true` is true. A macro is left for the run."""
        text = self.values.get(key, str(default))
        return text if "%{" in text else text.lower() == "true"

    def choice(self, key: str, options: Sequence[str], default: str | None = None) -> str:
        """A file holds the option's text, or its position among RapidMiner's `options`."""
        text = self.values.get(key, default or options[0])
        if text.isdecimal() and len(text) < 4 and int(text) < len(options):
            return options[int(text)]
        return text

    def pairs(self, key: str) -> list[tuple[str, str]]:
        return self.lists.get(key, [])


def tuple_fields(text: str) -> list[str]:
    """`SIMILARITY.ge.0\\.5` has three fields. A dot inside a macro's name splits nothing."""
    fields = re.findall(r"((?:%\{[^{}]*\}|\\.|[^.\\])*+)\.", text + ".", re.DOTALL)
    return [re.sub(r"\\(.)", r"\1", field, flags=re.DOTALL) for field in fields]


def encoding(java_name: str) -> str:
    """Python's name for a Java charset. `SYSTEM` is not recorded, so it is left to be guessed."""
    name = java_name.removeprefix("x-")
    special = {"SYSTEM": "", "MacRomania": "mac_romanian", "MacCentralEurope": "mac_latin2"}
    if name in special or name == "MacRoman":
        return special.get(name, name)
    return "mac_" + name[3:].lower() if name.startswith("Mac") else name.replace("IBM", "cp")

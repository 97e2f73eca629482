"""Expanding the macros and tokens of a Galaxy tool wrapper, within bounds."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from xml.etree.ElementTree import Element

from portwire.ports.errors import PortwireError

DEEPEST = 150
MOST_ELEMENTS = 1_000_000
MOST_CHARACTERS = 50_000_000
UNREAD = ("macros", "tests", "command", "configfiles")
"""Parts that do not describe the tool. They are large, and a fault in them does not matter."""
Replacer = Callable[[str], str]


def expanded(tool: Element, load: Callable[[str], Element]) -> Element:
    """A copy of the wrapper as Galaxy sees it. `load` gives the root of an imported file."""
    expansion = _Expansion(load)
    for macros in tool.findall("macros"):
        expansion.define(macros, ())
    whole = Element(tool.tag, tool.attrib)
    whole.extend(expansion.expand((part for part in tool if part.tag not in UNREAD), 0))
    return next(expansion.copies([whole], expansion.token_replacer(), None, 0))


class _Expansion:
    def __init__(self, load: Callable[[str], Element]) -> None:
        self.load = load
        self.macros: dict[str, Element] = {}
        self.tokens: dict[str, str] = {}
        self.elements = self.characters = 0

    def spend(self, elements: int = 0, characters: int = 0, depth: int = 0) -> None:
        self.elements += elements
        self.characters += characters
        if depth > DEEPEST:
            raise PortwireError("A macro, token or import uses itself, or they nest too deep.")
        if self.elements > MOST_ELEMENTS or self.characters > MOST_CHARACTERS:
            raise PortwireError("Its macros expand to far more than any tool needs.")

    def define(self, macros: Element, importing: tuple[str, ...]) -> None:
        """A later definition wins, and a file's own come after all that it imports."""
        self.spend(len(macros) + 1, depth=len(importing))
        for statement in macros.findall("import"):
            if (name := (statement.text or "").strip()) not in importing:
                self.define(self.load(name), (*importing, name))
        for definition in macros:
            kind = definition.get("type", "xml") if definition.tag == "macro" else definition.tag
            if kind == "xml":
                self.macros[definition.get("name", "")] = definition
            elif kind == "token" and (name := definition.get("name", "")):
                self.tokens[name] = definition.text or ""

    def expand(self, elements: Iterable[Element], depth: int) -> list[Element]:
        done: list[Element] = []
        for element in elements:
            self.spend(1, depth=depth)
            if element.tag == "expand":
                done += self.expand(self._body(element), depth + 1)
            else:
                done.append(copy := Element(element.tag, element.attrib))
                copy.text = element.text
                copy.extend(self.expand(element, depth + 1))
        return done

    def _body(self, call: Element) -> list[Element]:
        """A macro's elements, with the call's children at its yields and its parameters set."""
        name = call.get("macro", "")
        if (macro := self.macros.get(name)) is None:
            raise PortwireError(f"It uses the macro '{name}', which is not defined.")
        defaults = {k.removeprefix("token_"): v for k, v in macro.items() if k.startswith("token_")}
        quote = defaults.pop("quote", "@")
        required = filter(None, map(str.strip, macro.get("tokens", "").split(",")))
        given = defaults | call.attrib
        values = {}
        for parameter in (*required, *defaults):
            if parameter not in given:
                raise PortwireError(f"It gives the macro '{name}' no value for '{parameter}'.")
            values[f"{quote}{parameter.upper()}{quote}"] = given[parameter]
        return list(self.copies(macro, self._replacer(values, values.__getitem__), call, 0))

    def copies(
        self, elements: Iterable[Element], replace: Replacer, call: Element | None, depth: int
    ) -> Iterator[Element]:
        for element in elements:
            self.spend(1, depth=depth)
            if element.tag == "yield" and call is not None:
                yield from self.copies(_yielded(call, element.get("name")), replace, None, depth)
                continue
            copy = Element(element.tag, {replace(k): replace(v) for k, v in element.items()})
            copy.text = element.text and replace(element.text)
            copy.extend(list(self.copies(element, replace, call, depth + 1)))
            yield copy

    def token_replacer(self) -> Replacer:
        """A token's text may hold other tokens."""
        depth = 0

        def value(name: str) -> str:
            nonlocal depth
            depth += 1
            self.spend(1, depth=depth)
            text = replace(self.tokens[name])
            depth -= 1
            return text

        replace = self._replacer(self.tokens, value)
        return replace

    def _replacer(self, names: Mapping[str, str], value: Replacer) -> Replacer:
        pattern = re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))))

        def counted(text: str) -> str:
            self.spend(characters=len(text) + 1)
            return text

        def replace(text: str) -> str:
            counted(text)
            return pattern.sub(lambda match: counted(value(match[0])), text) if names else text

        return replace


def _yielded(call: Element, name: str | None) -> list[Element]:
    if name is None:
        return [child for child in call if child.tag != "token"]
    return [
        child for token in call.findall("token") if token.get("name") == name for child in token
    ]

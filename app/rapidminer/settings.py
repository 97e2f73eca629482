"""An operator's parameters as the file spells them, and an account of what became of each."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

Pairs = list[tuple[str, str]]


@dataclass
class Settings:
    """Reading a parameter accounts for it: whoever reads one honours it, or refuses it."""

    values: dict[str, str]
    lists: Mapping[str, Pairs]
    version: tuple[int, ...] = (99,)
    """The operator's compatibility level, such as (9, 2, 1)."""
    defaults: dict[str, str] = field(default_factory=dict)
    accounted: set[str] = field(default_factory=set)
    obstacles: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    varied: Collection[str] = ()
    """The keys that a loop or a search around it sets."""

    def text(self, key: str, default: str = "") -> str:
        self.accounted.add(key)
        return self.values.get(key, self.defaults.get(key, default))

    def switch(self, key: str, default: bool = False) -> bool:
        """Only `true` is true. A macro cannot be decided now, so it is refused."""
        text = self.text(key, str(default))
        if has_macro(text):
            self.refuse(key)
        return text.lower() == "true"

    def choice(self, key: str, options: Sequence[str], default: str | None = None) -> str:
        """One of RapidMiner's `options`, in its order. Anything else is refused."""
        text = by_position(self.text(key, default or options[0]), options)
        if text in options:
            return text
        self.refuse(key)
        return default or options[0]

    def number(self, key: str, default: float = 0) -> float:
        """For sums on a parameter. A macro is refused, so hand on its `text` where that will do."""
        number = as_number(self.text(key, str(default)))
        if number is None:
            self.refuse(key)
        return default if number is None else number

    def pairs(self, key: str) -> Pairs:
        self.accounted.add(key)
        return self.lists.get(key, [])

    def items(self, key: str) -> list[str]:
        """Of an enumeration."""
        return [value for _, value in self.pairs(key)]

    def refuse(self, key: str) -> None:
        """The parameter would change the result, and we do not honour it."""
        self.accounted.add(key)
        self.obstacles.append(f"RapidMiner's setting {self.shown(key)} is not supported.")

    def shown(self, key: str) -> str:
        value = self.values.get(key, self.defaults.get(key))
        return f"'{key}'" if value is None else f"'{key}' = '{value[:60]}'"


def has_macro(text: str) -> bool:
    return "%{" in text


def by_position(text: str, options: Sequence[str]) -> str:
    """A file holds an option's text, or its position."""
    is_position = text.isdecimal() and len(text) < 4 and int(text) < len(options)
    return options[int(text)] if is_position and text not in options else text


def as_number(text: str) -> float | None:
    try:
        return number if abs(number := float(text)) < 1e300 else None
    except ValueError:
        return None


def same(first: str, second: str) -> bool:
    """Whether two texts spell one value, as `1.0E-4` and `0.0001` do."""
    if first.lower() in ("true", "false"):
        return first.lower() == second.lower()
    return first == second or (
        as_number(first) is not None and as_number(first) == as_number(second)
    )


def names_in(text: str, separator: str = "|") -> list[str]:
    return [name for name in text.split(separator) if name]


def first_fields(text: str, count: int) -> list[str]:
    """Of a tuple. Those that it lacks are empty."""
    return [*tuple_fields(text), *[""] * count][:count]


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


def logged_source(address: str) -> tuple[str, str, str]:
    """`operator.Loop.value.iteration` is the operator, `value` or `parameter`, and which."""
    _, name, kind, which = first_fields(address, 4)
    return name, kind, which

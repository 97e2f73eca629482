"""`%{name}` in parameters."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from portwire.ports.errors import PortwireError

MACRO = re.compile(r"%\{([^{}]+)\}")


def substituted(value: Any, macros: Mapping[str, str], parameter: str | None = None) -> Any:
    """In any text inside the value. A macro's value is not searched for further macros."""

    def lookup(match: re.Match[str]) -> str:
        if match[1] not in macros:
            raise PortwireError(
                f"The macro {match[0]} has no value. Define it under Macros, or on the command "
                f"line add --macro {match[1]}=VALUE.",
                parameter,
            )
        return macros[match[1]]

    if isinstance(value, str):
        return MACRO.sub(lookup, value)
    if isinstance(value, list):
        return [substituted(item, macros, parameter) for item in value]
    if isinstance(value, dict):
        return {key: substituted(item, macros, parameter) for key, item in value.items()}
    return value


def mentioned(value: Any) -> Iterator[str]:
    """The macros that a value uses."""
    if isinstance(value, str):
        # An expression also names a macro as #{name}, or as macro("name").
        yield from (a or b for a, b in re.findall(r'[%#]\{([^{}]+)\}|\bmacro\(\s*"([^"]+)"', value))
    elif isinstance(value, list | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from mentioned(item)

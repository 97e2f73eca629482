"""`%{name}` in parameters."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from portwire.operators.addresses import HIDDEN
from portwire.operators.secret_names import may_name_secret
from portwire.ports.errors import PortwireError

MACRO = re.compile(r"%\{([^{}]+)\}")
# An expression also names a macro as #{name}, or as macro("name").
_MENTION = re.compile(r'[%#]\{([^{}]+)\}|\bmacro\(\s*"([^"]+)"')


def substituted(value: Any, macros: Mapping[str, str], parameter: str | None = None) -> Any:
    """In any text inside the value. A macro's value is not searched for further macros."""

    def lookup(match: re.Match[str]) -> str:
        if match[1] not in macros:
            raise PortwireError(
                f"The macro {match[0]} has no value. Define it under Macros, or on the command "
                f"line add --macro {match[1]}=VALUE.",
                parameter,
            )
        require_supplied(match[1], macros[match[1]], parameter)
        return macros[match[1]]

    if isinstance(value, str):
        return MACRO.sub(lookup, value)
    if isinstance(value, list):
        return [substituted(item, macros, parameter) for item in value]
    if isinstance(value, dict):
        return {key: substituted(item, macros, parameter) for key, item in value.items()}
    return value


def require_supplied(macro: str, value: str, parameter: str | None = None) -> None:
    if value == HIDDEN and may_name_secret(macro):
        raise PortwireError(
            f"The macro %{{{macro}}} holds a secret, which is never saved. Type it in place of "
            f"{HIDDEN} under Macros, or on the command line add --macro {macro}=VALUE.",
            parameter,
        )


def filled_in(text: str, macros: Mapping[str, str]) -> str:
    """As far as they have values. The others stay as they are written."""
    return MACRO.sub(lambda match: macros.get(match[1], match[0]), text)


def mentioned(value: Any) -> Iterator[str]:
    """The macros that a value uses."""
    return (a or b for text in texts_in(value) for a, b in _MENTION.findall(text))


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from texts_in(item)

"""An operator as a function."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from portwire.interface.calls import Call, Waiting
from portwire.interface.drafting import open_sheet
from portwire.interface.result import Result
from portwire.interface.session import current, tell
from portwire.interface.signatures import (
    BOX,
    STEPS,
    can_wait,
    help_of,
    identifier,
    keywords,
    signature_of,
)
from portwire.operators.contract import Operator
from portwire.ports.errors import suggestion


@cache
def function_of(kind: type[Operator]) -> Callable[..., Result]:
    name, signature = identifier(kind.key), signature_of(kind)

    def function(*values: Any, **named: Any) -> Result:
        for unknown in named.keys() - signature.parameters.keys():
            hint = suggestion(unknown, signature.parameters)
            raise TypeError(f"{name}() has no parameter '{unknown}'. {hint}")
        try:
            call = _call_of(kind, signature.bind(*values, **named).arguments)
        except TypeError as error:
            raise TypeError(f"{name}(): {error}. See help(op.{name}).") from None
        if can_wait(kind) and kind.inputs[0].name not in call.inputs:
            return Result(Waiting(call))
        if sheet := open_sheet.get():
            return sheet.add(call)
        from portwire.interface.calling import run_call

        result, problems = run_call(call, current())
        tell(problems, depth=1)
        return result

    function.__name__ = function.__qualname__ = name
    function.__module__, function.__doc__ = "portwire.op", help_of(kind)
    function.__signature__ = signature  # type: ignore[attr-defined]
    return function


def _call_of(kind: type[Operator], arguments: Mapping[str, Any]) -> Call:
    inputs: dict[str, Any] = {}
    for port in (port for port in kind.inputs if identifier(port.name) in arguments):
        given = arguments[identifier(port.name)]
        if port.many:
            inputs |= {f"{port.name} {number}": own for number, own in enumerate(given, 1)}
        else:
            inputs[port.name] = given
    named = keywords(kind)
    parameters = {named[name].name: value for name, value in arguments.items() if name in named}
    return Call(kind, parameters, inputs, arguments.get(STEPS), arguments.get(BOX, ""))

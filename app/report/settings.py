"""An operator's parameters, worded as its form shows them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from portwire.operators.addresses import HIDDEN, PASSWORD_VARIABLE, only_variable_name
from portwire.operators.parameters import Kind, Spec, applies, specs, typed
from portwire.process.labels import option_label
from portwire.process.model import Node
from portwire.report.secrets import is_secret_name, is_secret_value


class Setting(NamedTuple):
    label: str
    text: str
    is_default: bool


def settings_of(node: Node) -> list[Setting]:
    """Those that count, but for defaults that are off or empty."""
    known = specs(node.kind) if node.kind else {}
    return _settings(node.parameters, known)


def _settings(values: Mapping[str, Any], known: Mapping[str, Spec]) -> list[Setting]:
    found = []
    for name in {**known, **values}:
        spec = known.get(name)
        if spec and not applies(spec, values, known):
            continue
        value = typed(spec, values.get(name, spec.default)) if spec else values[name]
        is_default = spec is not None and value == spec.default
        is_secret = is_secret_value(name, values) or (not spec and is_secret_name(name))
        if name == PASSWORD_VARIABLE:
            value = only_variable_name(str(value))
        if not (is_default and (value is False or value in ("", []))):
            text = HIDDEN if is_secret else _text(value, spec)
            found.append(Setting(spec.label if spec else name, text or "(empty)", is_default))
    return found


def _text(value: Any, spec: Spec | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        fields = {field.name: field for field in spec.fields} if spec else {}
        return " · ".join(f"{label}: {text}" for label, text, _ in _settings(value, fields))
    if isinstance(value, list):
        between = "\n" if spec and spec.kind is Kind.ROWS else ", "
        return between.join(_text(item, spec) for item in value)
    is_option = spec and spec.kind is Kind.CHOICE and value in spec.choices
    return option_label(value) if is_option else str(value)

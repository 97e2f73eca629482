"""No password, key or token reaches a file, a safety copy or the clipboard."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from portwire.operators.addresses import (
    HIDDEN,
    PASSWORD_VARIABLE,
    only_variable_name,
    query_settings,
    without_password,
)
from portwire.operators.macros import MACRO, filled_in, mentioned
from portwire.operators.secret_names import is_secret
from portwire.process.edits import set_parameters
from portwire.process.model import Process
from portwire.process.paths import with_paths, written_paths


def without_secrets(process: Process) -> Process:
    in_secret_places = set(_macros_in_secret_places(process))

    def saved(macro: str, value: str) -> str:
        is_typed = value and not MACRO.fullmatch(value)
        is_hidden = is_typed and (macro in in_secret_places or is_secret(macro, value))
        return HIDDEN if is_hidden else _saved_url(value)

    def saved_row(row: Any, key: str) -> Any:
        return {**row, "value": saved(str(row.get(key)), row["value"])} if _has_text(row) else row

    macros = {name: saved(name, value) for name, value in process.macros.items()}
    for name, node in process.nodes.items():
        if isinstance(typed := node.parameters.get(PASSWORD_VARIABLE), str):
            process = set_parameters(process, name, {PASSWORD_VARIABLE: only_variable_name(typed)})
            macros |= {n: only_variable_name(macros[n]) for n in mentioned(typed) if n in macros}
        if node.operator == "set_macro":
            process = set_parameters(process, name, saved_row(dict(node.parameters), "macro"))
        if isinstance(rows := node.parameters.get("set_macros"), list):
            rows = [saved_row(row, "name") for row in rows]
            process = set_parameters(process, name, {"set_macros": rows})
    return replace(with_paths(process, _saved_url), macros=macros)


def _has_text(row: Any) -> bool:
    return isinstance(row, dict) and isinstance(row.get("value"), str)


def _macros_in_secret_places(process: Process) -> Iterator[str]:
    for url in (*process.macros.values(), *(text for _, _, text in written_paths(process))):
        yield from {*mentioned(url)} - {*mentioned(without_password(url))}
        for setting in query_settings(url):
            if is_secret(setting[1], filled_in(setting[2], process.macros)):
                yield from mentioned(setting[2])


def _saved_url(text: str) -> str:
    for setting in reversed(query_settings(text)):
        if is_secret(*setting.groups()) and not MACRO.fullmatch(setting[2]):
            text = text[: setting.start(2)] + HIDDEN + text[setting.end() :]
    return without_password(text)

"""The process's own settings, and a note's, described as parameters so that forms can show them."""

from dataclasses import replace
from typing import Any, Literal

from portwire.operators.parameters import InputFile, Lines, Parameters, parameter, specs
from portwire.process.model import DEFAULT_SEED, Process


class _Macro(Parameters):
    name: str = parameter("")
    value: InputFile = parameter("")  # often a path, so it gets the file chooser


class _ProcessSettings(Parameters):
    macros: list[_Macro] = parameter(
        [],
        "A name and a value each. Any parameter can use one as %{name}. Passwords and API keys are "
        "not saved.",
    )
    seed: int = parameter(DEFAULT_SEED, "Starts every random generator.", rare=True)


class _NoteSettings(Parameters):
    text: Lines = parameter("")
    colour: Literal["yellow", "green", "blue", "purple", "red", "grey"] = parameter("yellow")


PROCESS_SPECS = specs(_ProcessSettings)
NOTE_SPECS = specs(_NoteSettings)


def process_values(process: Process) -> dict[str, Any]:
    macros = [{"name": name, "value": value} for name, value in process.macros.items()]
    return {"macros": macros, "seed": process.seed}


def with_process_value(process: Process, name: str, value: Any) -> Process:
    if name == "seed":
        return replace(process, seed=value) if isinstance(value, int) and value >= 0 else process
    return replace(process, macros={row["name"]: row["value"] for row in value})

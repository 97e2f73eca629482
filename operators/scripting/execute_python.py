from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

from portwire.operators.access.files import read_bytes
from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.control.ports import unknown_outputs
from portwire.operators.macros import require_supplied
from portwire.operators.parameters import InputFile, Script, parameter
from portwire.operators.scripting.messages import Call
from portwire.operators.scripting.source import compiled, macros_set_by, require_arguments
from portwire.operators.scripting.trust import TEMPLATE, require_trust
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType

LONGEST_SCRIPT = 1_000_000


class ExecutePython(Operator):
    """Runs your Python function on tables.

    The script defines rm_main. It gets a pandas DataFrame for each wired input, and returns one, or
    a tuple with one for each output. Columns keep their types and roles by name; to set them, write
    data.rm_metadata["churn"] = ("binominal", "label").

    A script that was written elsewhere runs only after you have trusted it. Each Run runs it anew.
    """

    key = "execute_python"
    title = "Execute Python"
    example = "def rm_main(data): return data[data.price > 10] keeps the dear rows."
    keywords = ("script", "code", "pandas", "custom", "function", "program")
    inputs = (Port("inp", PortType.TABLE, "input", optional=True, many=True),)
    outputs = (Port("out", PortType.TABLE, "output", optional=True, many=True),)
    may_write = draws = stays_here = True
    binds_macros = ("script",)
    all_macros_switch = "use_macros"

    script: Script = parameter(TEMPLATE, when={"script_file": ""})
    script_file: InputFile = parameter("", "A .py file to run in its place.", suggestions=("*.py",))
    use_macros: bool = parameter(
        False,
        "rm_main gets a last argument macros: a dict to read and to change.",
        label="Pass macros",
        rare=True,
    )
    on_look: Literal["run it, unless it writes", "run it", "wait for Run"] = parameter(
        "run it, unless it writes",
        "Let it wait if it writes through a compiled library, which goes unnoticed.",
        label="When a port is looked at",
        rare=True,
    )

    @property
    def is_volatile(self) -> bool:
        return True

    def require_trust(self) -> None:
        with self._script() as text:
            require_trust(text)

    def require_syntax(self) -> None:
        with self._script() as text:
            compiled(text, None)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        with self._script() as text:
            self._require_sound(text, len(inputs))
        for name in macros_set_by(text) * self.use_macros:
            if name not in self.macros:
                notes.set_macro(name, None)
        return unknown_outputs()

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.scripting.interpreters import run_script
        from portwire.ports.table import Table

        tables = [Table(t.frame, t.schema.columns, t.blocks) for t in inputs.values()]
        may_write = context.may_write or self.on_look == "run it"
        with self._script() as text:  # read once, so that what runs is what was trusted
            if not context.allows_scripts:
                require_trust(text)
            self._require_sound(text, len(tables))
            if not may_write and self.on_look == "wait for Run":
                raise PortwireError("It waits for Run, and does not run when a port is looked at.")
            call = Call(
                text, tables, self.macros, self.use_macros, context.folder, context.seed, may_write
            )
            reply, printed = run_script(call, context)
            if context.wants("out") and not (
                reply.error or any(t is not None for t in reply.tables)
            ):
                reply.error = PortwireError(
                    "No result: rm_main returns no table. End it with return data."
                )
            if reply.error:
                reply.error.printed = printed
                raise reply.error
        if printed:
            context.show_printed(printed)
        for warning in reply.warnings:
            context.warn(warning)
        kept = {name: self.macros.get(name) for name in macros_set_by(text) * self.use_macros}
        for name, value in (kept | reply.macros).items():
            context.set_macro(name, value)
        return {f"out {n}": table for n, table in enumerate(reply.tables, 1) if table is not None}

    def _require_sound(self, text: str, tables: int) -> None:
        compiled(text, self.macros)
        for name, value in self.macros.items():
            if f'"{name}"' in text or f"'{name}'" in text:
                require_supplied(name, value)
        require_arguments(text, tables, self.use_macros)

    @contextmanager
    def _script(self) -> Iterator[str]:
        """Its text. A fault meanwhile belongs to the parameter that the text comes from."""
        try:
            text = self._read() if self.script_file else self.script
            if len(text) > LONGEST_SCRIPT:
                raise PortwireError("Too long: a script has at most 1 MB. Import the rest.")
            yield text.replace("\r\n", "\n")
        except PortwireError as error:
            error.parameter = "script_file" if self.script_file else "script"
            error.fixes = tuple(
                replace(fix, choose_file="script_file") if fix.choose_file else fix
                for fix in error.fixes
            )
            raise

    def _read(self) -> str:
        if self.script_file.lower().endswith(".ipynb"):
            raise PortwireError("A notebook cannot be run. Export it as a .py file.")
        try:
            return read_bytes(self.script_file, 4 * LONGEST_SCRIPT + 4).decode("utf-8-sig")
        except UnicodeDecodeError:
            raise PortwireError("The script file is not UTF-8. Save it in that encoding.") from None

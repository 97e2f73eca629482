"""A script's text as code, with the values of macros put in as data. Nothing here runs it."""

import ast
import re
from collections.abc import Mapping
from types import CodeType

from portwire.operators.macros import substituted
from portwire.ports.errors import Fix, PortwireError, counted

FILE_NAME = "<script>"
MAIN = "rm_main"
_MACRO = re.compile(r"%\{(\w[\w .-]*)\}")
_STAND_IN = re.compile(r"_portwire_macro_([0-9a-f]+)_")


def fault_at(line: int | None, message: str) -> PortwireError:
    return PortwireError(f"{f'Line {line}' if line else 'The script'} {message}", line=line)


def compiled(text: str, macros: Mapping[str, str] | None) -> CodeType:
    """Without `macros`, only the syntax is checked."""
    return _compiled(_parsed(text), macros)


def require_arguments(text: str, tables: int, has_macros: bool) -> None:
    """As far as the text tells: a function that is imported or decorated may take anything."""
    found = [n for n in _parsed(text).body if isinstance(n, ast.FunctionDef) and n.name == MAIN]
    if not found and MAIN not in text:
        raise without_main()
    if not found or found[-1].decorator_list:
        return
    line, arguments = found[-1].lineno, found[-1].args
    names = [argument.arg for argument in (*arguments.posonlyargs, *arguments.args)]
    needed = names[: len(names) - len(arguments.defaults)]
    if "macros" in needed[tables:] and not has_macros:
        error = fault_at(line, "asks for macros, which are not passed. Switch on 'Pass macros'.")
        error.fixes = (Fix("Pass macros", {"use_macros": True}),)
        raise error
    if has_macros:
        if "macros" not in (*names, *(a.arg for a in arguments.kwonlyargs)) and not arguments.kwarg:
            raise fault_at(line, f"lacks an argument. Give {MAIN} a last one called macros.")
        names, needed = ([name for name in part if name != "macros"] for part in (names, needed))
    if tables < len(needed) or (tables > len(names) and not arguments.vararg):
        taken = counted(len(needed if tables < len(needed) else names), "table")
        raise fault_at(
            line, f"takes {taken}, but gets {tables}. Wire one input for each argument of {MAIN}."
        )


def without_main() -> PortwireError:
    return PortwireError(f"No {MAIN}. Define a function {MAIN} that takes and returns the tables.")


def _parsed(text: str) -> ast.Module:
    """Each macro is a name at first, so that its value cannot change what the code is."""
    marked = _MACRO.sub(lambda macro: f"_portwire_macro_{macro[1].encode().hex()}_", text)
    try:
        return ast.parse(marked, FILE_NAME)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise _no_python(error) from None


def _compiled(tree: ast.Module, macros: Mapping[str, str] | None) -> CodeType:
    try:
        if macros is not None:
            _bind(tree, macros)
        return compile(tree, FILE_NAME, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise _no_python(error) from None


def _no_python(error: Exception) -> PortwireError:
    reason = error.msg if isinstance(error, SyntaxError) else str(error) or "it is nested too deep"
    return fault_at(getattr(error, "lineno", None), f"is not valid Python: {reason.rstrip('.')}.")


def _bind(tree: ast.Module, macros: Mapping[str, str]) -> None:
    _Binding(macros).visit(tree)
    for node in ast.walk(tree):
        names = () if isinstance(node, ast.Constant) else ast.iter_fields(node)
        if any(isinstance(name, str) and _STAND_IN.search(name) for _, name in names):
            raise fault_at(
                getattr(node, "lineno", None),
                'has a macro inside a name. Put it in quotes, as in data["%{column}"].',
            )


class _Binding(ast.NodeTransformer):
    def __init__(self, macros: Mapping[str, str]) -> None:
        self.macros = macros

    def visit_Constant(self, node: ast.Constant) -> ast.Constant:
        if isinstance(node.value, str):
            node.value = self._text(node.value, node.lineno)
        elif isinstance(node.value, bytes) and _STAND_IN.search(node.value.decode("latin-1")):
            raise fault_at(
                node.lineno, "has a macro in bytes. Put it in a string, and encode that."
            )
        return node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if not (_STAND_IN.fullmatch(node.id) and isinstance(node.ctx, ast.Load)):
            return node
        value = self._text(node.id, node.lineno).strip()
        try:
            ast.literal_eval(literal := ast.parse(value, mode="eval").body)
        except (SyntaxError, ValueError, TypeError):
            raise fault_at(
                node.lineno,
                f"has a macro outside quotes, whose value {value[:60]!r} is no number or other "
                "constant. A macro never becomes code: put it in quotes.",
            ) from None
        for part in ast.walk(literal):
            ast.copy_location(part, node)
        return literal

    def _text(self, text: str, line: int) -> str:
        def value(stand_in: re.Match[str]) -> str:
            return str(substituted(f"%{{{bytes.fromhex(stand_in[1]).decode()}}}", self.macros))

        try:
            return _STAND_IN.sub(value, text)
        except PortwireError as error:
            raise fault_at(line, f"lacks a macro. {error}") from None


def macros_set_by(text: str) -> list[str]:
    """Those that it plainly assigns, as in `macros["best"] = 3`."""
    return re.findall(r"""\bmacros\[\s*["']([^"']+)["']\s*\]\s*[-+]?=(?!=)""", text)

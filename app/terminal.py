"""Results, problems and progress on the terminal. Users' text is never markup or a control code."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from portwire.engine.problem import Problem
from portwire.engine.status import State, Status
from portwire.operators.contract import Operator
from portwire.operators.evaluation.comparison import is_comparison
from portwire.ports.errors import counted

if TYPE_CHECKING:
    from portwire.ports.any_table import AnyTable
    from portwire.ports.performance import Performance
    from portwire.ports.values import Value

ROWS = 25
CLASSES = 20
CELL_WIDTH = 40
WIDTH_IN_A_PIPE = 240


def _console(stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    if hasattr(stream, "reconfigure"):
        stream.reconfigure(errors="backslashreplace")
    return Console(file=stream, highlight=False, width=None if stream.isatty() else WIDTH_IN_A_PIPE)


def _plain(text: str, style: str = "") -> Text:
    return Text(re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text), style)


def print_json(document: object) -> None:
    is_unicode = (sys.stdout.encoding or "").lower() == "utf-8"
    print(json.dumps(document, ensure_ascii=not is_unicode, allow_nan=False))


def print_problems(problems: Iterable[Problem], traceback: bool, stderr: bool = True) -> None:
    console = _console(stderr)
    for problem in problems:
        style = {"error": "bold red", "warning": "bold yellow", "note": "bold"}[problem.severity]
        label = Text(f"{problem.severity}: ", style)
        console.print(Text.assemble(label, _plain(str(problem))), soft_wrap=True)
        for line in problem.printed.splitlines():
            console.print(_plain("  " + line.expandtabs()), soft_wrap=True)
        for line in problem.traceback.splitlines() if traceback else ():
            console.print(_plain(line), soft_wrap=True)


def print_check(operators: int, problems: Sequence[Problem]) -> None:
    print_problems(problems, traceback=False, stderr=False)
    print(f"{counted(operators, 'operator')}, {counted(len(problems), 'problem')}")


def print_operators(operators: Iterable[type[Operator]]) -> None:
    grid = Grid("Operator", "Key", "What it does", box=box.SIMPLE_HEAD, show_edge=False)
    for operator in operators:
        grid.add_row(*map(Text, (operator.title, operator.key, operator.help()[0])))
    _console().print(grid)


@contextmanager
def progress() -> Iterator[Callable[[Status], None]]:
    """A live line on a terminal; elsewhere a line for each operator that took long."""
    console = _console(stderr=True)
    with console.status("Starting") if console.is_terminal else nullcontext() as live:

        def observe(status: Status) -> None:
            if live and status.state is State.RUNNING:
                share = "" if status.share is None else f" {status.share:.0%}"
                live.update(_plain(status.operator + share))
            elif status.state is State.DONE and status.seconds >= 1 and not status.cached:
                console.print(_plain(f"{status.operator}: {status.seconds:.1f} s", "dim"))

        yield observe


def print_value(port: str, value: Value) -> None:
    from portwire.ports.chart import Chart
    from portwire.ports.collection import Collection
    from portwire.ports.performance import Performance
    from portwire.ports.values import as_table

    if isinstance(value, Chart):
        about = f"{port}: {value.kind} chart '{value.title}'. Add --out DIR to get its picture."
        _console().print(_plain(about, "bold"), end="\n\n")
    elif isinstance(value, Collection):
        for name, item in zip(value.names, value.items, strict=True):
            print_value(f"{port}, {name}", item)
    elif isinstance(value, Performance):
        _print_performance(_console(), port, value)
    elif is_comparison((table := as_table(value)).schema):
        _print_comparison(_console(), port, table)
    else:
        _print_table(_console(), port, table)


def _print_comparison(console: Console, port: str, table: AnyTable) -> None:
    from portwire.operators.evaluation.comparison import grid_of

    grid = grid_of(table.whole())
    legend = "mean ± deviation; ** the best of its row, * not significantly different from that"
    console.print(_plain(f"{port}: {legend}", "bold"))
    columns = [(grid.corner, "", list(grid.row_titles), False)]
    for title, cells in zip(grid.column_titles, zip(*grid.cells, strict=True), strict=True):
        marks = (" **" if cell.bold else " * " if cell.underlined else "   " for cell in cells)
        columns.append((title, "", [c.text + m for c, m in zip(cells, marks, strict=True)], False))
    if hidden := len(columns) - _print_grid(console, columns):
        console.print(Text(f"… {counted(hidden, 'more column')}", "dim"))
    console.print()


def _print_table(console: Console, port: str, table: AnyTable) -> None:
    from portwire.engine.blocks import largest_title, size_of
    from portwire.engine.cells import cell_texts, heaviest_words

    head, rows = table.page(0, ROWS), table.count()
    columns = [("Row No.", "", [str(row + 1) for row in range(len(head))], True)]
    for column in table.schema.columns[: console.width // 4]:
        texts = ["?" if t is None else t for t in cell_texts(head.frame[column.name], CELL_WIDTH)]
        about = column.type + ("" if column.role == "regular" else f", {column.role}")
        columns.append((column.name, about, texts, column.type.is_number))
    columns += [(largest_title(b).lower(), "", heaviest_words(b, 3), False) for b in head.blocks]
    words = "".join(f" and {size_of(block)}" for block in head.blocks)
    size = f"{counted(rows, 'row')}, {counted(len(table.schema.columns), 'column')}{words}"
    console.print(_plain(f"{port}: {size}", "bold"))
    shown = _print_grid(console, columns)
    left_out = [counted(rows - len(head), "more row")] * (rows > len(head))
    hidden = 1 + len(table.schema.columns) + len(head.blocks) - shown
    if left_out := left_out + [counted(hidden, "more column")] * (hidden > 0):
        console.print(Text(f"… {' and '.join(left_out)}", "dim"))
    console.print()


def _print_performance(console: Console, port: str, performance: Performance) -> None:
    from portwire.engine.cells import number_text

    console.print(_plain(f"{port}: performance {performance.summary}", "bold"))
    for key in performance.criteria:
        console.print(_plain(f"  {key.replace('_', ' '):<28}{performance.text(key):>9}"))
    if not (confusion := performance.confusion):
        console.print()
        return
    shown = confusion.commonest(CLASSES)
    names = [confusion.classes[position][:CELL_WIDTH] for position in shown]
    columns = [("predicted", "", names, False)]
    for name, counts in zip(names, confusion.matrix(shown).T.tolist(), strict=True):
        columns.append(("true", name, list(map(number_text, counts)), True))
    console.print()
    if (hidden := 1 + len(confusion.classes) - _print_grid(console, columns)) > 0:
        console.print(Text(f"… {hidden:,} more {'class' if hidden == 1 else 'classes'}", "dim"))
    console.print()


def _print_grid(console: Console, columns: list[tuple[str, str, list[str], bool]]) -> int:
    """Of heading, second heading, cells and whether to align right. Returns how many fit."""
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False)
    cells: list[list[Text]] = []
    used = 0
    for heading, about, texts, is_number in columns:
        used += 3 + max(_plain(text).cell_len for text in (heading, about, *texts))
        if used > console.width and len(cells) > 1:
            break
        header = Text.assemble(_plain(heading), "\n", _plain(about, "dim not bold"))
        grid.add_column(header, justify="right" if is_number else "left", no_wrap=True)
        cells.append(list(map(_plain, texts)))
    for row in zip(*cells, strict=True):
        grid.add_row(*row)
    console.print(grid)
    return len(cells)

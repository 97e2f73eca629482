"""The grid of Compare Results as text, to paste into a paper or a spreadsheet."""

import csv
import io
import re
from typing import Literal

from portwire.operators.evaluation.comparison import Cell, Grid

Format = Literal["Markdown", "LaTeX", "CSV"]
_LATEX = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # the line's end before them would take them
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
)


def as_text(grid: Grid, form: Format) -> str:
    """CSV has no bold or underline: there, `**` follows the best and `*` those like it."""
    lines = [[Cell(title) for title in (grid.corner, *grid.column_titles)]]
    lines += [[Cell(title), *row] for title, row in zip(grid.row_titles, grid.cells, strict=True)]
    return {"Markdown": _markdown, "LaTeX": _latex, "CSV": _csv}[form](lines)


def _markdown(lines: list[list[Cell]]) -> str:
    def shown(cell: Cell) -> str:
        text = re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", " ".join(cell.text.split()))
        return f"**{text}**" if cell.bold else f"<ins>{text}</ins>" if cell.underlined else text

    head, *body = ("| " + " | ".join(map(shown, line)) + " |\n" for line in lines)
    return "".join([head, "|:--|" + "--:|" * (len(lines[0]) - 1) + "\n", *body])


def _latex(lines: list[list[Cell]]) -> str:
    def shown(cell: Cell) -> str:
        text = " ".join(cell.text.split()).translate(_LATEX)
        command = "textbf" if cell.bold else "underline" if cell.underlined else ""
        return rf"\{command}{{{text}}}" if command else text

    head, *body = (" & ".join(map(shown, line)) + r" \\" for line in lines)
    start = rf"\begin{{tabular}}{{l{'r' * (len(lines[0]) - 1)}}}"
    return "\n".join([start, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])


def _csv(lines: list[list[Cell]]) -> str:
    def shown(cell: Cell) -> str:
        text = cell.text + (" **" if cell.bold else " *" if cell.underlined else "")
        is_formula = re.match(r"\s*[-+=@]", text) and not re.fullmatch(r"-[\d.]+", text)
        return f"'{text}" if is_formula else text  # a spreadsheet would run it

    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows(map(shown, line) for line in lines)
    return stream.getvalue()

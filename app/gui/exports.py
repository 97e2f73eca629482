"""The File menu's exports: a report, a picture of the canvas, a Python script."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgRenderer

from portwire.engine.messages import Message
from portwire.engine.status import State, Status
from portwire.gui.widgets import ask, ask_where_to_save
from portwire.gui.workbench import Workbench
from portwire.operators.access.atomic import replacing
from portwire.ports.errors import PortwireError, counted
from portwire.report.saving import require_place, save_report

SHARPNESS = 3
"""Pixels for each of the canvas's, which is enough for print."""
MOST_PIXELS = 24_000_000
LONGEST_SIDE = 30_000
INCHES_IN_A_METRE = 39.37


def export_report(bench: Workbench) -> None:
    """The worker first brings the results up to date, without running any writer."""
    session, title = bench.session, bench.document.title

    def request(path: Path) -> None:
        def on_news(news: object) -> None:
            if isinstance(news, float):
                session.said.emit(f"Report: checksums {news:.0%}")
            elif isinstance(news, Status):
                share = "" if news.share is None else f" {news.share:.0%}"
                doing = news.operator[:40] + share if news.state is State.RUNNING else "drawing"
                session.said.emit(f"Report: {doing}")

        def on_answer(errors: int) -> None:
            session.said.emit(_exported(path) + f", with {counted(errors, 'error')}" * (errors > 0))

        def on_end(message: Message) -> None:
            session.said.emit("The report was not exported")
            if message.kind == "failed":
                ask(bench, "The report was not exported.", str(message.content), "OK")

        require_place(path)
        session.said.emit("Report: starting")
        save = partial(save_report, path=path, title=title)
        session.link.call(
            "report", session.process, save, on_answer=on_answer, on_end=on_end, on_news=on_news
        )

    _export(bench, "report", {"Web page (*.html)": ".html"}, request)


def export_canvas(bench: Workbench) -> None:
    """The whole level that is shown, in light colours."""
    from portwire.report.process_drawing import process_svg

    session, level = bench.session, bench.editor.level

    def write(path: Path) -> None:
        if path.suffix.lower() not in (".svg", ".png"):
            raise PortwireError(f"'{path.name}' must end in .svg or .png.")
        rows = session.rows if session.is_checked else lambda outlet: None
        drawing = process_svg(session.process, level, rows=rows).encode()
        with replacing(path) as stream:
            stream.write(_as_png(drawing) if path.suffix.lower() == ".png" else drawing)
        session.said.emit(_exported(path))

    kinds = {"SVG drawing (*.svg)": ".svg", "PNG picture (*.png)": ".png"}
    _export(bench, "canvas", kinds, write)


def export_script(bench: Workbench) -> None:
    from portwire import script

    def write(path: Path) -> None:
        if path.suffix != script.SUFFIX:
            raise PortwireError(f"'{path.name}' must end in {script.SUFFIX}.")
        script.save(bench.session.process, path)
        bench.session.said.emit(_exported(path))

    _export(bench, "script", {"Python script (*.py)": script.SUFFIX}, write)


def _export(
    bench: Workbench, what: str, kinds: Mapping[str, str], write: Callable[[Path], None]
) -> None:
    folder = Path.cwd() if bench.document.is_example else bench.document.process.folder
    if path := ask_where_to_save(bench, f"Export the {what}", folder / bench.document.title, kinds):
        try:
            write(path)
        except PortwireError as error:
            ask(bench, f"The {what} was not exported.", str(error), "OK")


def _exported(path: Path) -> str:
    return f"Exported {path.name}"


def _as_png(drawing: bytes) -> bytes:
    renderer = QSvgRenderer(drawing)
    size = renderer.viewBoxF().size()
    width, height = size.width(), size.height()
    scale = min(
        SHARPNESS, math.sqrt(MOST_PIXELS / width / height), LONGEST_SIDE / max(width, height)
    )
    if scale < 0.5:
        raise PortwireError("It is too large to be read as a PNG picture. Export it as SVG.")
    image = QImage((size * scale).toSize(), QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        renderer.render(painter, QRectF(image.rect()))
    image.setDotsPerMeterX(dots := round(96 * scale * INCHES_IN_A_METRE))
    image.setDotsPerMeterY(dots)
    picture = QBuffer()
    QImageWriter(picture, b"png").write(image)
    return bytes(picture.data().data())

"""The File menu's exports."""

import hashlib
from xml.etree import ElementTree

from driver import wait_until
from making import chain
from needs import link
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication
from selectolax.lexbor import LexborHTMLParser

from portwire.process.model import ROOT, Process
from portwire.report.look import colour_code


def export(user, title, path, *answers):
    def choose():
        bar = user.window.menuBar()
        user.click((bar, bar.actionGeometry(bar.actions()[0]).center()))
        user.pick(title)
        user.settle()

    return user.answering(choose, path, *answers)


def test_exporting_a_report_the_canvas_and_a_script(user, tmp_path):
    data, copy, path = (tmp_path / name for name in ("in.csv", "copy.csv", "report.html"))
    data.write_text("word,n\nfirst,1\n")
    steps = [
        ("Read", "retrieve", {"file": str(data)}),
        ("Write", "write_table", {"file": str(copy)}),
    ]
    user.open(tmp_path / "copying.portwire", chain(Process(), ROOT, steps))
    user.run()
    written = copy.stat().st_mtime_ns

    def report():
        path.unlink(missing_ok=True)
        export(user, "Export Report…", path)
        assert user.window.status.text() == "Exported report.html"
        page = LexborHTMLParser(path.read_text("utf-8"))
        assert hashlib.sha256(data.read_bytes()).hexdigest() in page.text()
        assert copy.stat().st_mtime_ns == written
        return page.css_first("td").text(), "Not written yet" in page.text()

    assert report() == ("first", False)
    assert not user.bench.session.problems
    data.write_text("word,n\nsecond,2\n")
    assert report() == ("second", True)

    export(user, "Export Canvas…", plain := tmp_path / "plain.svg")
    user.click(user.box("Read"))
    export(user, "Export Canvas…", selected := tmp_path / "selected.svg")
    assert plain.read_bytes() == selected.read_bytes()
    export(user, "Export Canvas…", tmp_path / "canvas.png")
    picture, drawing = QImage(str(tmp_path / "canvas.png")), ElementTree.parse(plain).getroot()
    assert picture.width() == 3 * float(drawing.get("width"))
    left, top = map(float, drawing.get("viewBox").split()[:2])
    x, y = user.process.nodes["Read"].position
    on_port = picture.pixelColor(int(3 * (x + 115 - left)), int(3 * (y + 14 - top)))
    assert on_port == QColor(colour_code("table"))

    export(user, "Export as Python…", script := tmp_path / "copy_rows.py")
    assert "in.csv" in script.read_text("utf-8")

    for title, name in (("Export Report…", "r.html"), ("Export Canvas…", "c.svg")):
        link(tmp_path / name, tmp_path / "absent" / name)
        said = export(user, title, tmp_path / name, "OK")
        assert "was not exported" in said[1] and "cannot be written" in said[1]

    user.press("Ctrl+Shift+K")
    assert "luster" in wait_until(QApplication.activeModalWidget, 5).windowTitle()
    QApplication.activeModalWidget().reject()

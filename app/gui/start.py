"""Starting the editor."""

import atexit
import signal
import subprocess
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QApplication

from portwire.engine.client import keep_a_worker_ready
from portwire.gui.storage import settings
from portwire.gui.theme import theme
from portwire.gui.window import Window
from portwire.operators.child_python import start_module
from portwire.process.model import Process

USUAL_SIZE = QSize(1560, 940)
PRECOMPILE_AFTER_MS = 1500
SPARE_WORKER_MS = 4000


def open_window() -> Window:
    theme.install(str(settings().value("theme", "system")))
    window = Window()
    window.resize(USUAL_SIZE.boundedTo(window.screen().availableSize()))
    return window


def start(file: Path | None, changed: Process | None, run: bool) -> int:
    """`changed` is the file's process as the command line's options altered it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # unsaved work has its draft
    application = QApplication(["portwire"])
    window = open_window()

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        traceback.print_exception(error)
        window.say("A fault in Portwire kept that from working. Your process is unharmed.")

    sys.excepthook = report
    window.show()
    if file:
        window.files.take([file])
        if (bench := window.bench) and changed:
            bench.document.edit("Command-line options", changed)
        if bench and run:
            bench.session.run()
    if not window.bench:
        keep_a_worker_ready()
    spare = QTimer(window, interval=SPARE_WORKER_MS)
    spare.timeout.connect(keep_a_worker_ready)
    spare.start()
    QTimer.singleShot(PRECOMPILE_AFTER_MS, _precompile)
    return application.exec()


def _precompile() -> None:
    """It ends at once if it has been done, and otherwise at the latest with the editor."""
    silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    process = start_module("portwire.precompiling", "--background", **silent)
    atexit.register(process.kill)

import shutil
import sys
import tempfile

import pytest
from forked_worker import forking_start
from needs import need
from screen import can_load_qt, start_virtual_screen

need(can_load_qt(), "Qt's system libraries are missing; python3 run.py names them")

from driver import Driver, pause  # noqa: E402
from PySide6.QtCore import Qt  # noqa: E402
from PySide6.QtWidgets import QApplication, QWidget  # noqa: E402

from portwire.examples import FOLDER  # noqa: E402
from portwire.gui.start import open_window  # noqa: E402


@pytest.fixture(scope="session")
def application():
    need(start_virtual_screen(), "the editor's tests need Xvfb (the package xvfb)")
    # The system's own dialogs cannot be answered from here.
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    return QApplication(["portwire"])


@pytest.fixture
def real_workers():
    """For a test whose workers must start as a user's do."""


@pytest.fixture(autouse=True)
def quick_workers(request, monkeypatch):
    """Except where a test is about a worker's start or end."""
    is_real = {"real_workers", "stuck_user"} & set(request.fixturenames)
    if sys.platform == "linux" and not is_real:
        monkeypatch.setattr("portwire.engine.client.start_module", forking_start())


@pytest.fixture
def new_window(application, monkeypatch):
    """Opens windows. An exception in any Qt callback fails the test."""
    windows, errors = [], []
    monkeypatch.setattr(sys, "excepthook", lambda _, error, __: errors.append(error))

    def new_window():
        windows.append(open_window())
        return Driver(windows[-1])

    yield new_window
    for window in windows:
        for bench in window.benches:
            bench.close_down()
        window.hide()
        window.deleteLater()
    pause()
    if errors:
        raise errors[0]


@pytest.fixture
def user(new_window):
    return new_window()


@pytest.fixture
def folder(tmp_path):
    """A copy of the examples that can be saved over."""
    return shutil.copytree(FOLDER, tmp_path / "my work")


@pytest.fixture
def study_user(user, folder):
    """With the study on made-up data open, and not yet run."""
    user.drop_files([folder / "task-similarity.portwire"], user.window.start)
    user.settle()
    return user


@pytest.fixture
def text_user(user, folder):
    """With the study by text open, and run."""
    user.drop_files([folder / "task-similarity-text.portwire"], user.window.start)
    user.run()
    return user


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """A failed test leaves a screenshot of each window."""
    try:
        return (yield)
    except Exception:
        for place, window in enumerate(filter(QWidget.isVisible, QApplication.topLevelWidgets())):
            window.grab().save(
                path := f"{tempfile.gettempdir()}/portwire-{item.name[:40]}-{place}.png"
            )
            print("screenshot:", path)
        raise

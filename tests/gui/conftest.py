import shutil

import pytest
from driver import Driver, pause

from portwire.examples import FOLDER
from portwire.gui.start import open_window


@pytest.fixture(scope="session")
def qapp_args(display):
    return ["portwire"]


@pytest.fixture
def new_window(qtbot):
    """Opens windows. An exception in any Qt callback fails the test, through qtbot."""
    windows = []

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

from pathlib import Path

import pytest
from needs import need

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PORTWIRE_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("PORTWIRE_STATE_DIR", str(tmp_path_factory.mktemp("state")))


@pytest.fixture(scope="session")
def shared():
    need(SHARED.is_dir(), "the public data sets are not in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def study(shared):
    return shared / "data" / "task2stack"

import pandas as pd
import pytest

import portwire
from portwire.examples import FOLDER


@pytest.fixture(autouse=True)
def own_session():
    with portwire.session():
        yield


@pytest.fixture
def titles():
    return pd.read_csv(FOLDER / "made-up-titles.csv")

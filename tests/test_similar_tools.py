import numpy as np
import pytest
from making import cells

from portwire import api
from portwire.examples import FOLDER


def run(file, **macros):
    outcome = api.run(api.load(FOLDER / file, macros=macros), cache=False)
    assert not outcome.problems
    return outcome.results


@pytest.mark.parametrize("file", ["similar-tools.portwire", "similar-tools-doc2vec.portwire"])
def test_the_made_up_tools(file):
    results = run(file)
    nearest, weights = results["res 1"], results["res 2"].frame[["name", "help", "formats"]]
    assert nearest.count() == 10 * len(weights)
    assert cells(nearest, "SECOND_name")[0] in ("Convert molecules", "Molecule properties")
    np.testing.assert_allclose(weights.sum(axis=1), 1)


def test_on_the_galaxy_wrappers_the_descent_beats_the_average_as_the_study_says(shared):
    wrappers = shared / "data" / "galaxy_tools" / "wrappers.tar.gz"
    results = run("similar-tools.portwire", data=wrappers)
    assert results["res 1"].count() == 8700
    by_tool = results["res 2"].frame
    assert (by_tool["loss"] <= by_tool["loss of the average"]).all()
    descent, average = (results[port].criteria["precision_at_k"] for port in ("res 5", "res 6"))
    assert descent > average

import runpy
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_the_tutorial_can_be_followed_and_gives_the_manuals_pictures(user, tmp_path):
    script = runpy.run_path(str(DOCS / "make_screenshots.py"))
    script["tutorial"](user, tmp_path, tmp_path)
    script["readme"](user, tmp_path)
    script["examples"](user, tmp_path, tmp_path, repetitions=2)
    assert {path.name for path in tmp_path.glob("*.png")} == {
        path.name for path in (DOCS / "images").iterdir()
    }

"""The manual says what the product does."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

from command import portwire
from making import result

from portwire import session
from portwire.examples import FOLDER
from portwire.ports.documents import Documents, Field, strings
from portwire.process import file_format

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(
        rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL
    )


def test_generated_files_are_up_to_date():
    for path, text in runpy.run_path(str(ROOT / "docs" / "make_reference.py"))[
        "generated"
    ]().items():
        assert path.read_text("utf-8") == text, "run python docs/make_reference.py"


def test_every_link_leads_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_the_commands_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    for line in blocks("command-line.md", "sh")[0].splitlines():
        assert portwire(*shlex.split(line)[1:]).exit_code == 0


def test_the_python_page_runs(tmp_path, monkeypatch):
    shutil.copytree(FOLDER, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    with session():
        exec("\n".join(blocks("python.md", "python")), names := {})
    assert names["search"].best_score_ > 0.9
    for line in blocks("python.md", "sh")[0].splitlines():
        program, *arguments = shlex.split(line)
        if program == "portwire":
            assert portwire(*arguments).exit_code == 0
        else:
            with session():
                assert runpy.run_path(*arguments)["results"]


def test_the_sample_file_and_the_sample_operator_work():
    assert len(result(file_format.loads(blocks("process-file.md", "json")[0], FOLDER))) == 20
    exec(blocks("developing.md", "python")[0], names := {})
    documents = Documents.of([strings(["connected"])], [Field("text")], 1)
    assert names["CutTokens"]().run({"doc": documents}, None)["doc"].tokens() == [["conn"]]

"""The manual says what the product does."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from command import portwire
from making import result
from rapidminer.writing import op, write

from portwire import api, session
from portwire.examples import FOLDER
from portwire.ports.documents import Documents, Field, strings
from portwire.process import file_format

ROOT = Path(__file__).parents[1]
TESTED_ELSEWHERE = ("cluster", "databases", "developing", "installing", "plug-ins", "python")
TESTED_ELSEWHERE += ("reports", "scripts")
PAGES = sorted(p.name for p in (ROOT / "docs").glob("*.md") if p.stem not in TESTED_ELSEWHERE)
OWN_TABLES = {
    "bugs.csv": ("reports", {"id": "Issue id", "title": "Summary", "description": "Description"}),
    "tickets.csv": ("reports", {"description": "Body"}),
    "papers.csv": ("titles", {}),
    "articles.csv": ("articles", {}),
    "questions.csv": ("questions", {}),
    "data/customers.csv": ("tasks", {}),
}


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
    index = (ROOT / "README.md").read_text("utf-8")
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        assert page.name == "README.md" or f"(docs/{page.name})" in index
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


@pytest.fixture
def readers_folder(tmp_path, monkeypatch, study):
    """The examples, and made-up files under the names that the manual gives a reader's own."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(FOLDER, "examples")
    shutil.copytree(study, ".", dirs_exist_ok=True)
    Path("data").mkdir()
    for name, (source, columns) in OWN_TABLES.items():
        pd.read_csv(FOLDER / f"made-up-{source}.csv").rename(columns=columns).to_csv(
            name, index=False
        )
    shutil.make_archive("wrappers", "gztar", FOLDER / "made-up-tools")
    tasks = api.load(FOLDER / "task-similarity-text.portwire")
    file_format.save(tasks, tmp_path / "similar tasks.portwire")
    customers = op("retrieve", {"repository_entry": "//Local Repository/customers"})
    write(tmp_path, [customers["output"]], name="churn.rmp")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")])
def test_the_commands_run(page, readers_folder):
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        program, arguments = re.fullmatch(r"(portwire|python3 run\.py) (.*)", line).groups()
        # The kernel study's repetitions only multiply its time.
        called = portwire(*shlex.split(arguments.replace("repetitions=20", "repetitions=1")))
        assert called.exit_code == 0, (program, arguments, called.stderr)


def test_all_python_in_the_manual_has_a_test():
    assert not [page for page in PAGES if blocks(page, "python")]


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

import json
import os
import subprocess
import sys

import pandas as pd
import pytest
from command import portwire
from making import chain, result

from portwire.examples import FOLDER
from portwire.process import file_format
from portwire.process.model import ROOT, Process

EXAMPLE = FOLDER / "task-similarity-text.portwire"


def real_command(*arguments, **options):
    command = [sys.executable, "-P", "-m", "portwire", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


@pytest.fixture
def two_branches(tmp_path):
    """The first result comes from `data.csv`; the second never fails."""
    (tmp_path / "data.csv").write_text("kind,size\na,1\nb,2\n")
    steps = [
        ("Read", "retrieve", {"file": "data.csv"}),
        ("Role", "set_role", {"attribute_name": "size", "target_role": "id"}),
        (
            "Pairs",
            "data_to_similarity_data",
            {"measure_types": "NominalMeasures", "nominal_measure": "JaccardSimilarity"},
        ),
    ]
    process = chain(Process(folder=tmp_path), ROOT, steps)
    process = chain(
        process, ROOT, [("Other", "retrieve", {"file": str(FOLDER / "made-up-tasks.csv")})]
    )
    file_format.save(process, tmp_path / "two.portwire")
    return tmp_path / "two.portwire"


@pytest.mark.parametrize(
    ("option", "operator", "cause", "remedy"),
    [
        ("--set=Read.file=gone.csv", "Read", "'gone.csv' is not in", "--bind gone.csv=PATH"),
        ("--set=Role.attribute_name=Size", "Role", "no column 'Size'", "Did you mean 'size'?"),
        (
            "--set=Pairs.measure_types=NumericalMeasures",
            "Pairs",
            "numeric columns, not 'kind'",
            "nominal Jaccard",
        ),
        ("--bind=data.csv=empty.csv", "Pairs", "no rows", "Check the operators before it"),
        (
            "--set=Pairs.nominal_measure=Cosine",
            "Pairs",
            "cannot be 'Cosine'",
            "'JaccardSimilarity'",
        ),
        ("--set=Read.file=%{path}", "Read", "%{path} has no value", "--macro path=VALUE"),
    ],
)
def test_a_fault_is_named_and_the_rest_is_delivered(
    two_branches, monkeypatch, option, operator, cause, remedy
):
    monkeypatch.chdir(two_branches.parent)
    (two_branches.parent / "empty.csv").write_text("kind,size\n")
    done = portwire("run", two_branches, option, "--json", "--out", "out")
    report = json.loads(done.stdout)
    (error,) = (problem for problem in report["problems"] if problem["severity"] == "error")
    assert done.exit_code == 1 and error["operator"] == operator
    assert (
        cause in error["message"] and remedy in error["message"] and "Traceback" not in done.output
    )
    assert [found["rows"] for found in report["results"]] == [20]
    assert [path.name for path in (two_branches.parent / "out").iterdir()] == ["result-2.csv"]


def test_a_damaged_file_is_named_with_the_place(two_branches):
    two_branches.write_text(two_branches.read_text().replace('"target_role":', '"target_role"'))
    for command in ("run", "check"):
        done = portwire(command, two_branches, "--json")
        message = json.loads(done.stdout)["problems"][0]["message"]
        assert done.exit_code == 1
        assert (
            "'two.portwire' cannot be opened" in message
            and "operator 'Role'" in message
            and "Mend it" in message
        )


@pytest.mark.parametrize(
    "arguments",
    [
        ["run", "absent.portwire"],
        ["run", EXAMPLE, "--set", "Nobody.x=1"],
        ["run", EXAMPLE, "--set", "Stem.colour=red"],
        ["run", EXAMPLE, "--macro", "data"],
        ["run", EXAMPLE, "--bind", "other.csv=x"],
        ["run", EXAMPLE, "--port", "Stem:sim"],
        ["run", EXAMPLE, "--out", EXAMPLE],
        ["run", EXAMPLE, "--what"],
        ["convert", EXAMPLE, "out.txt"],
    ],
)
def test_a_wrong_call_exits_with_2(arguments):
    assert portwire(*arguments).exit_code == 2


def test_check_finds_problems_without_running(two_branches):
    assert json.loads(portwire("check", two_branches, "--json").stdout) == {
        "operators": 4,
        "unsupported": [],
        "approximate": [],
        "problems": [],
    }
    done = portwire("check", two_branches, "--set", "Role.attribute_name=x")
    assert done.exit_code == 1 and "Role: The table has no column 'x'" in done.stdout


def test_out_writes_every_result_in_full(tmp_path):
    ports = [
        "Process Documents:exa",
        "Data to Similarity Data:sim",
        "res 1",
        "Process Documents:wor",
        "Stem:doc",
    ]
    done = portwire(
        "run", EXAMPLE, "--out", tmp_path, "--json", *(f"--port={port}" for port in ports)
    )
    vectors, _, performance, words, _ = json.loads(done.stdout)["results"]
    assert vectors["words"] == words["rows"] and len(vectors["columns"]) == 3
    written = pd.read_csv(tmp_path / "result-1.csv")
    block = result(file_format.loads(EXAMPLE.read_bytes(), FOLDER), ports[0]).blocks[0]
    assert written.columns[3:].tolist() == block.columns.tolist()
    assert (written.iloc[:, 3:].to_numpy() == block.matrix.toarray()).all()
    assert len(pd.read_csv(tmp_path / "result-2.csv")) == 380
    assert (
        json.loads((tmp_path / "result-3.json").read_text())["criteria"] == performance["criteria"]
    )
    assert pd.read_csv(tmp_path / "result-5.csv")["tokens"][0].startswith("loan date shift one day")


def test_a_chart_is_written_as_a_picture(tmp_path):
    portwire("run", FOLDER / "common-words.portwire", "--out", tmp_path)
    assert (tmp_path / "result-1.png").read_bytes().startswith(b"\x89PNG")


def test_show_prints_users_text_as_text(tmp_path):
    (path := tmp_path / "%{odd}.csv").write_text(
        "[bold]a,b\n[red]x[/red] \x9b2J,\ny,inf\n", "utf-8"
    )
    assert (
        "[bold]a" in (printed := portwire("show", path).stdout)
        and "[red]x[/red]" in printed
        and "\x9b" not in printed
    )
    assert [
        row[1] for row in json.loads(portwire("show", path, "--json").stdout)["results"][0]["head"]
    ] == [None, "Infinity"]


def test_a_traceback_sends_no_control_code(tmp_path):
    printed = portwire("show", tmp_path / "odd\x1b[2J.csv", "--traceback").stderr
    assert "Traceback" in printed and "\x1b" not in printed


def test_operators_are_listed_with_their_parameters():
    listed = {
        entry["title"]: entry
        for entry in json.loads(portwire("operators", "--json").stdout)["operators"]
    }
    assert [port["name"] for port in listed["Filter Examples"]["outputs"]] == ["exa", "ori", "unm"]
    assert listed["Stem"]["parameters"][0]["choices"] == ["Snowball", "Porter"]
    assert "Data to Similarity Data" in portwire("operators").stdout


def test_a_second_run_does_not_compile_again():
    assert real_command("run", EXAMPLE, "--no-cache").returncode == 0
    log = real_command(
        "run", EXAMPLE, "--no-cache", env=os.environ | {"NUMBA_DEBUG_CACHE": "1"}
    ).stderr
    assert "data loaded" in log and "saved" not in log


def test_an_unknown_word_and_a_missing_display_are_explained():
    done = real_command("rnu")
    assert done.returncode == 2 and "Did you mean 'run'?" in done.stderr
    if sys.platform == "linux":
        bare = {
            name: value
            for name, value in os.environ.items()
            if "DISPLAY" not in name and "QT_" not in name
        }
        assert "no display" in real_command(EXAMPLE, env=bare).stderr

"""The manual's commands, on an unpacked source distribution. The libraries are this Python's."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tarfile
import zipfile
from functools import partial
from pathlib import Path

import pytest
from test_docs import blocks

from portwire import api, precompiling
from portwire.examples import FOLDER, RUN_ONLY_WHEN_ASKED
from portwire.operators.macros import MACRO
from portwire.operators.parameters import file_parameters
from portwire.version import VERSION

ROOT = Path(__file__).parents[1]
PACKAGES = {"app": "portwire"} | {
    name: f"portwire/{name}" for name in ("operators", "ports", "examples", "resources")
}
NOT_SOURCE = shutil.ignore_patterns("__pycache__", ".DS_Store")


def call(command, folder, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout.decode(errors="replace")


def unpacked_sdist(folder):
    clone = folder / "clone"
    for name in PACKAGES:
        shutil.copytree(ROOT / name, clone / name, ignore=NOT_SOURCE)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, clone)
    build = "from setuptools.build_meta import build_sdist; build_sdist('..')"
    call([sys.executable, "-c", build], clone)
    with tarfile.open(folder / f"portwire-{VERSION}.tar.gz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder)
    return clone, folder / f"portwire-{VERSION}"


def test_the_wheel_holds_every_file_and_starts_beside_a_users_modules(tmp_path):
    clone, source = unpacked_sdist(tmp_path)
    site, work = tmp_path / "mes programmes à moi", tmp_path / "café notes"
    *installing, starting = map(shlex.split, blocks("installing.md", "sh")[0].splitlines())
    offline = {"PIP_NO_INDEX": 1, "PIP_NO_DEPS": 1, "PIP_NO_BUILD_ISOLATION": 0, "PIP_COMPILE": 0}
    for _, *arguments in installing:
        call([sys.executable, *arguments], source, PIP_TARGET=site, **offline)

    with zipfile.ZipFile(*source.glob("dist/*.whl")) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == {
            f"{package}/{path.relative_to(clone / name).as_posix()}"
            for name, package in PACKAGES.items()
            for path in (clone / name).rglob("*")
            if path.is_file() and "__pycache__" not in path.parts
        }

    work.mkdir()
    for name in ("app", "operators", "ports", "csv", "portwire"):
        (work / f"{name}.py").write_text("raise SystemExit('a module of the user')", "utf-8")
    program = shutil.which(starting[0], path=site / "bin")
    assert VERSION in call([program, *starting[1:]], work, PYTHONPATH=site)
    example = site / "portwire" / "examples" / "tag-exploration.portwire"
    report = json.loads(call([program, "run", example, "--json"], work, PYTHONPATH=site))
    assert report["results"] and not report["problems"]


@pytest.mark.parametrize("example", sorted(FOLDER.glob("*.portwire")), ids=lambda path: path.stem)
def test_no_example_writes_into_the_installation(example):
    process = api.load(example)
    for node in process.nodes.values():
        for name in file_parameters(node.kind) if node.kind.writes else ():
            path = MACRO.sub(lambda match: process.macros[match[1]], node.parameters[name])
            assert path.startswith("~/") and example.stem in RUN_ONLY_WHEN_ASKED


def test_precompiling_runs_its_examples_once_for_each_installation(tmp_path, monkeypatch):
    assert not RUN_ONLY_WHEN_ASKED.intersection(precompiling.EXAMPLES)
    assert all((FOLDER / f"{name}.portwire").is_file() for name in precompiling.EXAMPLES)
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("psutil.Process.nice", lambda *_: None)
    monkeypatch.setattr(precompiling, "run_example", (ran := []).append)
    for job in (further := ("find_nearest", "learn")):
        monkeypatch.setattr(precompiling, job, partial(ran.append, job))
    for version, times in (("1", 1), ("1", 1), ("2", 2)):
        monkeypatch.setattr(precompiling, "installation", {"Portwire": version}.copy)
        precompiling.main(in_background=True)
        assert tuple(ran) == (precompiling.EXAMPLES + further) * times


def test_precompiling_reaches_the_searches_that_take_longest_to_compile():
    code = (
        "from portwire import precompiling; precompiling.find_nearest(); precompiling.learn()\n"
        "from portwire.operators.similarity import cosine_nearest, product_search\n"
        "assert cosine_nearest._search.signatures and product_search._search.signatures"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

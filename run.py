#!/usr/bin/env python3
"""Installs Portwire into .venv on first use, then starts it. Needs the standard library alone.

python3 run.py              the editor, on an example
python3 run.py test [...]   the tests
python3 run.py ...          any other arguments go to the portwire command
"""

import hashlib
import os
import runpy
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PORTWIRE = [PYTHON, "-P", "-m", "portwire"]
EXAMPLES = ROOT / "examples"
TERMINAL_COMMANDS = ("run", "check", "show", "convert", "operators", "--help", "--version")
# A third of the libraries' files, which nothing imports.
LIBRARIES_TESTS = r"site-packages[/\\].*[/\\]tests[/\\]"


def say(message):
    print(message, file=sys.stderr, flush=True)


def install(for_tests):
    """Unless these requirements are installed already."""
    requirements = b"".join(
        (ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")
    )
    digest = hashlib.sha256(requirements + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / "installed.txt"
    installed = stamp.read_text("ascii").split() if stamp.exists() and PYTHON.exists() else []
    if digest in installed and ("tests" in installed or not for_tests):
        return
    say("Installing Portwire into .venv. This takes a few minutes, once.")
    try:
        if not PYTHON.with_stem("pip").exists() or not PYTHON.exists():
            venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Cannot make .venv ({error}). On Debian or Ubuntu: sudo apt install python3-venv")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"]
    target = ".[dev]" if for_tests else "."
    if subprocess.call([*pip, "-c", "constraints.txt", "-e", target], cwd=ROOT, stdout=sys.stderr):
        sys.exit(
            "The installation failed; pip's message above says why. Run this again to retry, or "
            "see docs/installing.md."
        )
    say("Compiling the fast paths.")
    # pip would make the bytecode on one core, and none for an editable package.
    bytecode = [PYTHON, "-W", "ignore", "-m", "compileall", "-qq", "-j0", "-x", LIBRARIES_TESTS]
    subprocess.call([*bytecode, VENV, "app", "operators", "ports"], cwd=ROOT)
    subprocess.call([PYTHON, "-P", "-m", "portwire.precompiling"])
    stamp.write_text(digest + " tests" * for_tests, "ascii")


def command_for(arguments):
    if arguments[:1] == ["test"]:
        os.chdir(ROOT)
        return [PYTHON, "-P", "-m", "pytest", *arguments[1:]]
    if arguments and arguments[0] in TERMINAL_COMMANDS:
        return [*PORTWIRE, *arguments]
    example = EXAMPLES / "task-similarity.portwire"
    system = runpy.run_path(str(ROOT / "app" / "gui" / "system.py"))
    if not system["has_display"]() and not arguments:
        say("There is no display, so the example runs on the terminal.")
        return [*PORTWIRE, "run", example]
    if system["has_display"]() and (obstacle := system["obstacle"]()):
        sys.exit(obstacle)  # now, and not after minutes of installing
    return [*PORTWIRE, *(arguments or [example, "--run"])]


def main():
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Portwire needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    command = list(map(str, command_for(sys.argv[1:])))
    install(for_tests=sys.argv[1:2] == ["test"])
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()

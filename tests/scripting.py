"""Short ways to make processes that hold a script."""

from textwrap import dedent, indent

from making import chain

from portwire.examples import FOLDER
from portwire.process.model import ROOT, Process

READ = ("Read", "retrieve", {"file": str(FOLDER / "made-up-tasks.csv")})


def script(body, arguments="data"):
    """The body starts on line 2."""
    return f"def rm_main({arguments}):\n{indent(dedent(body).strip(), '    ')}\n"


def box(text, **parameters):
    return "Script", "execute_python", {"script": text, **parameters}


def scripted(text, **parameters):
    return chain(Process(), ROOT, [READ, box(text, **parameters)])

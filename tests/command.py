"""The command line, called without starting a process."""

import subprocess
import sys

from typer.testing import CliRunner

from portwire.cli import app


def portwire(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def heavy_imports(module):
    """The slow libraries that importing a module and listing the operators would load."""
    code = f"import sys, {module}, portwire.operators.catalogue as c; c.catalogue()\n"
    code += "print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-P", "-c", code], text=True).split()
    return {"numpy", "pandas", "pyarrow", "scipy", "numba", "nltk", "matplotlib"} & set(loaded)

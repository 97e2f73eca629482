"""The command line, called without starting a process."""

from typer.testing import CliRunner

from portwire.cli import app


def portwire(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

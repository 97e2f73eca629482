"""The command line. Exit status: 0 done, 1 the process failed or has errors, 2 a wrong call."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from portwire import api, terminal
from portwire.engine.import_coverage import classes_of, coverage_of
from portwire.engine.plug_ins import broken_plug_ins
from portwire.engine.problem import Problem
from portwire.gui import system
from portwire.operators.catalogue import catalogue
from portwire.operators.parameters import specs
from portwire.ports.errors import PortwireError, suggestion
from portwire.process import edits, file_format
from portwire.process.model import EDGE, ROOT, End, Graph, Process, Wire
from portwire.process.overrides import CallError, with_macros, with_parameter
from portwire.version import VERSION

app = typer.Typer(
    help="A dataflow editor for text mining. With no command, or just a file, it opens the editor.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

File = Annotated[Path, typer.Argument(help="A .portwire file, or a RapidMiner .rmp or .xml.")]
Macros = Annotated[
    list[str] | None, typer.Option("--macro", metavar="NAME=VALUE", help="Set a process macro.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="OPERATOR.PARAMETER=VALUE", help="Set a parameter."),
]
Bindings = Annotated[
    list[str] | None,
    typer.Option(
        "--bind",
        metavar="NAME=PATH",
        help="Use PATH for the file or repository entry whose last part is NAME.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Scripts = Annotated[
    bool, typer.Option("--allow-scripts", help="Let its scripts run, trusted or not.")
]
Traceback = Annotated[bool, typer.Option("--traceback", help="Show where an error arose.")]


@app.command()
def edit(
    file: Annotated[Path | None, typer.Argument(help="The process to open.")] = None,
    macro: Macros = None,
    setting: Settings = None,
    bind: Bindings = None,
    run: Annotated[bool, typer.Option("--run", help="Run it once it is open.")] = False,
) -> None:
    """Open the editor."""
    with _reported(as_json=False):
        if obstacle := system.obstacle():
            raise PortwireError(obstacle)
        try:
            from portwire.gui.start import start
        except ImportError as error:
            message = f"Qt cannot be loaded ({error}). Install what that names, or PySide6 anew."
            raise PortwireError(message) from None
        changed = _load(file, macro, setting, bind) if file and (macro or setting or bind) else None
        raise typer.Exit(start(file, changed, run))


@app.command()
def run(
    file: File,
    macro: Macros = None,
    setting: Settings = None,
    bind: Bindings = None,
    port: Annotated[
        list[str] | None,
        typer.Option(metavar="OPERATOR:PORT", help="Deliver this port in place of the res ports."),
    ] = None,
    round: Annotated[
        list[str] | None,
        typer.Option(metavar="OPERATOR=N", help="The round that ports inside a loop deliver."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write result-1.csv, result-2.json, ... in full."),
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the process and its results as one HTML file."),
    ] = None,
    as_json: Json = False,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither read nor keep results.")
    ] = False,
    allow_scripts: Scripts = False,
    cluster: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Send parallel work to this Dask scheduler.")
    ] = "",
    traceback: Traceback = False,
) -> None:
    """Run a process and print its results."""
    with _reported(as_json):
        process = _load(file, macro, setting, bind)
        rounds = {
            n: int(v) if v.isdecimal() and len(v) < 10 else 0
            for n, v in _pairs(round, "--round").items()
        }
        if report:
            from portwire.report.saving import require_place, save_report

            require_place(report)
        with terminal.progress() as observe, redirect_stdout(sys.stderr):  # a plug-in may print
            outcome = api.run(
                process,
                ports=port or (),
                rounds=rounds,
                cache=not no_cache,
                observe=observe,
                cluster=cluster,
                allow_scripts=allow_scripts,
                counts_files=not out,  # writing counts them
            )
        if out:
            outcome = _written(outcome, out, cluster)
        if not outcome.ports and not outcome.failed:
            outcome.problems.append(
                Problem("", "warning", "Nothing is wired to res, so there is no result.")
            )
        if report:
            try:
                save_report(outcome.record, report, file.stem)
            except PortwireError as error:
                outcome.problems.append(Problem.of("", error))
        _deliver(outcome, as_json, traceback)


@app.command()
def check(
    file: File,
    macro: Macros = None,
    setting: Settings = None,
    bind: Bindings = None,
    as_json: Json = False,
    allow_scripts: Scripts = False,
) -> None:
    """List a process's problems, without running it."""
    from portwire.engine.check import check as check_process

    with _reported(as_json, {"operators": 0, "unsupported": [], "approximate": []}):
        process = replace(_load(file, macro, setting, bind), allows_scripts=allow_scripts)
        with redirect_stdout(sys.stderr):
            problems = check_process(process).problems
        enabled, unsupported, approximate = coverage_of(process)
        if as_json:
            counts = {
                "operators": len(enabled),
                "unsupported": classes_of(unsupported),
                "approximate": classes_of(approximate),
            }
            terminal.print_json({**counts, "problems": list(map(_problem_data, problems))})
        else:
            terminal.print_check(len(enabled), problems)
        raise typer.Exit(any(problem.severity == "error" for problem in problems))


@app.command()
def show(
    datafile: Annotated[Path, typer.Argument(help="Any file that Retrieve reads.")],
    setting: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="PARAMETER=VALUE", help="Set one of Retrieve's parameters."),
    ] = None,
    as_json: Json = False,
    traceback: Traceback = False,
) -> None:
    """Read a data file as Retrieve would, and print it."""
    with _reported(as_json):
        result = Wire(End("Retrieve", "out"), End(EDGE, "res 1"))
        process = edits.connect(
            edits.add(Process(Graph()), ROOT, edits.new_node("Retrieve", "retrieve")), ROOT, result
        )
        # Through a macro, since a file's name may look like one.
        process = with_macros(
            with_parameter(process, "Retrieve", "file", "%{file}"), {"file": datafile}
        )
        for name, value in _pairs(setting, "--set").items():
            process = with_parameter(process, "Retrieve", name.removeprefix("Retrieve."), value)
        _deliver(api.run(process, cache=False), as_json, traceback)


@app.command()
def convert(
    file: File,
    out: Annotated[Path, typer.Argument(help="The .portwire or .py file to write.")],
    macro: Macros = None,
    setting: Settings = None,
    bind: Bindings = None,
    allow_scripts: Scripts = False,
) -> None:
    """Save a process as a .portwire file, or as a Python script."""
    from portwire import script

    savers = {file_format.SUFFIX: file_format.save, script.SUFFIX: script.save}
    with _reported(as_json=False):
        if out.suffix not in savers:
            raise CallError(f"'{out.name}' must end in {' or '.join(savers)}.")
        process = replace(_load(file, macro, setting, bind), allows_scripts=allow_scripts)
        savers[out.suffix](process, out)


@app.command()
def operators(as_json: Json = False) -> None:
    """List the operators; with --json, their ports and parameters too."""
    if not as_json:
        terminal.print_operators(catalogue().values())
        terminal.print_problems(broken_plug_ins(), traceback=False)
        return
    described = [
        {
            "key": kind.key,
            "title": kind.title,
            "group": kind.group(),
            "help": "\n\n".join(kind.help()),
        }
        | {"inputs": list(map(asdict, kind.inputs)), "outputs": list(map(asdict, kind.outputs))}
        | {"parameters": list(map(asdict, specs(kind).values()))}
        for kind in catalogue().values()
    ]
    terminal.print_json(
        {"operators": described, "problems": list(map(_problem_data, broken_plug_ins()))}
    )


def _pairs(texts: list[str] | None, option: str) -> dict[str, str]:
    for text in texts or ():
        if "=" not in text[1:]:
            raise CallError(f"{option} needs NAME=VALUE, but got '{text}'.")
    return dict(text.split("=", 1) for text in texts or ())


def _load(
    file: Path, macros: list[str] | None, settings: list[str] | None, bindings: list[str] | None
) -> Process:
    if not file.is_file():
        raise CallError(f"There is no file '{file}'. Check the path.")
    return api.load(
        file,
        macros=_pairs(macros, "--macro"),
        parameters=_pairs(settings, "--set"),
        bind=_pairs(bindings, "--bind"),
    )


def _written(outcome: api.Outcome, folder: Path, cluster: str) -> api.Outcome:
    """With what writing has found, and without the results that could not be written."""
    from portwire.engine.export import suffix_for, write_value
    from portwire.engine.parallel import ThreadRunner

    faults = {}
    for number, port in enumerate(outcome.ports, 1):
        if (value := outcome.results.get(port)) is not None:
            try:
                folder.mkdir(parents=True, exist_ok=True)
                path = folder / f"result-{number}{suffix_for(value)}"
                write_value(value, path, ThreadRunner(cluster=cluster))
            except OSError as error:
                raise CallError(
                    f"--out cannot use the folder '{folder}': {error.strerror}."
                ) from None
            except PortwireError as error:
                faults[port] = Problem.of("", error)
    outcome = outcome.renewed()
    for port, problem in faults.items():
        outcome.problems.append(problem)
        del outcome.results[port]
    return outcome


def _deliver(outcome: api.Outcome, as_json: bool, traceback: bool) -> None:
    if as_json:
        from portwire.engine.export import summary

        results = [{**summary(value), "port": port} for port, value in outcome.results.items()]
        seconds = {name: round(taken, 4) for name, taken in outcome.seconds.items()}
        problems = list(map(_problem_data, outcome.problems))
        terminal.print_json({"results": results, "problems": problems, "seconds": seconds})
    else:
        for port, value in outcome.results.items():
            terminal.print_value(port, value)
    terminal.print_problems(outcome.problems, traceback)
    raise typer.Exit(outcome.failed)


def _problem_data(problem: Problem) -> dict[str, object]:
    data = {"operator": problem.operator, "severity": problem.severity, "message": problem.message}
    return {
        **data,
        **{name: own for name in ("line", "printed") if (own := getattr(problem, name))},
    }


@contextmanager
def _reported(as_json: bool, empty: dict[str, Any] | None = None) -> Iterator[None]:
    """Turn an error that is no operator's into a message and an exit status."""
    try:
        yield
    except PortwireError as error:
        problem = Problem.of("", error)
        if as_json:
            terminal.print_json(
                {**(empty or {"results": [], "seconds": {}}), "problems": [_problem_data(problem)]}
            )
        terminal.print_problems([problem], traceback=False)
        raise typer.Exit(2 if isinstance(error, CallError) else 1) from None


def main() -> None:
    # Importing the libraries makes many objects that all stay, so collecting often only costs time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # OpenMP's threads would spin while they wait, which makes boosting crawl if a core is busy.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    arguments = sys.argv[1:]
    first = arguments[0] if arguments else ""
    commands = [
        command.callback.__name__ for command in app.registered_commands if command.callback
    ]
    if first == "--version":
        print(f"portwire {VERSION}")
        return
    if first not in (*commands, "--help"):
        if first and not first.startswith("-") and not Path(first).exists():
            hint = suggestion(first, commands) if first.isalpha() else "Check the path."
            terminal.print_problems(
                [Problem("", "error", f"'{first}' is no command and no file. {hint}")], False
            )
            sys.exit(2)
        arguments.insert(0, "edit")
    app(arguments, prog_name="portwire")

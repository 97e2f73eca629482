"""What each operator needs to run in the contract suite, if its defaults are not enough.

Each module here may define, by operator key:
    SETTINGS  the operator's parameters
    AROUND    a function from the steps (read, subject) to a process that holds both
"""

from importlib import import_module
from pkgutil import iter_modules

from portwire.examples import FOLDER

TASKS = FOLDER / "made-up-tasks.csv"


def gathered(name):
    modules = (import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__))
    return {key: case for module in modules for key, case in getattr(module, name, {}).items()}

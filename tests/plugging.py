"""Plug-ins that seem installed to this process, for a while."""

import sys
from contextlib import contextmanager

import pytest

from portwire.operators import catalogue

GOOD = '''
from portwire.operators.contract import TABLE_IN, TABLE_OUT, Operator

class Plugged(Operator):
    """Hands its table on."""

    key = "good_one"
    title = "Good One"
    example = "Nothing changes."
    inputs = (TABLE_IN,)
    outputs = (TABLE_OUT,)

    def predict(self, inputs, notes):
        return inputs

    def run(self, inputs, context):
        return inputs
'''


@contextmanager
def installed(folder, packages):
    """By the package's name, the text of its module, which should define `Plugged`."""
    modules = {name: name.replace("-", "_") for name in packages}
    for name, module in modules.items():
        (info := folder / f"{module}-1.dist-info").mkdir(parents=True)
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[portwire.operators]\none = {module}:Plugged\n")
        (folder / f"{module}.py").write_text(packages[name])
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setenv("PYTHONPATH", str(folder))
        _forget(modules.values())
        try:
            yield
        finally:
            _forget(modules.values())


def _forget(modules):
    catalogue.plug_ins.cache_clear()
    catalogue._find.cache_clear()
    for module in modules:
        sys.modules.pop(module, None)

"""Libraries that only some operators need, and that are installed on request."""

import sys
from importlib.util import find_spec

from portwire.ports.errors import PortwireError


def require_extra(module: str, extra: str) -> None:
    """It does not import the module, so a check may call it."""
    if find_spec(module) is None:
        # Only this Python's pip knows the installed Portwire, and needs no index to find it.
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        raise PortwireError(
            f"Not installed: this needs the library {module}. In a terminal, run "
            f'{python} -m pip install "portwire[{extra}]"'
        )

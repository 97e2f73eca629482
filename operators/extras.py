"""Libraries that only some operators need, and that are installed on request."""

from importlib.util import find_spec

from portwire.ports.errors import PortwireError


def require_extra(module: str, extra: str) -> None:
    """It does not import the module, so a check may call it."""
    if find_spec(module) is None:
        raise PortwireError(
            f"Not installed: this needs the library {module}. In Portwire's folder, run "
            f'pip install ".[{extra}]" with the Python that runs Portwire.'
        )

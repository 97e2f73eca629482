"""Which scripts this user trusts. They are known by their text, in a file that no process names."""

import hashlib
from pathlib import Path

from portwire.operators.own_folders import state_folder
from portwire.ports.errors import Fix, PortwireError

TEMPLATE = """\
def rm_main(data):
    # One DataFrame for each input.
    return data
"""

_vouched_for: set[bytes] = set()


def is_trusted(script: str) -> bool:
    if script == TEMPLATE or not script.strip() or _fingerprint(script) in _vouched_for:
        return True
    try:
        return _fingerprint(script) in _store().read_bytes()
    except OSError:
        return False


def trust(script: str) -> None:
    if is_trusted(script):
        return
    try:
        _store().parent.mkdir(parents=True, exist_ok=True)
        with _store().open("ab") as stream:  # appending is safe beside another editor
            stream.write(_fingerprint(script) + b"\n")
    except OSError as error:
        raise PortwireError(
            f"The script cannot be noted as trusted in '{_store()}': {error.strerror}. Free some "
            "space, or check that you may write there."
        ) from None


def vouch_for(script: str) -> None:
    """For as long as this program runs, since its own code has passed the text in."""
    _vouched_for.add(_fingerprint(script))


def require_trust(script: str) -> None:
    if not is_trusted(script):
        raise PortwireError(
            "Script not trusted. It was written or changed elsewhere, and can do all that you can "
            "on this computer. Read it and trust it in the editor, or on the command line add "
            "--allow-scripts.",
            fixes=[Fix("Read the script and decide…", script=script)],
        )


def _store() -> Path:
    return state_folder() / "trusted-scripts.txt"


def _fingerprint(script: str) -> bytes:
    text = script.replace("\r\n", "\n").encode(errors="surrogatepass")
    return hashlib.sha256(text).hexdigest().encode()

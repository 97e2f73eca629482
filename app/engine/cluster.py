"""Reaching a Dask cluster, and making sure that it will compute what this machine would."""

from __future__ import annotations

import logging
import re
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from portwire.engine.installation import installation
from portwire.engine.status import Stopped
from portwire.operators.extras import require_extra
from portwire.ports.errors import PortwireError

if TYPE_CHECKING:
    from distributed import Client

ANSWER_SECONDS = 5
WORKER_SECONDS = 20
"""How long a cluster may be without workers, as when they restart."""
ADDRESS = re.compile(r"(?:(tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:]+\])(?::(\d{1,5}))?/?")
USUAL_PORT = 8786


class Cluster(NamedTuple):
    client: Client
    workers: int
    threads: int


_reached: dict[str, Cluster] = {}
_reaching = threading.Lock()


def threads_at(address: str) -> int:
    """As last seen, or 0."""
    return _reached[address].threads if address in _reached else 0


def cluster_at(address: str, stop: threading.Event) -> Cluster:
    known = _reached.get(address)
    return known if known and known.client.status == "running" else reach(address, stop)


def reach(address: str, stop: threading.Event) -> Cluster:
    """Connect, wait for a worker, and compare versions. Each Run starts with it."""
    with _reaching, blaming_the_connection(address):
        known = _reached.pop(address, None)
        if known and known.client.status == "running":
            client = known.client
        else:
            if known:
                known.client.close()
            client = _connected(address)
        _reached[address] = Cluster(client, 0, 0)
        threads = running_workers(client, address, stop)
        for worker, found in client.run(installation, on_error="return").items():
            if not isinstance(found, OSError):  # it has just left
                require_same(installation(), found, f"The cluster's worker at {worker}")
        _reached[address] = Cluster(client, len(threads), sum(threads.values()))
        return _reached[address]


def running_workers(client: Client, address: str, stop: threading.Event) -> dict[str, int]:
    """The threads of each. It waits a while for the first."""
    deadline = time.monotonic() + WORKER_SECONDS
    while not (threads := client.nthreads()):
        if stop.wait(0.2):
            raise Stopped
        if time.monotonic() > deadline:
            raise PortwireError(
                f"The cluster at {address} has no workers. Start some with: dask worker {address}"
            )
    return dict(threads)


def require_same(ours: dict[str, str], theirs: Any, who: str) -> None:
    """`theirs` is an installation, or the error from asking for it."""
    if isinstance(theirs, Exception):
        raise PortwireError(
            f"{who} has no Portwire {ours['Portwire']} ({theirs}). Install the same there as here."
        )
    for name, own in ours.items():
        if (other := theirs.get(name, "none")) != own:
            raise PortwireError(
                f"{who} has another version of {name}: {other}, and here it is {own}. Results "
                "could differ. Install the same there, and restart it."
            )


@contextmanager
def blaming_the_connection(address: str) -> Iterator[None]:
    try:
        yield
    except OSError:
        raise unreachable(address) from None


def unreachable(address: str) -> PortwireError:
    return PortwireError(
        f"No Dask scheduler answers at {address}. Check the address, and that 'dask scheduler' "
        "runs there. Or run without the cluster."
    )


def _connected(address: str) -> Client:
    if not (parts := ADDRESS.fullmatch(address.strip())) or int(parts[3] or 0) > 65535:
        raise PortwireError(
            f"'{address}' is not the address of a scheduler. Write it as tcp://host:{USUAL_PORT}."
        )
    require_extra("distributed", "cluster")
    from distributed import Client
    from distributed.versions import VersionMismatchWarning

    # What Dask would print about lost workers and connections, we say in our own words.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", category=VersionMismatchWarning)
    warnings.filterwarnings("ignore", "Sending large graph")
    whole = f"{parts[1] or 'tcp'}://{parts[2]}:{parts[3] or USUAL_PORT}"
    try:
        client = Client(whole, timeout=ANSWER_SECONDS, set_as_default=False)
    except (RuntimeError, TypeError, ImportError) as error:  # as without certificates
        raise PortwireError(f"Dask cannot connect to {address}: {error}") from None
    try:
        client.run_on_scheduler(installation)  # it must be able to read our tasks
    except ImportError as error:
        client.close()
        require_same(installation(), error, f"The scheduler at {address}")
    return client

"""The software behind a run."""

import platform
import re
from contextlib import suppress
from importlib import metadata

from portwire.process.model import Process
from portwire.version import VERSION


def platform_versions() -> dict[str, str]:
    system = f"{platform.system()} {platform.machine()}"
    return {"Portwire": VERSION, "Python": platform.python_version(), "System": system}


def library_versions(process: Process) -> dict[str, str]:
    """Of those that Portwire uses and that are installed, and of the process's plug-ins."""
    lines = metadata.requires("portwire") or ()
    names = {
        re.split(r"[^\w.-]", line)[0]
        for line in lines
        if not re.search(r"extra == .(dev|benchmarks)", line)
    }
    modules = {n.kind.__module__.partition(".")[0] for n in process.nodes.values() if n.kind}
    if others := modules - {"portwire"}:
        providers = metadata.packages_distributions()
        names.update(*(providers.get(module, ()) for module in others))
    versions = {}
    for name in sorted(names, key=str.lower):
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions

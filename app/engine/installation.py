"""The versions that decide results."""

import hashlib
import sys
from functools import cache
from importlib.metadata import entry_points, version
from importlib.resources import files
from pathlib import Path

from portwire.operators.plug_ins import ENTRY_POINTS
from portwire.version import VERSION

LIBRARIES = (
    "chardet",
    "icu4py",
    "nltk",
    "numba",
    "numpy",
    "pandas",
    "py3langid",
    "pyarrow",
    "pydantic",
    "PyStemmer",
    "python-calamine",
    "regex",
    "scikit-learn",
    "scipy",
    "selectolax",
    "simplemma",
)
COMPUTING_PACKAGES = ("engine", "operators", "ports", "process")


@cache
def installation() -> dict[str, str]:
    """By name. Portwire's version ends in a digest of its code, as many commits share a number."""
    plug_ins = (point.dist for point in entry_points(group=ENTRY_POINTS) if point.dist)
    return {
        "Portwire": f"{VERSION}+{_code_digest()}",
        "Python": "{}.{}".format(*sys.version_info),
        **{name: version(name) for name in LIBRARIES},
        **dict(sorted((package.name, package.version) for package in plug_ins)),
    }


def _code_digest() -> str:
    digest = hashlib.sha256()
    for package in COMPUTING_PACKAGES:
        for path in sorted(
            Path(str(files(f"portwire.{package}"))).rglob("*.py"), key=Path.as_posix
        ):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:8]

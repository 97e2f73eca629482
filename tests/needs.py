import os

import pytest


def link(path, target):
    try:
        path.symlink_to(target)
    except OSError:
        need(False, "this user may not make symbolic links")


def need(available, reason):
    """Skip without it, except in CI, where nothing may be left out."""
    if available:
        return
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason, allow_module_level=True)

"""Where things are kept that can be made again."""

import os
from pathlib import Path

import platformdirs


def cache_root() -> Path:
    chosen = os.environ.get("PORTWIRE_CACHE_DIR")
    return Path(chosen) if chosen else platformdirs.user_cache_path("portwire", False)

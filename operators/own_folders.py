"""Portwire's own folders: one for what can be made again, and one for what cannot."""

import os
from pathlib import Path

import platformdirs


def cache_root() -> Path:
    chosen = os.environ.get("PORTWIRE_CACHE_DIR")
    return Path(chosen) if chosen else platformdirs.user_cache_path("portwire", False)


def state_folder() -> Path:
    chosen = os.environ.get("PORTWIRE_STATE_DIR")
    return Path(chosen) if chosen else platformdirs.user_state_path("portwire", appauthor=False)

"""What a Log reads, as text with macros."""

from portwire.rapidminer.canvas import Whole
from portwire.rapidminer.classes import entries
from portwire.rapidminer.settings import logged_source
from portwire.rapidminer.translating import settings_of
from portwire.rapidminer.watching import can_watch, macro_for


def log_name(operator: str) -> str:
    """Apart from the names that Remember uses."""
    return f"log of {operator}"


def logged_value(whole: Whole, address: str) -> str | None:
    """None if we cannot tell it."""
    name, kind, which = logged_source(address)
    if (original := whole.operators.get(name)) is None:
        return "?"
    if kind == "value":
        if not can_watch(original, which):
            return None
        whole.macros.setdefault(macro := macro_for(name, which), "?")
        return f"%{{{macro}}}"
    if which in whole.varied.get(name, ()):
        return f"%{{{macro}}}" if (macro := whole.varied[name][which]) else None
    entry = entries().get(original.class_name)
    defaults = settings_of(original, entry).defaults if entry else {}
    return original.values.get(which, defaults.get(which)) if name not in whole.handed else None

"""The parameters that a search or a loop varies: RapidMiner's addresses and ranges, as ours."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from portwire.operators.catalogue import catalogue
from portwire.operators.parameters import Kind, specs, spelled
from portwire.rapidminer.classes import entries
from portwire.rapidminer.elements import Original
from portwire.rapidminer.entry import Entry, Take, Unused
from portwire.rapidminer.settings import as_number, tuple_fields
from portwire.rapidminer.site import Site
from portwire.rapidminer.translating import close_account, our_parameters, settings_of

MOST_STEPS = 2_000
_RANGE = re.compile(r"\[([^;]*);([^;]*);\s*(\d{1,9})(?:\.0)?\s*(?:;([^;]*))?\]")
SCALES = ("linear", "quadratic", "logarithmic", "logarithmic (legacy)")


@contextmanager
def varying(site: Site) -> Iterator[list[dict[str, str]]]:
    """Gives our rows. The operators that are built meanwhile know what is varied."""
    varied = site.canvas.whole.varied
    inside = {inner.name: inner for inner in site.original.walk(only_active=False)}
    listed = [(*address_of(a), text) for a, text in site.settings.pairs("parameters")]
    rows = []
    # In RapidMiner the first changes fastest, and here the last.
    for name, key, text in reversed(listed):
        try:
            if name not in inside or name == site.original.name:
                raise ValueError("That operator is not inside it.")
            others = [k for n, k, _ in listed if n == name]
            address, values = _translated(inside[name], key, text, others)
        except ValueError as error:
            site.settings.obstacles.append(f"It cannot vary '{name}.{key}'. {error}")
            continue
        if "." not in address:
            site.settings.caveats.append(f"'{name}.{key}' has no effect on Portwire's operator.")
        varied.setdefault(name, {})[key] = address
        rows.append({"name": address, "values": "; ".join(values) + ";" * (len(values) == 1)})
    yield rows
    for name, key, _ in listed:
        varied.setdefault(name, {})[key] = ""


def address_of(text: str) -> tuple[str, str]:
    *name, key = tuple_fields(text) or [""]
    return ".".join(name), key


def values_of(text: str, are_whole: bool) -> list[str]:
    """`[0;1;4;linear]` has four steps, and so five values. Anything else is a list."""
    if not text.startswith("["):
        return [value.strip() for value in text.split(",")]
    match = _RANGE.fullmatch(text.strip())
    low, high = (as_number(match[1]), as_number(match[2])) if match else (None, None)
    if not match or low is None or high is None or int(match[3]) > MOST_STEPS:
        raise ValueError(f"A range needs plain numbers, and at most {MOST_STEPS:,} steps.")
    steps, scale = int(match[3]), (match[4] or "linear").strip()
    numbers = [_on_scale(low, high, step / (steps or 1), scale) for step in range(steps + 1)]
    texts = (str(int((n + 0.5) // 1)) if are_whole else f"{n:.12g}" for n in numbers)
    return list(dict.fromkeys(texts))


def _on_scale(low: float, high: float, share: float, scale: str) -> float:
    if scale in SCALES[:2]:
        return low + (high - low) * (share if scale == "linear" else share * share)
    if scale == "logarithmic" and 0 < low <= high < low * 1e300:
        return float(low * (high / low) ** share)
    if scale == "logarithmic (legacy)" and low <= high:
        return float(low - 1 + (1 + high - low) ** share)
    raise ValueError(f"The scale '{scale}' does not fit that range.")


def _translated(inner: Original, key: str, text: str, varied: list[str]) -> tuple[str, list[str]]:
    """Each value is put through that operator's own entry, to see what of ours it changes."""
    if (entry := entries().get(inner.class_name)) is None:
        raise ValueError("That operator is not supported.")

    def outcome(values: dict[str, str]) -> tuple[dict[str, Any], list[str]]:
        changed = replace(inner, values={**inner.values, **values})
        settings = settings_of(changed, entry, varied)
        parameters = our_parameters(entry, settings)
        close_account(entry, settings)
        return parameters, [text for text in settings.obstacles if f"'{key}'" in text]

    values = values_of(text, _is_whole(entry, key))
    outcomes = [outcome({key: value}) for value in values]
    for _, obstacles in outcomes:
        if obstacles:
            raise ValueError(obstacles[0])
    base, rule = outcome({})[0], entry.parameters.get(key)
    changed = {n for own, _ in outcomes for n in (*own, *base) if own.get(n) != base.get(n)}
    if isinstance(rule, Take) and (rule.to or key) in base:
        changed.add(rule.to or key)
    if not changed and (isinstance(rule, Unused | Take) or values == [inner.values.get(key)]):
        return f"{key} of {inner.name}".replace(".", " "), values
    name = changed.pop() if len(changed) == 1 else ""
    ours = [own.get(name) for own, _ in outcomes]
    if not all(isinstance(v, str | float | int) and ";" not in str(v) and v != "" for v in ours):
        raise ValueError("No one parameter of Portwire's operator stands for it.")
    return f"{inner.name}.{name}", list(map(spelled, ours))


def _is_whole(entry: Entry, key: str) -> bool:
    rule = entry.parameters.get(key)
    if isinstance(rule, Take):
        return specs(catalogue()[entry.operator])[rule.to or key].kind is Kind.INTEGER
    return rule is not None and type(rule.default) is int

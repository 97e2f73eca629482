"""Applying an entry's rules to an operator's parameters."""

from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase
from typing import Any

from portwire.operators.catalogue import catalogue
from portwire.operators.parameters import Kind, Spec, specs, spelled
from portwire.rapidminer.elements import Original
from portwire.rapidminer.entry import Entry, Only, Read, Rows, Rule, Take, Unused
from portwire.rapidminer.settings import Settings, as_number, by_position, has_macro, names_in, same

ALWAYS_HARMLESS = (
    *("datamanagement", "data_management", "create_view", "return_preprocessing_model"),
    *("enable_parallel_execution", "parallelize_*", "keep_example_set"),
)


def settings_of(original: Original, entry: Entry, varied: Collection[str] = ()) -> Settings:
    """Under today's keys, with choices spelled out, and with RapidMiner's defaults behind them."""
    values, lists = dict(original.values), dict(original.lists)
    for key, rule in entry.parameters.items():
        for former in rule.formerly:
            if former in values:
                values.setdefault(key, values.pop(former))
            if former in lists:
                lists.setdefault(key, lists.pop(former))
        if key in values:
            values[key] = by_position(values[key], rule.choices)
    defaults = {key: spelled(rule.default) for key, rule in entry.parameters.items()}
    return Settings(values, lists, original.version, defaults, varied=varied)


def our_parameters(entry: Entry, settings: Settings) -> dict[str, Any]:
    parameters = dict(entry.fixed)
    for key, rule in entry.parameters.items():
        if isinstance(rule, Take):
            spec = specs(catalogue()[entry.operator])[rule.to or key]
            try:
                if _applies(rule, entry.parameters, settings):
                    parameters[spec.name] = _taken(rule, settings.text(key), spec)
            except ValueError:
                settings.refuse(key)
        elif isinstance(rule, Rows) and _applies(rule, entry.parameters, settings):
            rows = [dict(zip(rule.fields, pair, strict=True)) for pair in settings.pairs(key)]
            parameters[rule.to or key] = rows
    for adjust in entry.adjust:
        parameters |= adjust(settings)
    return parameters


def close_account(entry: Entry, settings: Settings) -> None:
    """Refuse whatever counts and has not been honoured."""
    unused = []
    for key in dict.fromkeys((*settings.values, *settings.lists, *entry.parameters)):
        rule = entry.parameters.get(key, Read())
        is_harmless = any(fnmatchcase(key, p) for p in (*entry.harmless, *ALWAYS_HARMLESS))
        is_settled = key in settings.accounted and not isinstance(rule, Only)
        if is_harmless or is_settled or not _applies(rule, entry.parameters, settings):
            continue
        honoured = rule.at if isinstance(rule, Only) and rule.at else (rule.default,)
        text = settings.text(key)
        if settings.pairs(key) or not any(same(text, spelled(value)) for value in honoured):
            if isinstance(rule, Unused):
                unused.append(settings.shown(key))
            else:
                settings.refuse(key)
    if entry.differs:
        settings.caveats.insert(0, entry.differs)
    if unused:
        settings.caveats.append(f"Not used: {', '.join(unused)}.")


def _applies(rule: Rule, rules: Mapping[str, Rule], settings: Settings) -> bool:
    for key, wanted in rule.when.items():
        text = settings.values.get(key, settings.defaults[key])
        options = wanted if isinstance(wanted, tuple) else (wanted,)
        is_open = has_macro(text) or key in settings.varied
        is_met = is_open or any(same(text, spelled(option)) for option in options)
        if not is_met or not _applies(rules[key], rules, settings):
            return False
    return True


def _taken(rule: Take, text: str, spec: Spec) -> Any:
    if has_macro(text) and (rule.values or rule.convert) and not rule.is_close:
        raise ValueError("Only a run could tell what to make of it.")
    for theirs, ours in rule.values.items():
        if same(text, theirs):
            return ours
    if rule.convert and not has_macro(text):
        return rule.convert(text)
    if spec.kind in (Kind.COLUMNS, Kind.WORDS):
        return names_in(text)
    if has_macro(text):
        return text
    if spec.kind is Kind.SWITCH:
        return text.lower() == "true"
    if spec.kind is Kind.CHOICE and text not in spec.choices:
        raise ValueError("We have no such option.")
    if spec.kind in (Kind.INTEGER, Kind.NUMBER) and (number := as_number(text)) is not None:
        return int(number) if spec.kind is Kind.INTEGER else number
    return text

"""How the options of a choice are shown."""

import re

_SPELLED = {
    "eq": "=",
    "ne": "≠",
    "lt": "<",
    "le": "≤",
    "gt": ">",
    "ge": "≥",
    ".": "Point: 1.5",
    ",": "Comma: 1,5",
    "all": "All",
    "subset": "Ticking them",
    "single": "One name",
    "value_type": "Type",
    "custom_filters": "Rows that meet conditions",
    "attribute_value_filter": "Rows that meet a typed condition",
    "date_time": "Date-time",
    "KLDivergence": "KL divergence",
    "GeneralizedIDivergence": "Generalized I-divergence",
    "CamberraDistance": "Canberra distance",
    "RogersTanimotoSimilarity": "Rogers–Tanimoto similarity",
    "RussellRaoSimilarity": "Russell–Rao similarity",
    "ItakuraSaitoDistance": "Itakura–Saito distance",
}


def option_label(option: str) -> str:
    if option in _SPELLED:
        return _SPELLED[option]
    if re.match(r"\w+\(", option):  # a formula
        return option
    words = re.sub(r"(?<=[a-z])([A-Z])", lambda match: " " + match[1].lower(), option)
    return (words[:1].upper() + words[1:]).replace("_", " ").replace("euclidean", "Euclidean")

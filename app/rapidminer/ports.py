"""RapidMiner's port names."""

_NAMES = {
    "example set": "exa",
    "example set input": "exa",
    "example set output": "exa",
    "original": "ori",
    "unmatched example set": "unm",
    "output": "out",
    "similarity example set": "sim",
    "labelled data": "lab",
    "performance": "per",
    "document": "doc",
    "word list": "wor",
    "result": "res",
    "input": "inp",
    "in": "inp",
    "through": "thr",
}


def port_name(rapidminer_name: str) -> str:
    """Ours for theirs: `result 1` is `res 1`. Any other name is returned as it is."""
    name = rapidminer_name.rstrip("0123456789 ")
    return _NAMES.get(name, name) + rapidminer_name[len(name) :]

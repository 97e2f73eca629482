"""RapidMiner's port names."""

from collections.abc import Mapping

_NAMES = {
    "in": "inp",
    "averagable": "per",
    "table input": "exa",
    "table output": "exa",
    "preprocessing model": "mod",
    "cluster model": "mod",
    "clustered set": "exa",
    "attribute weights": "wei",
}


def port_name(rapidminer_name: str) -> str:
    """Ours for theirs, which is as a rule its first three letters: `result 1` is `res 1`."""
    name, number = split_number(rapidminer_name)
    return _NAMES.get(name, name[:3].lower()) + number


def renamed(port: str, names: Mapping[str, str]) -> str | None:
    """By its whole name, or else by the name without its number, which it then keeps."""
    name, number = split_number(port)
    return names.get(port, names[name] + number if name in names else None)


def split_number(port: str) -> tuple[str, str]:
    """`result 1` is `result` and ` 1`."""
    name = port.rstrip("0123456789 ")
    return name, port[len(name) :]

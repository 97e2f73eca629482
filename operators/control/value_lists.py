"""Lists of values as users type them, and grids of such lists."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from portwire.operators.contract import Round
from portwire.operators.parameters import InnerParameter, Parameters, parameter
from portwire.ports.errors import PortwireError

MOST_ROUNDS = 100_000
VALUES_HELP = "Such as 'a, b, c', '1 to 5', '0 to 1 by 0.25' or '0.01 to 100 times 10'."
_NUMBER = r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?)"
_RANGE = re.compile(rf"{_NUMBER}\s+to\s+{_NUMBER}(?:\s+(by|times)\s+{_NUMBER})?", re.IGNORECASE)

Grid = Mapping[str, Sequence[str]]


class Varied(Parameters):
    name: InnerParameter = parameter(
        "", "A name without a dot is a macro.", label="Parameter", min_length=1
    )
    values: str = parameter("", VALUES_HELP)


def listed(text: str, parameter_name: str) -> list[str]:
    """Semicolons or line breaks part the values if there are any, and else commas."""
    items = [
        item.strip() for item in re.split(r"[;\n]" if re.search(r"[;\n]", text) else ",", text)
    ]
    values: list[str] = []
    for item in filter(None, items):
        match = _RANGE.fullmatch(item)
        values += _range(match, parameter_name) if match else [item]
        require_few(len(values), parameter_name)
    if not values:
        raise PortwireError(
            f"No values are given. {VALUES_HELP.replace('Such as', 'Type a list, such as')}",
            parameter_name,
        )
    return values


def _range(match: re.Match[str], parameter_name: str) -> list[str]:
    first, last, step = Decimal(match[1]), Decimal(match[2]), Decimal(match[4] or 1)
    multiplies = (match[3] or "").lower() == "times"
    if multiplies and first > 0 and last > 0 and step > 0 and step != 1:
        steps = (last / first).ln() / step.ln()
    elif not multiplies and step:
        step = abs(step) if last >= first else -abs(step)
        steps = (last - first) / step
    else:
        steps = Decimal(-1)
    if steps < 0:
        raise PortwireError(f"'{match[0]}' never reaches its end. Change the step.", parameter_name)
    require_few(count := math.floor(steps + Decimal("1e-9")) + 1, parameter_name)
    numbers = (
        first * step**place if multiplies else first + step * place for place in range(count)
    )
    return [f"{number.normalize():f}" for number in numbers]


def require_few(rounds: int, parameter_name: str) -> None:
    if rounds > MOST_ROUNDS:
        raise PortwireError(
            f"That makes over {MOST_ROUNDS:,} rounds. Ask for fewer.", parameter_name
        )


def grid_of(rows: Iterable[Varied]) -> Grid:
    grid: dict[str, list[str]] = {}
    for row in rows:
        if row.name in grid:
            raise PortwireError(f"'{row.name}' is listed twice. Remove one.", "parameters")
        grid[row.name] = listed(row.values, "parameters")
    if not grid:
        raise PortwireError("No parameter is chosen. Add one, with its values.", "parameters")
    return grid


def size_of(grid: Grid) -> int:
    return math.prod(map(len, grid.values()))


def grid_round(grid: Grid, index: int) -> Round:
    """One combination. The last parameter changes fastest."""
    chosen, rest = {}, index
    for name, values in reversed(list(grid.items())):
        rest, place = divmod(rest, len(values))
        chosen[name] = values[place]
    chosen = {name: chosen[name] for name in grid}
    return Round(
        ", ".join(f"{name.rpartition('.')[2]} = {value}" for name, value in chosen.items()),
        index,
        macros={name: value for name, value in chosen.items() if "." not in name},
        parameters={name: value for name, value in chosen.items() if "." in name},
        is_grid_point=True,
    )

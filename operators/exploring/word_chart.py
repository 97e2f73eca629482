"""A panel of the heaviest words for each topic or group."""

from collections.abc import Sequence
from typing import Any

from portwire.ports.chart import Chart, ranked
from portwire.ports.table import Array

MOST_PANELS = 10
PANELS_IN_A_ROW = 5


def word_chart(
    title: str, measure: str, shown: Sequence[tuple[str, Any, Array]], total: int, noun: str
) -> Chart:
    """Each panel is given as its name, its words and their weights."""
    words = 10 if len(shown) <= PANELS_IN_A_ROW else 6
    panels = tuple(ranked(*own, words) for own in shown)
    note = f"The {len(shown)} largest of {total:,} {noun}." if total > len(shown) else ""
    return Chart("ranking", title, measure, "", panels, note=note)

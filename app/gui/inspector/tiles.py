"""The parts of a sheet that have been fetched from the worker."""

from collections import OrderedDict
from functools import partial

from PySide6.QtCore import QObject, Signal

from portwire.engine.views import Cell, Heading, SheetInfo, Tile
from portwire.gui import OBJECT
from portwire.gui.worker_link import Call, WorkerLink

HEIGHT, WIDTH = 64, 24
MOST_KEPT = 60
Place = tuple[int, int]


class Tiles(QObject):
    arrived = Signal(int, OBJECT)
    """With the tile's first column."""
    failed = Signal(OBJECT)

    def __init__(self, link: WorkerLink, sheet: SheetInfo) -> None:
        super().__init__()
        self.link, self.sheet = link, sheet
        self.headings: dict[int, Heading] = {}
        self._kept: OrderedDict[Place, Tile] = OrderedDict()
        self._asked: dict[Place, Call] = {}

    def want(self, rows: range, columns: range) -> None:
        """Fetch these, and give up what has been scrolled past."""
        places = [
            (down, across)
            for down in range(rows.start // HEIGHT, max(rows.stop - 1, 0) // HEIGHT + 1)
            for across in range(columns.start // WIDTH, max(columns.stop - 1, 0) // WIDTH + 1)
        ]
        for place in self._asked.keys() - set(places):
            self.link.cancel(self._asked.pop(place))
        for place in places:
            if place in self._kept:
                self._kept.move_to_end(place)
            elif place not in self._asked:
                spans = (
                    range(at * size, (at + 1) * size)
                    for at, size in zip(place, (HEIGHT, WIDTH), strict=True)
                )
                self._asked[place] = self.link.call(
                    "tile",
                    self.sheet.handle,
                    *spans,
                    on_answer=partial(self._keep, place),
                    on_end=self.failed.emit,
                )

    def close(self) -> None:
        for call in self._asked.values():
            self.link.cancel(call)

    def cell(self, row: int, column: int) -> tuple[Cell, float]:
        """With its shade. Empty until it has arrived."""
        tile = self._kept.get((row // HEIGHT, column // WIDTH))
        if tile is None:
            return "", 0
        return tile.columns[column % WIDTH][row % HEIGHT], tile.shades.get(
            (row % HEIGHT, column % WIDTH), 0
        )

    def label(self, row: int, column: int) -> str:
        tile = self._kept.get((row // HEIGHT, column // WIDTH))
        return tile.labels[row % HEIGHT] if tile else ""

    def _keep(self, place: Place, tile: Tile) -> None:
        self._asked.pop(place, None)
        self._kept[place] = tile
        while len(self._kept) > MOST_KEPT:
            self._kept.popitem(last=False)
        self.headings.update(enumerate(tile.headings, place[1] * WIDTH))
        self.arrived.emit(place[1] * WIDTH, tile)

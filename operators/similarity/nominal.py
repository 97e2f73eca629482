"""Measures that count equal cells."""

from collections.abc import Callable, Sequence

import numpy as np

from portwire.operators.kernel import inner_kernel, kernel
from portwire.operators.similarity.picking import list_flagged, padded
from portwire.operators.similarity.scorer import Scorer
from portwire.operators.tables.conversion import convert
from portwire.ports.pairs import Bound, Pairs, rounded
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Table

# Of e equal columns, u unequal or missing ones, and z two-valued ones that are both negative.
FORMULAS: dict[str, Callable[[Array, Array, Array], Array]] = {
    "NominalDistance": lambda e, u, z: u,
    "DiceSimilarity": lambda e, u, z: 2 * e / (2 * e + u),
    "JaccardSimilarity": lambda e, u, z: e / (e + u),
    "KulczynskiSimilarity": lambda e, u, z: e / u,
    "RogersTanimotoSimilarity": lambda e, u, z: (e + z) / (e + z + 2 * u),
    "RussellRaoSimilarity": lambda e, u, z: e / (e + u + z),
    "SimpleMatchingSimilarity": lambda e, u, z: (e + z) / (e + u + z),
}
MISSING = -1
TILE = 4096


class Codes:
    """Nominal columns as dictionary positions: a row of this array for each column."""

    def __init__(self, table: Table, columns: Sequence[Column]) -> None:
        codes = [
            convert(table.frame[column.name], Column(column.name, ColumnType.NOMINAL)).cat.codes
            for column in columns
        ]
        self.two_valued = np.array([column.two_valued for column in columns], bool)
        self.radix = int(self.two_valued.sum()) + 1
        largest = max([(len(columns) + 1) * self.radix, *(int(column.max()) for column in codes)])
        # The narrower the type, the more cells one instruction compares.
        narrowest = np.int16 if largest < 2**15 else np.int32
        self.codes = np.array(codes, narrowest).reshape(len(columns), len(table))
        self.present = (self.codes != MISSING).astype(narrowest)
        self.has_missing = not self.present.all()

    def tally(self, rows: range, columns: range, codes: Array, gains: Array) -> Array:
        """For each pair, the sum of the first row's gains over the columns where codes agree."""
        tallies = np.zeros((len(rows), len(columns)), codes.dtype)
        _tally_block(codes, gains, rows.start, columns.start, tallies)
        return tallies

    def differences(self, rows: range, columns: range) -> tuple[Array, Array | int]:
        """How many columns differ, and how many are known on both sides."""
        compared: Array | int = len(self.codes)
        if self.has_missing:
            compared = self.tally(rows, columns, self.present, self.present)
        return compared - self.tally(rows, columns, self.codes, self.present), compared


class NominalScorer(Scorer):
    """One tally holds both counts, as (e + z) * radix + z, and a table turns it into the score."""

    def __init__(self, measure: str, codes: Codes, searched: int) -> None:
        self.codes = codes
        (width, self.height), self.size = codes.codes.shape, searched
        self.is_similarity = measure != "NominalDistance"
        self.nbytes = 3 * codes.codes.nbytes
        is_negative = (codes.codes == 0) & codes.two_valued[:, None]
        self.gains = (codes.present * codes.radix + is_negative).astype(codes.codes.dtype)
        agreeing, z = np.divmod(np.arange((width + 1) * codes.radix, dtype=float), codes.radix)
        with np.errstate(divide="ignore", invalid="ignore"):
            self.by_tally = np.where(
                z <= agreeing, FORMULAS[measure](agreeing - z, width - agreeing, z), np.nan
            )
        self.skips_missing = codes.has_missing and not self.is_similarity

    def scores(self, rows: range, columns: range) -> Array:
        if self.skips_missing:
            differing, compared = self.codes.differences(rows, columns)
            return np.where(compared, differing, np.nan)
        return self.by_tally.take(self.codes.tally(rows, columns, self.codes.codes, self.gains))

    def within(self, rows: range, bound: Bound) -> Pairs:
        if self.skips_missing:
            return super().within(rows, bound)
        scores = rounded(self.by_tally)
        passes = bound.admits(scores)
        if not passes.any():
            return Pairs.joined([])
        least = self.gains.dtype.type(passes.argmax())
        second = np.empty(len(rows) * self.size, np.int32)
        tallies = np.empty(len(second), self.gains.dtype)
        flags = np.zeros(padded(self.size), np.uint8)
        found = _search(
            self.codes.codes,
            self.gains,
            rows.start,
            rows.stop,
            self.size,
            least,
            flags,
            flags.view(np.uint64),
            second,
            tallies,
        )
        first = np.repeat(np.arange(rows.start, rows.stop, dtype=np.int32), found)
        tallies = tallies[: len(first)]
        pairs = Pairs(first, second[: len(first)].copy(), scores.take(tallies))
        return pairs if passes[least:].all() else pairs.take(passes.take(tallies))


@inner_kernel
def _tally_row(codes: Array, gains: Array, row: int, start: int, tallies: Array) -> None:
    for tile in range(0, len(tallies), TILE):
        part = tallies[tile : tile + TILE]
        for column in range(len(codes)):
            code, gain = codes[column, row], gains[column, row]
            if gain:
                others = codes[column, start + tile : start + tile + len(part)]
                for other in range(len(part)):
                    part[other] += gain * (others[other] == code)


@kernel
def _tally_block(codes: Array, gains: Array, first_row: int, start: int, tallies: Array) -> None:
    for row in range(len(tallies)):
        _tally_row(codes, gains, first_row + row, start, tallies[row])


@kernel
def _search(
    codes: Array,
    gains: Array,
    first_row: int,
    stop_row: int,
    size: int,
    least: int,
    flags: Array,
    flag_words: Array,
    second: Array,
    tallies: Array,
) -> Array:
    """List the pairs whose tally reaches `least`. Returns how many each row has."""
    found = np.zeros(stop_row - first_row, np.int64)
    row_tallies = np.zeros(size, codes.dtype)
    filled = 0
    for row in range(first_row, stop_row):
        row_tallies.fill(0)
        _tally_row(codes, gains, row, 0, row_tallies)
        for other in range(len(row_tallies)):
            flags[other] = row_tallies[other] >= least
        before, filled = filled, list_flagged(flag_words, second, filled)
        for place in range(np.uint64(before), np.uint64(filled)):
            tallies[place] = row_tallies[np.uint32(second[place])]
        found[row - first_row] = filled - before
    return found

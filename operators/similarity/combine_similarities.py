from __future__ import annotations

from dataclasses import replace
from typing import Literal

from portwire.operators.contract import Context, Notes, Schemas, Values
from portwire.operators.parameters import Parameters, parameter
from portwire.operators.similarity.matches import KNOWN, MATCHES_HELP, KnowsMatches, Matches
from portwire.operators.similarity.pair_columns import PAIRS_IN, PAIRS_OUT, require_pairs
from portwire.ports.errors import Fix, PortwireError, quoted
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema
from portwire.ports.table_forms import WEIGHTS_SCHEMA

DESCENT = {"method": "gradient descent"}
LEARNED = {"method": "learned"}
LOSS_COLUMNS = {
    "gradient descent": ("loss", "loss of the average", "gradient"),
    "learned": ("loss", "gradient"),
}
PAIR_COLUMNS = ("FIRST_ID", "SECOND_ID", "SIMILARITY")


class Source(Parameters):
    name: str = parameter("")
    weight: float = parameter(1.0, ge=0)


class CombineSimilarities(KnowsMatches):
    """Joins several similarities of the same rows into one, as a weighted sum.

    It takes each input's whole measure, whichever pairs that input kept. Each row's weights sum
    to 1, and a source in which the row is empty gets none. Each source's own score comes out as a
    column, beside what the first input carries.

    Gradient descent gives each row the weights that bring its weighted scores closest to 1.
    Learned weights put known matches first. So that Performance (Ranking) can judge them fairly,
    a row with matches is scored with weights that were learned without it. The weights at wei are
    learned from all rows: wire them into another box to use them on other data.
    """

    key = "combine_similarities"
    title = "Combine Similarities"
    example = "With the weights 3 and 1, a title score of 0.8 and a body score of 0.4 give 0.7."
    keywords = ("fusion", "hybrid", "weighted", "ensemble", "gradient descent", "learning to rank")
    inputs = (
        replace(PAIRS_IN, many=True, least=2, optional=True),
        KNOWN,
        Port("wei", PortType.WEIGHTS, "weights to use", optional=True),
    )
    outputs = (
        PAIRS_OUT,
        Port("wei", PortType.WEIGHTS, "weights of the sources"),
        Port("row", PortType.TABLE, "each row's weights"),
        Port("los", PortType.TABLE, "loss and gradient by iteration"),
    )

    method: Literal["average", "fixed weights", "gradient descent", "learned"] = parameter(
        "average", "Fixed weights are those of the sources, or those at wei.", label="Weights"
    )
    sources: list[Source] = parameter(
        [], "A row for each input, in order. The weight counts only for fixed weights."
    )
    scale_rows: bool = parameter(
        False,
        "Divides each source's scores of a row by their sum. Those below 0 count as 0.",
        label="Scale rows to sum 1",
    )
    iterations: int = parameter(100, label="Most iterations", when=DESCENT, ge=1, le=10_000)
    matches: Matches = parameter("known pairs", MATCHES_HELP, label="Right are", when=LEARNED)
    folds: int = parameter(
        5, "With 1, rows are scored with weights learned from themselves.", when=LEARNED, ge=1
    )
    self_pairs: bool = parameter(
        False, "On: that pair counts in the row's sum too.", label="Pair each row with itself"
    )
    only_top_k: bool = parameter(False, "Nearest first.", label="Only each row's nearest")
    k: int = parameter(10, label="How many", when={"only_top_k": True}, ge=1)
    group_column: str = parameter(
        "",
        "A column of the compared rows. Rows with the same value in it are not each other's "
        "nearest, and no weights are learned from their pairs.",
        label="Outside its own",
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        ports = _ports(inputs)
        names = self.names(len(ports))
        for port in ports:
            if not inputs[port].find("SIMILARITY"):
                raise PortwireError(
                    f"Its input {port} has no SIMILARITY, and only similarities can be combined. "
                    "Wire a pair table with a measure such as cosine or Jaccard."
                )
        self._check_method(inputs, notes)
        first = inputs[ports[0]]
        kept = [
            column
            for column in first.columns
            if column.name in PAIR_COLUMNS or column.name.startswith(("FIRST_", "SECOND_"))
        ]
        taken = [
            *PAIR_COLUMNS,
            *(c.name for c in kept),
            *LOSS_COLUMNS["gradient descent"],
            "reason",
        ]
        if clashes := [name for name in names if name in taken or names.count(name) > 1]:
            raise PortwireError(f"The name {quoted(clashes[:1])} is taken. Change it.", "sources")
        losses = LOSS_COLUMNS.get(self.method, ())
        by_row = (*names, *(losses if self.method == "gradient descent" else ()))
        first_id = first.find("FIRST_ID")
        if not first_id:
            raise PortwireError(f"Its input {ports[0]} has no FIRST_ID. Keep that column.")
        return {
            "sim": Schema((*kept, *_reals(*names))),
            "wei": WEIGHTS_SCHEMA,
            "row": Schema((first_id, *_reals(*by_row))),
            "los": Schema((Column("iteration", ColumnType.INTEGER), *_reals(*losses))),
        }

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.similarity.combining import combine

        tables = {port: require_pairs(inputs[port], port) for port in _ports(inputs)}
        schemas = {port: getattr(value, "schema", Schema()) for port, value in inputs.items()}
        return combine(self, tables, inputs, self.predict(schemas, context), context)

    def names(self, count: int) -> list[str]:
        given = [source.name.strip() for source in self.sources[:count]]
        given += [""] * (count - len(given))
        return [name or f"source {number}" for number, name in enumerate(given, 1)]

    def _check_method(self, inputs: Schemas, notes: Notes) -> None:
        count = len(_ports(inputs))
        if "wei" in inputs and self.method != "fixed weights":
            raise PortwireError(
                "The weights at wei are used only as fixed weights. Choose those, or cut the wire.",
                "method",
                [Fix("Use the weights at wei", {"method": "fixed weights"})],
            )
        if self.method == "fixed weights" and "wei" not in inputs and len(self.sources) != count:
            raise PortwireError(
                f"Each input needs one weight: {count} wired, {len(self.sources)} listed. Add or "
                "remove sources.",
                "sources",
            )
        if self.method == "learned":
            self.require_matches(inputs)
        if self.method == "gradient descent" and not self.scale_rows:
            notes.warn(
                "Unless rows are scaled, the descent favours the source with the highest scores.",
                "scale_rows",
                [Fix("Scale rows to sum 1", {"scale_rows": True})],
            )


def _ports(inputs: Schemas | Values) -> list[str]:
    ports = [port for port in inputs if port.startswith("sim ")]
    if not ports:
        raise PortwireError("No similarity is wired. Wire pair tables to sim 1, sim 2 and so on.")
    return sorted(ports, key=lambda port: int(port.split()[1]))


def _reals(*names: str) -> list[Column]:
    return [Column(name, ColumnType.REAL) for name in names]

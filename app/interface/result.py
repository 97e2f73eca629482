"""The value at a port, as a notebook or a script sees it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from io import BytesIO
from typing import TYPE_CHECKING, Any, Protocol, TypeVar
from uuid import uuid4

from portwire.interface.session import Session
from portwire.interface.signatures import identifier
from portwire.ports.errors import PortwireError, suggestion
from portwire.ports.runner import Runner

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from portwire.interface.data import Origin
    from portwire.operators.access.to_pandas import Matrix
    from portwire.ports.any_table import AnyTable
    from portwire.ports.values import Value

Wanted = TypeVar("Wanted")


class Box(Protocol):
    """Where the values at some ports come from."""

    @property
    def ports(self) -> Sequence[str]: ...

    @property
    def origin(self) -> Origin: ...

    @property
    def session(self) -> Session: ...

    def value_at(self, port: str) -> Value: ...


class Held:
    """One value that is there already."""

    ports = ()

    def __init__(self, value: Value, origin: Origin, session: Session) -> None:
        self.value, self.origin, self.session = value, origin, session

    def value_at(self, port: str) -> Value:
        return self.value


class Result:
    """A table, model, performance, word list, weights, chart, documents or collection.

    It never changes. Pass it to an operator, or turn it into an object of pandas, scipy,
    scikit-learn or matplotlib. An operator's other outputs are attributes: `.wor`, `.out_2`.
    """

    def __init__(self, box: Box, port: str = "", is_whole_call: bool = False) -> None:
        self._box, self._port, self._is_whole_call = box, port, is_whole_call

    @property
    def value(self) -> Value:
        """The engine's own object. Do not change it."""
        return self._box.value_at(self._port)

    @property
    def kind(self) -> str:
        """Such as `table` or `model`."""
        from portwire.ports.values import port_type_of

        return port_type_of(self.value).value

    def to_pandas(self, words: bool = True) -> pd.DataFrame:
        """All rows, or a refusal if they would not fit in memory. Words are sparse columns."""
        from portwire.interface.tables import whole

        table = whole(self._table, self._runner)
        return self._box.origin.frame(table if words else table.with_blocks(()))

    def head(self, rows: int = 10) -> pd.DataFrame:
        """The first rows. Of a table on demand, no more are computed than that takes."""
        return self._box.origin.frame(self._table.page(0, max(rows, 0), self._runner))

    def batches(self) -> Iterator[pd.DataFrame]:
        """All rows in pieces that fit in memory."""
        from portwire.interface.tables import pieces

        return map(self._box.origin.frame, pieces(self._table, self._runner))

    def to_scipy(self, block: str | None = None) -> Matrix:
        """A sparse matrix, and the names of its columns.

        It holds the words or the embeddings, or the one `block`; without any, the regular numeric
        columns. Of a pair table it holds the scores, with a row and a column for each source row.
        """
        from portwire.interface.tables import sparse_matrix

        return sparse_matrix(self._table, block, self._runner)

    def to_sklearn(self) -> Any:
        """A model as a fitted classifier, regressor, tagger, clusterer or transformer."""
        from portwire.interface.estimators import estimator_of
        from portwire.ports.model import Model

        return estimator_of(self._as(Model), self._box.origin, self._box.session.seed)

    def to_figure(self, width: int = 900, height: int = 540) -> Figure:
        """A chart as a matplotlib figure of so many pixels."""
        from portwire.engine.drawing import figure_of
        from portwire.engine.views import Canvas
        from portwire.ports.chart import Chart

        figure = figure_of(self._as(Chart), Canvas(width, height, scale=1))
        # Without pyplot, a notebook would show only its name.
        vars(figure)["_repr_png_"] = partial(_png_of, figure)
        return figure

    @property
    def criteria(self) -> dict[str, float | None]:
        """A performance's figures, as fractions. The main one comes first."""
        from portwire.ports.performance import Performance

        return dict(self._as(Performance).criteria)

    def confusion(self) -> pd.DataFrame:
        """A performance's counts, with a row for each true class, as scikit-learn has them."""
        from portwire.interface.tables import confusion_frame
        from portwire.ports.performance import Performance

        return confusion_frame(self._as(Performance))

    @property
    def views(self) -> list[str]:
        """The titles for `view`."""
        from portwire.engine.facets import facets_of

        return list(filter(None, facets_of(self.value)))

    def view(self, title: str) -> Result:
        """A tab that the editor has for this value, such as a performance's `ROC`."""
        from portwire.engine.facets import facets_of

        if title not in (facets := facets_of(self.value)):
            raise PortwireError(f"It has no view '{title}'. {suggestion(title, self.views)}")
        return self._beside(facets[title]())

    def __getitem__(self, key: str | int) -> Any:
        """A table's column, a performance's criterion, or a collection's item."""
        from portwire.interface.tables import column_of
        from portwire.ports.collection import Collection
        from portwire.ports.performance import Performance

        value = self.value
        if isinstance(value, Collection) and isinstance(key, int):
            return self._beside(value.items[key])
        if not isinstance(key, str):
            raise PortwireError("Give it a name. To pick rows or several columns, use to_pandas().")
        if isinstance(value, Collection):
            return self._beside(value.items[_place(key, value.names, "item")])
        if isinstance(value, Performance):
            return list(value.criteria.values())[_place(key, list(value.criteria), "criterion")]
        return column_of(self._table, key, self._box.origin, self._runner)

    def __len__(self) -> int:
        """A table's rows, or a collection's items."""
        return self._table.count(self._runner)

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Result]:
        """An operator's numbered outputs, as in `train, test = op.split_data(...)`; else items."""
        from portwire.ports.collection import Collection

        stem = self._port.removesuffix("1")
        numbered = [port for port in self._box.ports if port.startswith(stem)]
        if self._is_whole_call and len(numbered) > 1:
            return (Result(self._box, port) for port in numbered)
        if not isinstance(value := self.value, Collection):
            raise TypeError("This is one value. For its rows, use to_pandas() or batches().")
        return map(self._beside, value.items)

    def __getattr__(self, name: str) -> Result:
        if name.startswith("_"):
            raise AttributeError(name)
        stem, _, number = name.rpartition("_")
        for port in self._box.ports:
            if identifier(port) in (name, f"{name}_1"):
                return Result(self._box, port)
            if number.isdecimal() and identifier(port) == f"{stem}_1":
                return Result(self._box, port.removesuffix("1") + number)
        known = (own for own in dir(self) if not own.startswith("_"))
        raise AttributeError(
            f"A result has no '{name}'. {suggestion(name, known)} For a data frame, use "
            "to_pandas()."
        )

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *map(identifier, self._box.ports)]

    def __deepcopy__(self, _: object) -> Result:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Its own value is pickled, and not the run that made it."""
        try:
            return Result, (self._beside(self.value)._box,)
        except NoValue:
            return Result, (self._box, self._port)

    def __repr__(self) -> str:
        from portwire.interface.plain_text import plain_text

        try:
            return plain_text(self.value)
        except NoValue as reason:
            return f"<{reason}>"

    def _repr_html_(self) -> str | None:
        from portwire.report.values import value_html

        try:
            return value_html(self.value)
        except NoValue:
            return None

    def _repr_png_(self) -> bytes | None:
        from portwire.engine.views import Canvas
        from portwire.ports.chart import Chart

        try:
            if not isinstance(chart := self.value, Chart):
                return None
        except NoValue:
            return None
        from portwire.engine.drawing import draw

        return draw(chart, Canvas(scale=1))

    @cached_property
    def _key(self) -> str:
        """Names it in the cache. It never changes, so no content need be read."""
        return uuid4().hex

    @property
    def _runner(self) -> Runner:
        from portwire.engine.parallel import ThreadRunner

        return ThreadRunner(cluster=self._box.session.cluster)

    @property
    def _table(self) -> AnyTable:
        from portwire.ports.chart import Chart
        from portwire.ports.values import as_table

        if isinstance(value := self.value, Chart):
            raise PortwireError("A chart has no rows. Use to_figure().")
        return as_table(value)

    def _as(self, kind: type[Wanted]) -> Wanted:
        if not isinstance(value := self.value, kind):
            others = ", ".join(f".{identifier(p)}" for p in self._box.ports if p != self._port)
            raise PortwireError(
                f"That takes a {kind.__name__.lower()}, and this is of the kind '{self.kind}'. "
                f"Take another port{f': {others}' * bool(others)}."
            )
        return value

    def _beside(self, value: Value) -> Result:
        return Result(Held(value, self._box.origin, self._box.session))


class NoValue(PortwireError):
    """A step, or a port that nothing has reached."""


def _png_of(figure: Figure) -> bytes:
    figure.savefig(picture := BytesIO(), format="png")
    return picture.getvalue()


def _place(name: str, known: Sequence[str], what: str) -> int:
    if name not in known:
        raise PortwireError(f"It has no {what} '{name}'. {suggestion(name, known)}")
    return known.index(name)

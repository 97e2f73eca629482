"""Operators and trained models as scikit-learn's estimators."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like
from scipy.sparse import csr_array, issparse
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClusterMixin,
    RegressorMixin,
    TransformerMixin,
)
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.utils import TransformerTags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, check_is_fitted, column_or_1d

from portwire.engine.blocks import holds_words
from portwire.engine.context import RunContext
from portwire.interface.calling import computed
from portwire.interface.calls import Steps
from portwire.interface.data import Origin
from portwire.interface.drafting import Draft, Sheet, label_of, trained
from portwire.interface.features import Features, UnfitData
from portwire.interface.recipes import steps_of
from portwire.interface.result import Result
from portwire.interface.session import current, tell
from portwire.interface.signatures import keywords
from portwire.operators.access.from_pandas import block_of
from portwire.operators.access.to_pandas import frame_of, matrix_of
from portwire.operators.replaying import Asked, Predictor, applied, operator_of, replayed
from portwire.operators.tables.conversion import as_text
from portwire.ports.errors import PortwireError, suggestion
from portwire.ports.label_sets import label_cells, label_matrix
from portwire.ports.model import Model
from portwire.ports.schema import CONFIDENCE, Column, ColumnType, Schema, unused_name
from portwire.ports.table import Array, Series, Table, nominal
from portwire.process.model import DEFAULT_SEED

LABEL_SEPARATOR = "\x1f"
"""Between the tags of y, where none of them can hold it."""


class _Estimator(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """`steps` is a list of operators that are called without their input, or a function.

    Their parameters are this estimator's too, under names like `linear_svm__C`. `settings` holds
    those that were set so. `features` names the columns of an X that has no names.
    """

    model_: Model

    def __init__(
        self,
        steps: Steps,
        *,
        seed: int = DEFAULT_SEED,
        settings: Mapping[str, Any] | None = None,
        features: Features | None = None,
    ) -> None:
        self.steps, self.seed, self.settings, self.features = steps, seed, settings, features

    def fit(self, X: Any, y: Any = None) -> Self:
        table = (self.features or Features()).table(X)
        own = self.features.label if self.features else None  # no learner may see it beside y
        kept = tuple(c for c in table.schema.columns if c.role != "label" and c.name != own)
        table = table.with_schema(replace(table.schema, columns=kept))
        features = Features.of_table(table)
        if not len(table) or not features.names:
            raise UnfitData("X is empty. Give it rows and columns to learn from.")
        if (labels := self._labels(y)) is not None:
            if len(labels[1]) != len(table):
                raise UnfitData(f"X has {len(table):,} rows, but y has {len(labels[1]):,}.")
            name = unused_name(own or "label", table.schema.names)
            table = table.with_column(replace(labels[0], name=name, role="label"), labels[1])
        sheet, model = self._drafted(table)
        session = replace(current(), seed=self.seed, macros=dict(current().macros))
        result, problems = computed(sheet, model, session)
        tell(problems, depth=1)
        self.__dict__.pop("feature_names_in_", None)
        if isinstance(X, pd.DataFrame) and all(isinstance(name, str) for name in X.columns):
            self.feature_names_in_ = np.array(features.names, dtype=object)
        return self._fitted(result._as(Model), features)

    def transform(self, X: Any) -> Any:
        """The regular columns and the words, as the steps before any learner make them.

        Numbers with words come as a sparse matrix, with embeddings as an array; else as a frame.
        """
        table = self._transformed(self._table(X))
        columns = table.schema.regular
        if table.blocks and all(column.type.is_number for column in columns):
            matrix = matrix_of(table, columns, table.blocks).matrix
            return matrix if any(map(holds_words, table.blocks)) else matrix.toarray()
        frame = frame_of(table.with_schema(Schema(tuple(columns), table.schema.blocks)))
        return frame.set_axis(X.index) if isinstance(X, pd.DataFrame | pd.Series) else frame

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        check_is_fitted(self)
        empty = Table.outline(Schema(self.features_.columns))
        blocks = [block_of(csr_array((0, len(w))), w, n) for n, w in self.features_.blocks.items()]
        table = self._transformed(empty.with_blocks(blocks))
        return np.array(Features.of_table(table).names, dtype=object)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        own: dict[str, Any] = super().get_params(deep=False)
        return own | self._inner_parameters() | self._settings() if deep else own

    def set_params(self, **parameters: Any) -> Self:
        inner = {name: value for name, value in parameters.items() if "__" in name}
        super().set_params(**{name: v for name, v in parameters.items() if name not in inner})
        known = self._inner_parameters() if inner else {}
        for name in inner.keys() - known.keys():
            raise ValueError(f"The steps have no parameter '{name}'. {suggestion(name, known)}")
        self.settings = self._settings() | inner if inner else self.settings
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags = TransformerTags(preserves_dtype=[])
        inputs = tags.input_tags
        inputs.sparse = inputs.string = inputs.categorical = inputs.allow_nan = True
        return tags

    def _labels(self, y: Any) -> tuple[Column, Any] | None:
        """As a table holds them. Steps such as a weighting may need them, too."""
        if y is None or _is_matrix(y):
            return None
        cells = pd.Series(y if is_list_like(y) else np.asarray(y)).array
        [(column, values)] = Features().table(pd.DataFrame({"y": cells})).cells().items()
        return column, values

    def _fitted(self, model: Model, features: Features) -> Self:
        self.model_, self.features_ = model, features
        self.n_features_in_ = len(features.names)
        return self

    def _settings(self) -> dict[str, Any]:
        return dict(self.settings) if isinstance(self.settings, Mapping) else {}

    def _drafted(self, table: Table | None) -> tuple[Sheet, Result]:
        settings: dict[str, dict[str, Any]] = {}
        for address, value in self._settings().items():
            box, _, name = address.partition("__")
            settings.setdefault(box, {})[name] = value
        with (sheet := Sheet(Draft(settings))).opened():
            return sheet, trained(self.steps, table)[0]

    def _inner_parameters(self) -> dict[str, Any]:
        with suppress(PortwireError):  # `fit` will say what is wrong
            calls = list(self._drafted(None)[0].draft.calls.items())[1:]
            return {
                f"{label_of(box)}__{name}": call.parameters.get(spec.name, spec.default)
                for box, call in calls
                for name, spec in keywords(call.kind).items()
            }
        return {}

    def _table(self, X: Any) -> Table:
        check_is_fitted(self)
        return self.features_.table(X)

    def _transformed(self, table: Table) -> Table:
        steps = self.model_.steps
        last = next((n for n, s in enumerate(steps) if isinstance(operator_of(s), Predictor)), None)
        prepared: Table = replayed(Model(steps[:last]), table, self._context())
        return prepared

    def _applied(self, X: Any) -> Table:
        table = self._table(X)  # first, since it says if there is no model yet
        return applied(self.model_, Asked(), table, self._context())

    def _found(self, X: Any, role: str) -> Series:
        table = self._applied(X)
        if not (column := table.schema.with_role(role)):
            raise PortwireError(f"The steps give no {role}. End them with an operator that does.")
        return table.frame[column.name]

    def _context(self) -> RunContext:
        return RunContext(seed=self.seed, wanted=())


class Transformer(_Estimator):
    __doc__ = f"Steps that prepare data.\n\n{_Estimator.__doc__}"

    def _transformed(self, table: Table) -> Table:
        """After a topic model, the shares of the topics."""
        result: Table = replayed(self.model_, table, self._context())
        if not self.model_.steps or not isinstance(operator_of(self.model_.steps[-1]), Predictor):
            return result
        shares = [
            c for c in result.schema.columns if c.type.is_number and c not in table.schema.columns
        ]
        return Table.of({Column(c.name, c.type): result.frame[c.name] for c in shares}, len(result))


class Regressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    __doc__ = f"Steps that end in a learner, for numbers.\n\n{_Estimator.__doc__}"

    def predict(self, X: Any) -> Array:
        return self._found(X, "prediction").to_numpy(float, copy=True)

    def _labels(self, y: Any) -> tuple[Column, Any]:
        return Column("", ColumnType.REAL), _numbers(y)


class Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    __doc__ = f"Steps that end in a learner, for classes.\n\n{_Estimator.__doc__}"

    def predict(self, X: Any) -> Array:
        found = self._found(X, "prediction").cat
        places = self._spellings.get_indexer(found.categories)
        return np.asarray(self.classes_[places[found.codes.to_numpy()]])

    def predict_proba(self, X: Any) -> Array:
        """A column for each of `classes_`."""
        table = self._applied(X)
        columns = {column.role: column.name for column in table.schema.columns}
        names = [columns[CONFIDENCE + name] for name in self._spellings]
        return table.frame[names].to_numpy(float, copy=True)

    def _labels(self, y: Any) -> tuple[Column, Any]:
        y = column_or_1d(y, warn=True)
        if pd.isna(y).any() or (y.dtype.kind == "f" and np.isinf(y).any()):
            raise UnfitData("y holds NaN or infinity. Leave those rows out.")
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        self._spellings = pd.Index(list(map(str, self.classes_)), dtype="str")
        return Column("", ColumnType.NOMINAL), pd.Categorical.from_codes(codes, self._spellings)


class Tagger(ClassifierMixin, _Estimator):  # type: ignore[misc]
    __doc__ = (
        f"Steps that end in a tagger. y is a 0/1 matrix, or lists of tags.\n\n{_Estimator.__doc__}"
    )

    def predict(self, X: Any) -> Array:
        """A 0/1 matrix with a column for each of `classes_`."""
        separator = self.model_.steps[-1].fitted["label"].separator
        tags, marks = label_matrix(self._found(X, "prediction"), separator)
        return self._spread(tags, marks.astype(np.int8))

    def predict_tags(self, X: Any) -> list[list[Any]]:
        return [self.classes_[np.flatnonzero(row)].tolist() for row in self.predict(X)]

    def predict_proba(self, X: Any) -> Array:
        """Tags that are no candidates for a row have 0."""
        block = next(own for own in self._applied(X).blocks if own.name == "confidence")
        return self._spread(block.columns.str.slice(len("confidence("), -1), block.matrix)

    def score(self, X: Any, y: Any) -> float:
        """The share of rows whose tags are all right."""
        if _is_matrix(y):
            return float(super().score(X, y))
        return float(
            np.mean([set(a) == set(b) for a, b in zip(self.predict_tags(X), y, strict=True)])
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        return tags

    def _spread(self, tags: pd.Index[str], values: csr_array[Any]) -> Array:
        places = self._spellings.get_indexer(tags)[values.indices]
        shape = values.shape[0], len(self.classes_)
        return csr_array((values.data, places, values.indptr), shape).toarray()

    def _labels(self, y: Any) -> tuple[Column, Any]:
        if _is_matrix(y):
            marks: Any = csr_array(y, dtype=bool, copy=True)
            marks.eliminate_zeros()
            self.classes_ = np.arange(marks.shape[1])
        elif y is None or any(isinstance(tags, str) for tags in y):
            raise UnfitData("y must hold a list of tags for each row. Split the strings first.")
        else:
            binarizer = MultiLabelBinarizer(sparse_output=True)
            marks, self.classes_ = csr_array(binarizer.fit_transform(y)), binarizer.classes_
        self._spellings = pd.Index(list(map(str, self.classes_)), dtype="str")
        cells = label_cells(self._spellings, marks.indptr, marks.indices, LABEL_SEPARATOR)
        return Column("", ColumnType.LABEL_SET, separator=LABEL_SEPARATOR), cells


def _numbers(y: Any) -> Array:
    numbers: Array = column_or_1d(y, warn=True).astype(float)
    assert_all_finite(numbers, input_name="y")
    return numbers


def _is_matrix(y: Any) -> bool:
    return bool(issparse(y) or getattr(y, "ndim", 1) == 2)


class Clusterer(ClusterMixin, _Estimator):  # type: ignore[misc]
    __doc__ = f"Steps that end in a clustering.\n\n{_Estimator.__doc__}"

    def fit(self, X: Any, y: Any = None) -> Self:
        self.labels_ = super().fit(X).predict(X)
        return self

    def predict(self, X: Any) -> Array:
        """The number in each cluster's name, and -1 for noise."""
        numbers = as_text(self._found(X, "cluster")).str.extract(r"(\d+)$")[0]
        return np.array(numbers.fillna("-1").astype(int))


def estimator_of(model: Model, origin: Origin, seed: int) -> _Estimator:
    """Fitted already. Its `fit` and its clones train the same steps anew."""
    features = Features.of_model(model)
    predictors = [own for own in model.steps if isinstance(operator_of(own), Predictor)]
    fitted = predictors[-1].fitted if predictors else {}
    label: Column | None = fitted.get("label")
    kind: type[_Estimator] = Transformer
    if label:
        features = replace(features, label=label.name)
        kind = Tagger if "tags" in fitted else Classifier if len(fitted["seen"]) else Regressor
    elif predictors and operator_of(predictors[-1]).group() == "clustering":
        kind = Clusterer
    estimator = kind(steps_of(model), seed=seed, features=features)._fitted(model, features)
    if label and kind is not Regressor:
        names = fitted["tags"] if kind is Tagger else fitted["classes"][fitted["seen"]]
        classes = np.asarray(origin.restored(label.name, nominal(names)))
        classes = classes.astype(np.int64) if label.type is ColumnType.INTEGER else classes
        order = np.argsort(classes)
        estimator.classes_, estimator._spellings = classes[order], names[order]
    return estimator

"""Operators that change values. The fitted ones also give a model for new rows."""

from portwire.operators.cleaning.denormalize import Denormalize
from portwire.operators.cleaning.discretize import Discretize
from portwire.operators.cleaning.guess_types import GuessTypes
from portwire.operators.cleaning.impute_missing_values import ImputeMissingValues
from portwire.operators.cleaning.map_values import MapValues
from portwire.operators.cleaning.nominal_to_numerical import NominalToNumerical
from portwire.operators.cleaning.normalize import Normalize
from portwire.operators.cleaning.numerical_to_binominal import NumericalToBinominal
from portwire.operators.cleaning.order_values import OrderValues
from portwire.operators.cleaning.replace import Replace
from portwire.operators.cleaning.replace_dictionary import ReplaceDictionary
from portwire.operators.cleaning.replace_missing_values import ReplaceMissingValues
from portwire.operators.cleaning.trim import Trim

OPERATORS = (
    Replace,
    MapValues,
    Trim,
    ReplaceMissingValues,
    Normalize,
    Discretize,
    NominalToNumerical,
    NumericalToBinominal,
    GuessTypes,
    ReplaceDictionary,
    ImputeMissingValues,
    Denormalize,
    OrderValues,
)

"""Operators that rank columns and words by how much they tell."""

from portwire.operators.weighting.generate_tfidf import GenerateTfidf
from portwire.operators.weighting.model_weights import ModelWeights
from portwire.operators.weighting.optimize_selection import OptimizeSelection
from portwire.operators.weighting.select_by_weights import SelectByWeights
from portwire.operators.weighting.weight_columns import WeightColumns

OPERATORS = (WeightColumns, ModelWeights, SelectByWeights, OptimizeSelection, GenerateTfidf)

"""Operators that rank columns and words by how much they tell."""

from portwire.operators.weighting.generate_tfidf import GenerateTfidf
from portwire.operators.weighting.select_by_weights import SelectByWeights
from portwire.operators.weighting.weight_columns import WeightColumns

OPERATORS = (WeightColumns, SelectByWeights, GenerateTfidf)

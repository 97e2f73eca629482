"""Operators that compare rows with each other."""

from portwire.operators.similarity.data_to_similarity_data import DataToSimilarityData

OPERATORS = (DataToSimilarityData,)

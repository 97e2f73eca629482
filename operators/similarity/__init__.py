"""Operators that compare rows with each other."""

from portwire.operators.similarity.combine_similarities import CombineSimilarities
from portwire.operators.similarity.cross_distances import CrossDistances
from portwire.operators.similarity.data_to_similarity_data import DataToSimilarityData
from portwire.operators.similarity.group_duplicates import GroupDuplicates
from portwire.operators.similarity.performance_ranking import RankingPerformance

OPERATORS = (
    DataToSimilarityData,
    CrossDistances,
    CombineSimilarities,
    GroupDuplicates,
    RankingPerformance,
)

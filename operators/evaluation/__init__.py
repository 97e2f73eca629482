"""Operators that measure how good a result is."""

from portwire.operators.evaluation.chart import MakeChart
from portwire.operators.evaluation.compare_curves import CompareCurves
from portwire.operators.evaluation.compare_results import CompareResults
from portwire.operators.evaluation.extract_performance import ExtractPerformance
from portwire.operators.evaluation.performance import MeasurePerformance

OPERATORS = (MeasurePerformance, ExtractPerformance, CompareResults, CompareCurves, MakeChart)

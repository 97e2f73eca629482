"""Operators that find rules, correlations and outliers."""

from portwire.operators.mining.association_rules import CreateAssociationRules
from portwire.operators.mining.correlation_matrix import CorrelationMatrix
from portwire.operators.mining.detect_outliers import DetectOutliers
from portwire.operators.mining.fp_growth import FpGrowth

OPERATORS = (FpGrowth, CreateAssociationRules, CorrelationMatrix, DetectOutliers)

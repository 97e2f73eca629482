"""Learners, and the operators that use models."""

from portwire.operators.learning.apply_model import ApplyModel
from portwire.operators.learning.group_models import GroupModels
from portwire.operators.learning.svm import KernelSVM

OPERATORS = (ApplyModel, GroupModels, KernelSVM)

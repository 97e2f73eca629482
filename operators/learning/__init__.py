"""Learners, and the operators that use models."""

from portwire.operators.learning.apply_model import ApplyModel
from portwire.operators.learning.group_models import GroupModels
from portwire.operators.learning.linear import SGD, LinearRegression, LinearSVM, LogisticRegression
from portwire.operators.learning.naive_bayes import NaiveBayes
from portwire.operators.learning.svm import KernelSVM

OPERATORS = (
    ApplyModel,
    GroupModels,
    NaiveBayes,
    LogisticRegression,
    LinearRegression,
    LinearSVM,
    KernelSVM,
    SGD,
)

"""Learners, and the operators that use models."""

from portwire.operators.learning.apply_model import ApplyModel
from portwire.operators.learning.ensemble import Ensemble
from portwire.operators.learning.group_models import GroupModels
from portwire.operators.learning.k_nn import NearestNeighbours
from portwire.operators.learning.linear import SGD, LinearRegression, LinearSVM, LogisticRegression
from portwire.operators.learning.naive_bayes import NaiveBayes
from portwire.operators.learning.neural_net import NeuralNet
from portwire.operators.learning.polynomial import PolynomialRegression
from portwire.operators.learning.svm import KernelSVM
from portwire.operators.learning.threshold import Threshold
from portwire.operators.learning.trees import DecisionTree, GradientBoostedTrees, RandomForest

OPERATORS = (
    ApplyModel,
    GroupModels,
    NaiveBayes,
    NearestNeighbours,
    LogisticRegression,
    LinearRegression,
    PolynomialRegression,
    LinearSVM,
    KernelSVM,
    SGD,
    DecisionTree,
    RandomForest,
    GradientBoostedTrees,
    NeuralNet,
    Ensemble,
    Threshold,
)

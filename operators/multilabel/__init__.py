"""Learners that predict label sets."""

from portwire.operators.multilabel.linear_tagger import LinearTagger
from portwire.operators.multilabel.ml_knn import MlKnn
from portwire.operators.multilabel.multi_label import MultiLabel

OPERATORS = (LinearTagger, MultiLabel, MlKnn)

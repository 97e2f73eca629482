"""Operators that tell what unlabelled text is about."""

from portwire.operators.exploring.compare_words import CompareWords
from portwire.operators.exploring.extract_topics import ExtractTopics
from portwire.operators.exploring.score_by_dictionary import ScoreByDictionary
from portwire.operators.exploring.sentiment import Sentiment

OPERATORS = (ExtractTopics, CompareWords, ScoreByDictionary, Sentiment)

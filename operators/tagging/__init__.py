"""Operators for label sets: several tags on each row."""

from portwire.operators.tagging.count_labels import CountLabels
from portwire.operators.tagging.extract_html import ExtractHtml
from portwire.operators.tagging.performance_tags import PerformanceTags
from portwire.operators.tagging.select_labels import SelectLabels
from portwire.operators.tagging.spread_labels import SpreadLabels

OPERATORS = (ExtractHtml, CountLabels, SelectLabels, SpreadLabels, PerformanceTags)

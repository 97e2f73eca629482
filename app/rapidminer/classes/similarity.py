"""Similarity."""

from portwire.rapidminer.common import MEASURE
from portwire.rapidminer.entry import Entry

ENTRIES = (Entry("data_to_similarity_data", "data_to_similarity_data", MEASURE),)

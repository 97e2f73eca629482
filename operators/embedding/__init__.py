"""Operators that turn documents into dense vectors, and map them."""

from portwire.operators.embedding.doc2vec import Doc2Vec
from portwire.operators.embedding.embed_documents import EmbedDocuments
from portwire.operators.embedding.map_documents import MapDocuments

OPERATORS = (EmbedDocuments, Doc2Vec, MapDocuments)

"""Process Documents, and the operators that work inside it."""

from portwire.operators.text.filter_stopwords import FilterStopwords
from portwire.operators.text.filter_tokens import FilterTokens
from portwire.operators.text.generate_n_grams import GenerateNGrams
from portwire.operators.text.process_documents import ProcessDocuments
from portwire.operators.text.stem import Stem
from portwire.operators.text.tokenize import Tokenize
from portwire.operators.text.transform_cases import TransformCases

OPERATORS = (
    ProcessDocuments,
    TransformCases,
    Tokenize,
    FilterStopwords,
    FilterTokens,
    Stem,
    GenerateNGrams,
)

"""The processes that the benchmarks run."""

import sys
from pathlib import Path

from portwire.process.model import ROOT, End, Process

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # processes are built as the tests do

from making import at_least, chain


def vectors(path, language="English", then=(), last=()):
    """Lower-case, tokenize, stop words, stem, TF-IDF."""
    steps = [
        ("Retrieve", "retrieve", {"file": str(path)}),
        ("Select", "select_attributes", {"attributes": ["text"]}),
        ("Vectors", "process_documents", {"keep_source_text": False}),
    ]
    inside = [
        ("Cases", "transform_cases", {}),
        ("Tokenize", "tokenize", {}),
        ("Stop words", "filter_stopwords", {"language": language}),
        ("Stem", "stem", {"language": language}),
        *last,
    ]
    return chain(chain(Process(), ROOT, [*steps, *then]), "Vectors", inside, End("", "doc"))


def cosine(**more):
    measure = {"measure_types": "NumericalMeasures", "numerical_measure": "CosineSimilarity"}
    return "Similarity", "data_to_similarity_data", measure | more


def nominal_study(path):
    retrieve = {"file": str(path), "guess_text": False, "columns": [{"column": "id", "role": "id"}]}
    measure = {"measure_types": "NominalMeasures", "nominal_measure": "JaccardSimilarity"}
    prediction = [{"column": "SECOND_ID", "role": "prediction"}]
    steps = [
        ("Retrieve", "retrieve", retrieve),
        ("Similarity", "data_to_similarity_data", measure),
        ("Roles", "set_role", {"attribute_name": "FIRST_ID", "set_additional_roles": prediction}),
        at_least(0.5),
        ("Performance", "performance", {}),
    ]
    return chain(Process(), ROOT, steps)

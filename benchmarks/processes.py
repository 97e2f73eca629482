"""The processes that the benchmarks run."""

from portwire.process import edits
from portwire.process.model import ROOT, End, Process, Wire
from portwire.process.wiring import visible_ports


def chain(process, level, steps, source=None):
    """Add operators in a row, each wired to the one before, and the last to the right edge."""
    for place, (name, key, parameters) in enumerate(steps):
        process = edits.add(
            process, level, edits.new_node(name, key, parameters, (180 * place, 40))
        )
        inputs, outputs = visible_ports(process, level, name)
        if source:
            process = edits.connect(process, level, Wire(source, End(name, inputs[0].name)))
        source = End(name, outputs[0].name)
    sink = visible_ports(process, level, "").inputs[-1]
    return edits.connect(process, level, Wire(source, End("", sink.name)))


def vectors(path, language="English", then=()):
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
    ]
    return chain(chain(Process(), ROOT, [*steps, *then]), "Vectors", inside, End("", "doc"))


def cosine(**more):
    measure = {"measure_types": "NumericalMeasures", "numerical_measure": "CosineSimilarity"}
    return "Similarity", "data_to_similarity_data", measure | more


def at_least(limit):
    condition = {"column": "SIMILARITY", "comparator": "ge", "value": str(limit)}
    return "Filter", "filter_examples", {"filters_list": [condition]}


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

"""Short ways to take texts through text steps."""

import random

import pandas as pd
from making import apply, result, text_process

from portwire.ports.documents import Documents, Field, strings
from portwire.process import edits

LOWER, SPLIT = ("transform_cases", {}), ("tokenize", {})
NON_LETTERS = ("tokenize", {"mode": "non letters"})


def tokens(texts, *steps):
    documents = Documents.of([strings(texts)], [Field("text")], len(texts))
    for key, parameters in steps:
        documents = apply(key, parameters, doc=documents)["doc"]
    return documents.tokens()


def miner(tmp_path):
    """For a fixture that gives a process from some texts to their vectors."""

    def mine(texts, steps=(LOWER, SPLIT), columns=None, **parameters):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.parquet"
        pd.DataFrame({"text": pd.array(texts, "str"), **(columns or {})}).to_parquet(path)
        settings = {"columns": [{"column": "text", "type": "text"}]}
        return edits.set_parameters(text_process(path, steps, **parameters), "Read", settings)

    return mine


def vectors(process):
    block = result(process).blocks[0]
    return block.columns.tolist(), block.matrix.toarray()


def custom(term_frequency, inverse, row_scaling="none", **more):
    return {
        "vector_creation": "custom",
        "term_frequency": term_frequency,
        "inverse_document_frequency": inverse,
        "row_scaling": row_scaling,
        **more,
    }


def random_texts(seed, count=60):
    rng = random.Random(seed)
    vocabulary = ["".join(rng.choices("abcdé", k=rng.randint(1, 4))) for _ in range(80)]
    return [" ".join(rng.choices(vocabulary, k=rng.randint(0, 40))) for _ in range(count)]

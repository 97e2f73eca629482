from making import table
from rapidminer.case import Case
from rapidminer.writing import edge, op

NOTES = table({"note:text": ["A pony runs home"]})


def processed(kind, parameters):
    tokens = op("text:tokenize", {}, {"document": edge("document")})["document"]
    inside = {"document 1": op(kind, parameters, {"document": tokens})["document"]}
    holder = op(
        "text:process_document_from_data", {"keep_text": True}, {"example set": NOTES}, inside
    )
    return holder["example set"]


def leaves(kind, text, **parameters):
    return Case(kind, processed(kind, parameters), {"text": [text]}, files={"stop.txt": "home\n"})


CASES = [
    Case(
        "text:process_document_from_data",
        processed("text:transform_cases", {}),
        {"text": ["a pony runs home"]},
    ),
    leaves("text:transform_cases", "A PONY RUNS HOME", transform_to="upper case"),
    leaves("text:tokenize", "A p ny runs h me", mode="specify characters", characters="o"),
    leaves("text:filter_stopwords_english", "pony runs home"),
    leaves(
        "text:filter_stopwords_dictionary", "A pony runs", file="stop.txt", encoding="x-MacRomania"
    ),
    leaves("text:filter_by_length", "A", min_chars=1, max_chars=3),
    leaves("text:filter_tokens_by_content", "A runs", string="O", **{"invert condition": True}),
    leaves("text:stem_porter", "a poni run home"),
    leaves("text:stem_snowball", "A poni run home", language="English"),
    leaves("text:generate_n_grams_terms", "A A_pony pony pony_runs runs runs_home home"),
    leaves("text:generate_n_grams_characters", "A pon ony run uns hom ome", length=3),
]

"""Text processing."""

from portwire.rapidminer.entry import Entry, Rows, Take
from portwire.rapidminer.settings import encoding

VECTORS = ("TF-IDF", "Term Frequency", "Term Occurrences", "Binary Term Occurrences")
PRUNING = ("none", "percentual", "absolute", "by ranking")
MODES = (
    *("non letters", "specify characters", "regular expression"),
    *("linguistic sentences", "linguistic tokens"),
)
CONDITIONS = ("equals", "contains", "matches", "contains match")

ENTRIES = (
    Entry(
        "text:process_document_from_data",
        "process_documents",
        {
            "create_word_vector": Take(True),
            "vector_creation": Take("TF-IDF", choices=VECTORS),
            "add_meta_information": Take(True),
            "keep_text": Take(False),
            "prune_method": Take("none", choices=PRUNING),
            "prune_below_percent": Take(3, formerly=["prunde_below_percent"]),  # sic
            "prune_above_percent": Take(30),
            "prune_below_absolute": Take(when={"prune_method": "absolute"}),
            "prune_above_absolute": Take(when={"prune_method": "absolute"}),
            "prune_below_rank": Take(0.05, when={"prune_method": "by ranking"}),
            "prune_above_rank": Take(0.95, when={"prune_method": "by ranking"}),
            "select_attributes_and_weights": Take(False),
            "specify_weights": Rows(fields=("column", "weight")),
        },
        fixed={"keep_source_text": False},
    ),
    Entry(
        "text:transform_cases",
        "transform_cases",
        {"transform_to": Take("lower case", choices=("lower case", "upper case"))},
    ),
    Entry(
        "text:tokenize",
        "tokenize",
        {
            "mode": Take("non letters", choices=MODES),
            "characters": Take(".:"),
            "expression": Take(when={"mode": "regular expression"}),
        },
        harmless=["language", "max_token_length"],
    ),
    Entry("text:filter_stopwords_english", "filter_stopwords", fixed={"language": "English"}),
    Entry(
        "text:filter_stopwords_dictionary",
        "filter_stopwords",
        {
            "file": Take(),
            "case_sensitive": Take(False),
            "encoding": Take("SYSTEM", convert=encoding),
        },
        fixed={"source": "file"},
    ),
    Entry(
        "text:filter_by_length",
        "filter_tokens",
        {"min_chars": Take(4), "max_chars": Take(25)},
        fixed={"condition": "length"},
    ),
    Entry(
        "text:filter_tokens_by_content",
        "filter_tokens",
        {
            "condition": Take("contains", choices=CONDITIONS),
            "string": Take(),
            "regular_expression": Take(),
            "case_sensitive": Take(False),
            "invert_condition": Take(False, formerly=["invert condition"]),
        },
    ),
    Entry("text:stem_porter", "stem", fixed={"algorithm": "Porter"}),
    Entry(
        "text:stem_snowball", "stem", {"language": Take("English")}, fixed={"algorithm": "Snowball"}
    ),
    Entry(
        "text:generate_n_grams_terms",
        "generate_n_grams",
        {"max_length": Take(2)},
        fixed={"unit": "terms"},
    ),
    Entry(
        "text:generate_n_grams_characters",
        "generate_n_grams",
        {"length": Take(3), "keep_terms": Take(False)},
        fixed={"unit": "characters"},
    ),
)

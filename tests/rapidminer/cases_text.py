from making import table
from rapidminer.case import Case
from rapidminer.writing import edge, op

NOTES = table({"note:text": ["A pony runs home"]})
FILES = {"stop.txt": "home\n", "stems.txt": "horse: pon.* mare\n\nplace:hom home"}


def processed(kind, parameters, notes=NOTES):
    tokens = op("text:tokenize", {}, {"document": edge("document")})["document"]
    inside = {"document 1": op(kind, parameters, {"document": tokens})["document"]}
    holder = op(
        "text:process_document_from_data", {"keep_text": True}, {"example set": notes}, inside
    )
    return holder["example set"]


def leaves(kind, text, **parameters):
    return Case(kind, processed(kind, parameters), {"text": [text]}, files=FILES)


def turns(kinds, text, expected):
    notes = table({"note:text": [text]})
    return Case(kinds, processed(kinds.split()[0], {}, notes), {"text": [expected]})


def alone(kind, text, expected):
    typed = op("text:create_document", {"text": text})["output"]
    return Case(kind, op(kind, {}, {"document": typed})["document"], {"text": [expected]})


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
    leaves("text:replace_tokens", "A poony runs hoome", replace_dictionary=[("(o)", "$1$1")]),
    leaves("text:stem_dictionary", "A horse runs place", file="stems.txt"),
    turns("text:filter_stopwords_german", "Der Hund und die Katze", "Hund Katze"),
    turns("text:filter_stopwords_french", "le chien et la vache", "chien vache"),
    turns("text:filter_stopwords_czech", "pes nebo kočka", "pes kočka"),
    turns("text:filter_stopwords_arabic", "كتاب في بيت", "كتاب بيت"),
    turns("text:stem_german", "katzen", "katz"),
    turns("text:stem_lovins", "connections", "connect"),
    turns("text:stem_arabic text:stem_arabic_light", "الكتاب", "كتاب"),
    alone("web:extract_html_text_content", "<p>Fish &amp; <b>chips</b></p>", "Fish & chips"),
    alone("web:unescape_html", "<b>&eacute;</b>", "<b>é</b>"),
    alone("text:transform_cases", "A Pony, Too", "a pony, too"),
]

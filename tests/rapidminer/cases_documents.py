from making import cells, table
from rapidminer.case import Case, Refusal
from rapidminer.writing import edge, op

NOTES = table(
    {"title:text": ["Red", None], "body:text": ["red pear", "blue plum"], "n:integer": [1, 2]}
)
PAGES = table({"page:text": ["<li>id=1; red pear</li><li>id=22; plum</li>", "none"]})
COUNTS = {"vector_creation": "Term Occurrences"}
TOPICS = table({"text:text": ["cat dog pet", "dog pet cat", "tax law fee", "fee law tax"] * 3})


def step(kind, source, **parameters):
    return op(kind, parameters, {"document": source})["document"]


def typed(text, **parameters):
    return op("text:create_document", {"text": text, **parameters})["output"]


def documents(rows=NOTES, **parameters):
    return op("text:data_to_documents", parameters, {"example set": rows})["documents"]


def as_data(source, **parameters):
    return op("text:documents_to_data", parameters, {"documents 1": source})["example set"]


def tokenizing():
    return {"document 1": step("text:tokenize", edge("document"))}


def cut(source, inside, **parameters):
    return op("text:cut_document", parameters, {"document": source}, {"document 1": inside})[
        "documents"
    ]


def extracted(**parameters):
    return as_data(step("text:extract_information", typed("no. 12.5 of 30"), **parameters))


def has_two_topics(rows):
    topics = cells(rows, "topic")
    return topics[0] == topics[1] != topics[2] == topics[3]


IDS = step(
    "text:extract_information", edge("segment"), string_machting_queries=[("the id", "id=.;")]
)
ITEMS = cut(
    edge("document"), step("text:tokenize", IDS), string_machting_queries=[("item", "<li>.</li>")]
)
SHORT = step("text:filter_by_length", step("text:tokenize", typed("A pony, a cart")), min_chars=2)
READ = op("text:read_document", {}, {"file": edge("file object")})["output"]
FOLDERS = {"good/a.txt": "fine fine", "bad/b.txt": "poor", "bad/c.log": "fine"}

CASES = [
    Case(
        "text:create_document",
        as_data(typed('A "b",\nc', label_value="x", **{"add label": True})),
        {"text": ['A "b",\nc'], "label": ["x"]},
    ),
    Case(
        "text:read_document",
        op("text:read_document", {"file": "a.html"})["output"],
        {"text": ["café"]},
        files={"a.html": "<p>café</p>"},
    ),
    Case(
        "text:read_document",
        as_data(
            op("concurrency:loop_files", {"directory": "bad"}, {}, {"output 1": READ})["output 1"]
        ),
        {"text": ["poor", "fine"]},
        files=FOLDERS,
    ),
    Case(
        "text:data_to_documents", documents(), {"text": ["Red red pear", "blue plum"], "n": [1, 2]}
    ),
    Case(
        "text:documents_to_data",
        as_data(
            documents(select_attributes_and_weights=True, specify_weights=[("body", "1.0")]),
            text_attribute="t",
            add_meta_information=False,
        ),
        lambda rows: rows.schema.names == ["t"] and cells(rows, "t") == ["red pear", "blue plum"],
    ),
    Case(
        "text:combine_documents",
        op("text:combine_documents", {}, {"documents 1": documents(), "documents 2": typed("end")})[
            "document"
        ],
        {"text": ["Red red pear blue plum end"]},
    ),
    Case(
        "text:process_documents",
        op(
            "text:process_documents",
            COUNTS,
            {"documents 1": documents(), "documents 2": typed("red, red")},
            tokenizing(),
        )["example set"],
        {"red": [1, 0, 2], "n": [1, 2, None]},
    ),
    Case(
        "text:process_documents",
        op(
            "text:process_documents",
            COUNTS,
            {"documents 1": SHORT},
            {"document 1": edge("document")},
        )["example set"],
        lambda rows: list(rows.blocks[0].columns) == ["cart", "pony"],
    ),
    Case(
        "text:process_document_from_file",
        op(
            "text:process_document_from_file",
            {
                "text_directories": [("yes", "good"), ('"no"', "bad")],
                "file_pattern": "*.txt",
                **COUNTS,
            },
            {},
            tokenizing(),
        )["example set"],
        {"label": ["yes", '"no"'], "metadata_file": ["a.txt", "b.txt"], "fine": [2, 0]},
        files=FOLDERS,
    ),
    Case(
        "text:cut_document",
        op(
            "text:process_document_from_data", COUNTS, {"example set": PAGES}, {"document 1": ITEMS}
        )["example set"],
        {"the id": ["1", "22"], "query_key": ["item"] * 2, "plum": [0, 1]},
    ),
    Case(
        "text:cut_document",
        as_data(
            cut(
                typed("a[b]c[d]"),
                edge("segment"),
                query_type="Regular Region",
                regular_region_queries=[("q", r"\\[.\\]")],
            )
        ),
        {"text": ["[b]", "[d]"]},
    ),
    Case(
        "text:extract_information",
        extracted(
            query_type="Regular Expression",
            attribute_type="Numerical",
            regular_expression_queries=[("a", r"[\d.]{3,}\d"), ("b", r"of (\d+)")],
        ),
        {"a": [12.5], "b": [30.0]},
    ),
    Case(
        "text:extract_information",
        extracted(query_type="Indexed", index_queries=[("a", "4.2")]),
        {"a": ["12"]},
    ),
    Case(
        "text:extract_length", step("text:extract_length", typed("four")), {"document_length": [4]}
    ),
    Case(
        "text:extract_token_number",
        step("text:extract_token_number", SHORT),
        {"token_number": [2], "text": ["pony cart"]},
    ),
    Case(
        "text:wordlist_to_data",
        op(
            "text:wordlist_to_data",
            {},
            {
                "word list": op(
                    "text:process_documents", {}, {"documents 1": typed("b a b")}, tokenizing()
                )["word list"]
            },
        )["example set"],
        {"word": ["a", "b"], "in documents": [1, 1], "total": [1, 2]},
    ),
    Case(
        "operator_toolbox:lda",
        op("operator_toolbox:lda", {"number_of_topics": 2}, {"col": documents(TOPICS)})["exa"],
        has_two_topics,
    ),
    Case(
        "operator_toolbox:extract_sentiment",
        op(
            "operator_toolbox:extract_sentiment", {"text_attribute": "text"}, {"exa": typed("good")}
        )["exa"],
        {"Score": [0.4404]},  # VADER's 1.9 for that word, over the root of 1.9² + 15
    ),
    Refusal(extracted(query_type="XPath"), "XPath"),
    Refusal(
        documents(select_attributes_and_weights=True, specify_weights=[("body", 2)]),
        "specify_weights",
    ),
]

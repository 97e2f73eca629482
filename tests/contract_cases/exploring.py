from making import built, chain, wired

from portwire.process.model import ROOT, End, Process

SETTINGS = {
    "extract_topics": {"number_of_topics": 3},
    "sentiment": {"attribute": "Title"},
    "score_by_dictionary": {"attribute": "Title", "negation": "reverse the weight"},
}


def _after_words(read, subject):
    process = chain(Process(), ROOT, [read, ("Words", "process_documents", {}), subject])
    return chain(process, "Words", [("Tokenize", "tokenize", {})], End("", "doc"))


def _with_dictionary(read, subject):
    terms = (
        "Terms",
        "create_table",
        {"text": "term,category\ndate*,Time\none day,Time\nwrong,Fault"},
    )
    process = built(chain(Process(), ROOT, [read, subject]), ROOT, [terms])
    return wired(process, "Terms:out > Subject:dic")


AROUND = {
    "extract_topics": _after_words,
    "compare_words": _after_words,
    "score_by_dictionary": _with_dictionary,
}

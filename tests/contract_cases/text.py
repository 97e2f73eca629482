from making import chain

from portwire.process.model import ROOT, End, Process

SETTINGS = {
    "concordance": {"words": ["the", "to"]},
    "find_phrases": {"min_count": 1},
    "join_phrases": {"phrases": ["in the"]},
    "replace_tokens": {"replacements": [{"word": "the", "by": "a"}]},
    "split_text": {"column": "Title", "into": "words", "words": 2},
}


def _after_words(read, subject):
    process = chain(Process(), ROOT, [read, ("Words", "process_documents", {}), subject])
    return chain(process, "Words", [("Tokens", "tokenize", {})], End("", "doc"))


AROUND = {"extract_keywords": _after_words}

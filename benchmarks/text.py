"""N-grams and tokenizers against scikit-learn, outputs compared, and the time to a word's contexts.

Usage: python benchmarks/text.py [terms] [characters] [technical] [contexts]
"""

import re
from unicodedata import category

import corpora
import pandas as pd
import peers
import processes
from reporting import best_of, main, report, report_ratio
from sklearn.feature_extraction.text import CountVectorizer

import portwire
from portwire.engine.context import RunContext
from portwire.operators.text.contexts import find_contexts, snippets
from portwire.ports.documents import compose
from portwire.process import edits
from portwire.process.model import ROOT, End, Process

from engine import ours  # isort: skip
from making import chain  # isort: skip


def counting(path, mode="words", **grams):
    outside = [
        ("Retrieve", "retrieve", {"file": str(path)}),
        ("Select", "select_attributes", {"attributes": ["text"]}),
        ("Vectors", "process_documents", {"vector_creation": "Term Occurrences"}),
    ]
    inside = [("Cases", "transform_cases", {}), ("Tokenize", "tokenize", {"mode": mode})]
    inside += [("Grams", "generate_n_grams", grams)] if grams else []
    return chain(chain(Process(), ROOT, outside), "Vectors", inside, End("", "doc"))


def compare(work, process, texts, **settings):
    seconds, table = ours(process, ["Vectors"], rounds=2)
    counter = CountVectorizer(**settings)
    peer, matrix = best_of(1, counter.fit_transform, texts)
    names = pd.Index(counter.get_feature_names_out()).str.replace(" ", "_")
    block = table.blocks[0]
    assert len(names) == len(block.columns)
    assert (block.matrix[:, block.columns.get_indexer(names)] != matrix).nnz == 0
    report_ratio(work, seconds, peer, 2)


def terms():
    for name, path, longest in (
        ("questions", corpora.questions(), 2),
        ("questions", corpora.questions(), 3),
        ("reviews", corpora.reviews(), 2),
    ):
        texts, process = corpora.spaced_texts(path), counting(path, max_length=longest)
        settings = {"token_pattern": peers.word_pattern(texts), "ngram_range": (1, longest)}
        compare(f"Runs of 1 to {longest} terms, {name}", process, texts, **settings)


def characters():
    """The peer splits at spaces only, so both get the words alone."""
    grams = {"unit": "characters", "length": 2, "up_to_length": 4, "word_edges": True}
    titles = corpora.raw_questions()["Title"].tolist()
    for name, raw in (("titles", titles), ("questions", corpora.spaced_texts(corpora.questions()))):
        find = re.compile(peers.word_pattern(raw)).findall
        texts = [" ".join(find(compose(text.lower()))) for text in raw]
        path = corpora.saved(pd.DataFrame({"text": texts}), "words")
        process = counting(path, "non letters", **grams)
        settings = {"analyzer": "char_wb", "ngram_range": (2, 4)}
        compare(f"Runs of 2 to 4 characters, {name}", process, texts, **settings)


def technical():
    path = corpora.questions()
    texts = corpora.spaced_texts(path)
    characters = sorted(set(compose("".join(texts).lower())))
    start, marks = (
        "".join(c for c in characters if category(c).startswith(kinds))
        for kinds in (("L", "Nd"), "M")
    )
    word = f"[{start}][{start}{marks}]*"
    term = rf"(?:(?<![^ \t\r\n(\[/,`])\.)?{word}(?:(?:[._-]|\+\+){word})*(?:\+\+|#(?![{start}]))?"
    for mode, pattern in (("letters and digits", word), ("technical terms", term)):
        compare(f"Counts of {mode}, questions", counting(path, mode), texts, token_pattern=pattern)


def contexts():
    ports = ["Vectors:exa", "Vectors:mod"]
    process = edits.set_parameters(
        processes.vectors(corpora.reviews()), "Vectors", {"keep_source_text": True}
    )
    table, model = map(portwire.run(process, ports=ports, cache=False).results.get, ports)

    def shown(rows, word):
        found = find_contexts(rows, model, word, RunContext())
        snippets(rows, found.occurrences)
        return found

    for word in ("movi", "lighthous"):
        seconds, found = best_of(3, shown, table, word)
        report(f"The first contexts of '{word}', reviews", seconds, "s", 1)
        seconds, total = best_of(1, found.count_all)
        words = model.steps[0].fitted["words"]
        assert total == words.totals[words.words.get_loc(word)]
        print(f"    all {total:,} counted in another {seconds:.2f} s")


if __name__ == "__main__":
    main(terms, characters, technical, contexts)

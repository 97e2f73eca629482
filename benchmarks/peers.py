"""The same jobs with the best Python libraries. As a script: from a Parquet file to TF-IDF."""

import json
import re
import sys
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import Stemmer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize


def word_pattern(texts):
    """Runs of letters with their marks, for the standard library's fast `re`."""
    characters = sorted(set(unicodedata.normalize("NFC", "".join(texts).lower())))
    letters, marks = (
        "".join(c for c in characters if unicodedata.category(c)[0] == kind) for kind in "LM"
    )
    return f"[{letters}][{letters}{marks}]*"


class Stems(dict):
    """Stems each word once. This is a quarter faster than PyStemmer's own cache."""

    def __init__(self, language):
        self.stem = Stemmer.Stemmer(language.lower(), 0).stemWord

    def __missing__(self, word):
        self[word] = self.stem(word)
        return self[word]


def tf_idf(texts, pattern, stop_words, language):
    find, stop_words = re.compile(pattern).findall, frozenset(stop_words)
    stems = Stems(language)

    def analyse(text):
        words = find(unicodedata.normalize("NFC", text.lower()))
        return [stems[word] for word in words if word not in stop_words]

    vectorizer = CountVectorizer(analyzer=analyse, dtype=np.float64)
    matrix = vectorizer.fit_transform(texts)
    matrix.data *= np.log(matrix.shape[0] / np.bincount(matrix.indices))[matrix.indices]
    return normalize(matrix, copy=False), vectorizer.get_feature_names_out()


def top_products(matrix, top_n, threshold, threads):
    from sparse_dot_topn import sp_matmul_topn

    return sp_matmul_topn(matrix, matrix.T.tocsr(), top_n, threshold, n_threads=threads)


def jaccard_accuracy(frame, limit):
    """Kept pairs and the share of them with equal ids, by chunked Hamming distances."""
    from sklearn.metrics import pairwise_distances_chunked

    codes = np.column_stack([pd.factorize(frame[name])[0] for name in frame]).astype(float)
    ids, codes = codes[:, 0], codes[:, 1:]

    def count(distances, start):
        kept = distances <= 1 - limit
        same = ids[start : start + len(kept), None] == ids
        return np.count_nonzero(kept, axis=1), np.count_nonzero(kept & same, axis=1)

    chunks = pairwise_distances_chunked(
        codes, metric="hamming", reduce_func=count, n_jobs=-1, working_memory=64
    )
    kept, correct = np.sum([np.sum(chunk, axis=1) for chunk in chunks], axis=0)
    return kept, correct / kept


if __name__ == "__main__":
    texts = pd.read_parquet(sys.argv[1], columns=["text"])["text"].tolist()
    matrix, _ = tf_idf(texts, *json.loads(Path(sys.argv[2]).read_text()))
    print(*matrix.shape)

"""Made-up posts on eight topics. Their words follow Zipf's law; some are English, some accented."""

from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfTransformer
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from operator_cases.data import Words, data
from operator_cases.made_tables import nominal, with_gaps, zipf

TOPICS = 8
LETTERS = r"[^\W\d_]+"
SYLLABLES = [start + end for start in "bcdfglmnprstv" for end in [*"aeiouaeioué", "ön", "ar"]]
ENDINGS = ["", "", "", "s", "ed", "ing", "ation", "ly"]


@cache
def feelings():
    lexicon = SentimentIntensityAnalyzer().lexicon
    return {word: value for word, value in lexicon.items() if word.isascii() and word.isalpha()}


def vocabulary(random, size=60_000):
    parts = random.choice(SYLLABLES, (size, 3)).tolist()
    invented = map(str.__add__, map("".join, parts), random.choice(ENDINGS, size).tolist())
    rare = random.permutation([*invented, *feelings()]).tolist()
    return [*random.permutation(sorted(ENGLISH_STOP_WORDS))[:60].tolist(), *rare]


def joined(pieces, lengths, separator):
    lists = pa.LargeListArray.from_arrays(np.append(0, np.cumsum(lengths)), pieces)
    return pc.binary_join(lists, pa.scalar(separator, pieces.type))


@data(10_000)
def posts(rows, random):
    """Of about 70 words. One in twenty nearly repeats the post before it."""
    words, topics = vocabulary(random), zipf(random, TOPICS, rows)
    sentences = random.geometric(0.2, rows) + 1
    lengths = random.integers(4, 20, sentences.sum())
    ids = zipf(random, len(words), lengths.sum())
    topic_of_token = topics.repeat(sentences).repeat(lengths)
    topical = 1000 * (1 + topic_of_token) + zipf(random, 2000, len(ids))
    ids = np.where(random.random(len(ids)) < 0.15, topical, ids)
    lines = pc.utf8_capitalize(joined(pa.array(words).take(ids), lengths, " "))
    texts = pd.Series(joined(lines, sentences, ". "), dtype="str") + "."
    is_copy = random.random(rows) < 0.05
    source = np.maximum(np.arange(rows) - is_copy, 0)
    texts = texts.take(source).reset_index(drop=True) + np.where(is_copy, " Thanks again!", "")
    label = nominal(topics[source], [f"topic {n}" for n in range(TOPICS)])
    return pd.DataFrame({"text": with_gaps(random, texts, 0.005), "label": label})


@posts.derive
def full_posts(frame):
    return frame.fillna({"text": "Nothing was written."})


@posts.derive
def pages(frame):
    """As a forum keeps them."""
    markup = (
        frame["text"]
        .str.replace(r" (b[a-z]+) ", r" <code>\1 &lt; 2</code> ", regex=True)
        .str.replace(r" (c[a-z]+) ", r' <a href="/wiki/\1">\1</a> &amp; ', regex=True)
        .str.replace(". ", ".</p>\n\n<p>")
    )
    return frame.assign(text="<p>" + markup + "</p>\n")


@full_posts.derive
def counts(frame):
    counter = CountVectorizer(stop_words="english", min_df=2)
    matrix = counter.fit_transform(frame["text"])
    names = counter.get_feature_names_out()
    return Words(matrix.sorted_indices().astype(float), names, frame[["label"]])


@counts.derive
def vectors(words):
    return words._replace(matrix=TfidfTransformer().fit_transform(words.matrix))


@vectors.derive
def tagged_vectors(words):
    """A row's tags are those of the 50 commonest words that weigh most in it."""
    common = words.matrix[:, np.argsort(-words.matrix.getnnz(axis=0))[:50]].toarray()
    best = np.argsort(-common, axis=1)[:, :3]
    sizes = 1 + (np.take_along_axis(common, best[:, 1:], 1) > 0.07).sum(axis=1)
    tags = [" ".join(f"t{tag:02}" for tag in row[:n]) for row, n in zip(best, sizes, strict=True)]
    return words._replace(frame=pd.DataFrame({"tags": tags}))


@data(300_000)
def tag_lists(rows, random):
    def drawn(tags):
        tags = np.sort(tags, axis=1)
        is_kept = (np.diff(tags, prepend=-1) > 0) & (random.random(tags.shape) < [1, 0.6, 0.5, 0.4])
        return pd.Series(joined(names.take(tags[is_kept]), is_kept.sum(axis=1), " "), dtype="str")

    names, tags = pa.array([f"tag-{n:04}" for n in range(2000)]), zipf(random, 2000, (rows, 4))
    return pd.DataFrame({"tags": drawn(tags), "prediction(tags)": drawn(tags)})


def part(words, rows):
    return Words(words.matrix[rows], words.names, words.frame[rows].reset_index(drop=True))


@cache
def training_and_test(source):
    """Four fifths of the rows, and the rest."""

    def taking(is_test):
        def take(value):
            rows = len(value.frame if isinstance(value, Words) else value)
            some = slice(rows * 4 // 5, None) if is_test else slice(rows * 4 // 5)
            return part(value, some) if isinstance(value, Words) else value[some]

        return source.derive(take)

    return [taking(False), taking(True)]

"""A step of Process Documents is timed with its holder, from the texts to the word counts."""

import re
from collections import Counter
from functools import cache, partial
from itertools import pairwise

import numpy as np
import pandas as pd
import peers
import simplemma
from py3langid.langid import MODEL_FILE, LanguageIdentifier
from scipy.special import xlogy
from selectolax.lexbor import LexborHTMLParser
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfVectorizer

from operator_cases.case import box, case
from operator_cases.comparing import agreeing, equal_cells, in_any_order
from operator_cases.data import Words
from operator_cases.made_texts import LETTERS, full_posts, pages, posts, vectors
from portwire.operators.text.languages import CODES

CASES, TOKENIZE = box("transform_cases"), box("tokenize")
tokens = re.compile(LETTERS).findall


def as_words(vectorizer, frame):
    matrix = vectorizer.fit_transform(frame["text"].fillna(""))
    return Words(matrix, vectorizer.get_feature_names_out())


@case(posts, box("process_documents", inside=[CASES, TOKENIZE], vector_creation="custom"))
def process_documents(frame):
    return as_words(TfidfVectorizer(token_pattern=LETTERS), frame)


def step(own, before=(TOKENIZE,), after=(), source=posts):
    """Over a function from a text to its tokens."""
    inside = [*before, own, *after]
    holder = box("process_documents", inside=inside, vector_creation="Term Occurrences")
    return lambda analyse: case(source, holder, of=own.key, title=analyse.__name__)(
        partial(as_words, CountVectorizer(analyzer=analyse))
    )


@step(CASES, (), [TOKENIZE])
def lower(text):
    return tokens(text.lower())


step(TOKENIZE, ())(tokens)


@step(box("filter_stopwords", source="none", additional_words=sorted(ENGLISH_STOP_WORDS)))
def without_stop_words(text):
    return [word for word in tokens(text) if word.lower() not in ENGLISH_STOP_WORDS]


@step(box("filter_tokens"))
def long_words(text):
    return [word for word in tokens(text) if 4 <= len(word) <= 25]


SYNONYMS = {word: word[:2] for word in sorted(ENGLISH_STOP_WORDS)[::2] if len(word) > 2}
PAIRS = [{"word": word, "by": by} for word, by in SYNONYMS.items()]


@step(box("replace_tokens", replacements=PAIRS, case_sensitive=True))
def synonyms(text):
    return [SYNONYMS.get(word, word) for word in tokens(text)]


@step(box("replace_patterns", replacements=[{"pattern": r"ing\b", "by": "ed"}]), (), [TOKENIZE])
def past(text):
    return tokens(re.sub(r"ing\b", "ed", text))


@step(box("strip_html"), (), [TOKENIZE], pages)
def without_tags(text):
    return tokens(LexborHTMLParser(text).text())


def stemmed(frame):
    stems = peers.Stems("English")
    return as_words(
        CountVectorizer(analyzer=lambda text: [stems[w] for w in lower_words(text)]), frame
    )


def lemmatized(frame):
    lemma = cache(lambda word: simplemma.lemmatize(word, "en").lower())
    return as_words(CountVectorizer(analyzer=lambda text: [*map(lemma, lower_words(text))]), frame)


def lower_words(text):
    return tokens(text.lower())


for key, peer in (("stem", stemmed), ("lemmatize", lemmatized)):
    inside = [CASES, TOKENIZE, box(key)]
    holder = box("process_documents", inside=inside, vector_creation="Term Occurrences")
    case(posts, holder, of=key)(peer)


@step(box("generate_n_grams"), source=posts.at(5000))
def pairs(text):
    words = tokens(text)
    return [*words, *map("_".join, pairwise(words))]


@step(box("join_phrases", phrases=["thanks again"]), [CASES, TOKENIZE])
def phrases(text):
    return re.findall(
        f"thanks_again|{LETTERS}", text.lower().replace("thanks again", "thanks_again")
    )


def same_best(ours, theirs):
    found = set(ours.frame["phrase"][:20])
    shared = len(found & set(theirs.index[: len(found)])) / len(found)
    assert shared >= 0.8, f"only {shared:.0%} of the best agree"
    return f"{shared:.0%} of the best agree"


@case(full_posts.at(5000), box("find_phrases", without_stop_words=False), same=same_best)
def find_phrases(frame):
    clauses = (tokens(part) for text in frame["text"] for part in re.split("[.!]", text.lower()))
    both = pd.Series(Counter(pair for words in clauses for pair in pairwise(words)))
    first, second = (both.groupby(level=side).transform("sum") for side in (0, 1))
    total = both.sum()
    seen = [both, first - both, second - both, total - first - second + both]
    margins = [first, total - first, second, total - second]
    score = 2 * (sum(xlogy(n, n) for n in [*seen, total]) - sum(xlogy(n, n) for n in margins))
    best = score[(both >= 3) & (both * total > first * second)].nlargest(200)
    return best.set_axis(best.index.map(" ".join))


def same_scores(ours, theirs):
    equal_cells("score", ours.frame["score"], theirs)


@case(vectors, box("extract_keywords"), same=same_scores)
def extract_keywords(words):
    rows = np.split(words.matrix.data, words.matrix.indptr[1:-1])
    return pd.Series(np.concatenate([row[np.argsort(-row)[:5]] for row in rows]))


@case(full_posts, box("concordance", words=["thanks again", "good"]))
def concordance(frame):
    find = re.compile(r"\b(thanks again|good)\b", re.IGNORECASE).finditer
    rows = [
        (text[max(0, found.start() - 60) : found.start()], found[0], text[found.end() :][:60])
        for text in frame["text"]
        for found in find(text)
    ]
    return pd.DataFrame(rows, columns=["left", "match", "right"])[["match"]]


@case([], box("create_document", text=full_posts.at(2000).derive(lambda f: " ".join(f["text"]))))
def create_document(text):
    return pd.DataFrame({"text": [text]})


@case(full_posts, box("split_text", column="text", into="words", words=20))
def split_text(frame):
    def parts(words):
        return [" ".join(words[at : at + 20]) for at in range(0, len(words), 20)]

    return frame.assign(text=frame["text"].str.split().map(parts)).explode("text")


@case(full_posts.at(3000), box("split_text", column="text"))
def sentences(frame):
    from nltk.tokenize import PunktSentenceTokenizer

    return frame.assign(text=frame["text"].map(PunktSentenceTokenizer().tokenize)).explode("text")


@case(posts, box("cut_text", attribute="text", regular_expression=r"\b(b\w+ing)\b"))
def cut_text(frame):
    return frame.assign(text=frame["text"].str.findall(r"\b(b\w+ing)\b")).explode("text").dropna()


BY_TOPIC = box("combine_texts", columns=["text"], one_for="each value", group_column="label")


@case(posts, BY_TOPIC, same=in_any_order("label"))
def combine_texts(frame):
    return frame.dropna().groupby("label")["text"].agg(" ".join).reset_index()


@cache
def identifier():
    found = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    found.set_languages(["en", "fr", "de", "it"])
    return found


LANGUAGES = {CODES[name]: name for name in ("English", "French", "German", "Italian")}
DETECT = box("detect_language", languages=list(LANGUAGES.values()), min_confidence=0)


@case(full_posts.at(3000), DETECT, same=agreeing("language", 0.8))
def detect_language(frame):
    return np.array([LANGUAGES[identifier().classify(text[:1000])[0]] for text in frame["text"]])

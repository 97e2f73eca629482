import numpy as np
import pandas as pd
from scipy.special import xlogy
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import OneHotEncoder
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from operator_cases.case import box, case
from operator_cases.comparing import as_good, equal_cells
from operator_cases.made_texts import LETTERS, TOPICS, counts, feelings, full_posts


def found_topics(ours, shares):
    topics = ours.series("topic").cat.codes, shares.argmax(axis=1)
    return [normalized_mutual_info_score(ours.series("label"), found) for found in topics]


@case(counts.at(2000), box("extract_topics"), same=as_good(found_topics, 0.1))
def extract_topics(words):
    return LatentDirichletAllocation(TOPICS, random_state=0).fit_transform(words.matrix)


@case(counts, box("extract_topics", method="NMF"), same=as_good(found_topics, 0.1), title="NMF")
def by_nmf(words):
    return NMF(TOPICS, random_state=0).fit_transform(TfidfTransformer().fit_transform(words.matrix))


def same_keyness(ours, theirs):
    listed = ours.frame.set_index(["group", "word"])["log-likelihood"]
    equal_cells("G²", listed.abs(), theirs.stack()[listed.index], 1e-6)


@case(counts, box("compare_words", attribute="label"), same=same_keyness)
def compare_words(words):
    encoder = OneHotEncoder()
    groups = encoder.fit_transform(words.frame).T
    inside, sizes = (groups @ words.matrix.sign()).toarray(), groups.sum(axis=1).A
    anywhere, rows = inside.sum(axis=0), sizes.sum()
    seen = [inside, sizes - inside, anywhere - inside, rows - sizes - anywhere + inside, rows]
    margins = [sizes, rows - sizes, anywhere, rows - anywhere]
    score = 2 * (sum(xlogy(n, n) for n in seen) - sum(xlogy(n, n) for n in margins))
    return pd.DataFrame(score, encoder.categories_[0], words.names)


@full_posts.at(1).derive
def dictionary(_):
    words = {word: weight for word, weight in feelings().items() if word.islower()}
    return pd.DataFrame({"term": list(words), "weight": list(words.values())})


@case([full_posts, dictionary], box("score_by_dictionary"))
def score_by_dictionary(frame, terms):
    counter = CountVectorizer(vocabulary=terms["term"], token_pattern=LETTERS)
    return pd.DataFrame({"score": counter.transform(frame["text"]) @ np.array(terms["weight"])})


@case(full_posts.at(2000), box("sentiment"))
def sentiment(frame):
    scores = map(SentimentIntensityAnalyzer().polarity_scores, frame["text"])
    return pd.DataFrame({"sentiment score": [score["compound"] for score in scores]})

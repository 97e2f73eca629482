"""Topics, sentiment and dictionaries, beside scikit-learn and VADER's own library.

python benchmarks/exploring.py [long_topics] [short_topics] [many_topics] [sentiment] [dictionary]
"""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from corpora import DATA, raw_questions, reviews, saved
from processes import vectors
from reporting import best_of, main, report_ratio
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.svm import LinearSVC
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import portwire
from portwire.examples import FOLDER
from portwire.process import edits

# isort: split
from making import apply, result, table  # `processes` has put the tests on the path

SITES = ("cooking", "biology", "crypto", "robotics")


def example(texts, topics, name):
    """examples/topics.portwire, as it is shipped."""
    path = saved(pd.DataFrame({"text": texts}), name)
    macros = {"data": str(path), "text": "text", "topics": str(topics)}
    return replace(portwire.load(FOLDER / "topics.portwire"), macros=macros)


def our_topics(process, truth, seeds):
    """The best time from the file to the topics, and each seed's agreement."""
    runs = [best_of(1, result, replace(process, seed=seed)) for seed in range(seeds)]
    scores = [
        normalized_mutual_info_score(truth, rows.frame["topic"].cat.codes) for _, rows in runs
    ]
    return min(seconds for seconds, _ in runs), scores


def compare_topics(name, texts, truth, seeds, least=None):
    """The peers get our word counts ready-made, without the words that stand in a single row."""
    topics = len(set(truth))
    process = example(texts, topics, name)
    seconds, scores = our_topics(process, truth, seeds)
    by_nmf = our_topics(
        edits.set_parameters(process, "Extract Topics", {"method": "NMF"}), truth, 2
    )
    counting = edits.set_parameters(
        process, "Process Documents", {"vector_creation": "Term Occurrences"}
    )
    counts = result(counting, "Process Documents:exa").blocks[0].matrix
    counts = counts[:, np.bincount(counts.indices) > 1]
    lda = LatentDirichletAllocation(topics, n_jobs=-1, random_state=0)
    lda_seconds, by_lda = best_of(1, lda.fit_transform, counts)
    weights = TfidfTransformer().fit_transform(counts)
    nmf_seconds, by_peer_nmf = best_of(1, NMF(topics, random_state=0).fit_transform, weights)
    verdict = f"  (at least {least}){'  MISSED' * (min(scores) < least)}" if least else ""
    print(f"{name}: {len(truth):,} rows, {topics} topics; normalised mutual information")
    print(f"  default          {min(scores):.3f} to {max(scores):.3f} {seconds:6.2f} s{verdict}")
    print(f"  NMF              {min(by_nmf[1]):.3f} to {max(by_nmf[1]):.3f} {by_nmf[0]:6.2f} s")
    for peer, shares, time in (("LDA", by_lda, lda_seconds), ("NMF", by_peer_nmf, nmf_seconds)):
        print(
            f"  scikit-learn {peer} "
            f"{normalized_mutual_info_score(truth, shares.argmax(axis=1)):<14.3f} {time:6.2f} s"
        )
    return seconds, lda_seconds


def four_sites():
    questions = raw_questions()
    return questions[questions["Site"].isin(SITES)]


def long_topics():
    rows = four_sites()
    times = compare_topics("questions", rows["Title"] + " " + rows["Body"], rows["Site"], 5, 0.85)
    report_ratio("Topics from the file, beside scikit-learn's LDA from counts", *times, 5)


def short_topics():
    rows = four_sites()
    compare_topics("question titles", rows["Title"], rows["Site"], 5)
    for name, text, label in (
        ("conference_titles", "Title", "Conference"),
        ("citeseer_m10", "title", "label"),
    ):
        rows = pd.read_csv(DATA / "paper_titles_raw" / f"{name}.csv.gz")
        compare_topics(name, rows[text], rows[label], 5)


def many_topics():
    words = result(vectors(reviews()))
    apply("extract_topics", exa=words.take(slice(500)))
    for topics in (5, 20, 50):
        fit = partial(apply, "extract_topics", {"number_of_topics": topics}, exa=words)
        seconds, found = best_of(1, fit)
        print(
            f"100,000 reviews, {topics} topics: {seconds:.1f} s, coherence "
            f"{found['per'].criteria['coherence']:.3f}, "
            f"smallest topic {found['sum'].frame['rows'].min():,} rows"
        )


def plain_reviews():
    rows = pd.read_parquet(reviews())
    return rows.assign(text=rows["text"].str.replace("<br />", " ").str.replace("’", "'"))


def sentiment():
    rows = plain_reviews()
    training, test = (
        rows[(rows["split"] == split) & (rows["label"] != "unsup")] for split in ("train", "test")
    )

    def rated(texts):
        found = apply("sentiment", exa=table({"text:text": texts.tolist()}))["exa"]
        return found.frame["sentiment score"].to_numpy()

    accuracy = ((rated(test["text"]) > 0) == (test["label"] == "pos")).mean()
    words = TfidfVectorizer(sublinear_tf=True)
    model = LinearSVC(C=0.3).fit(words.fit_transform(training["text"]), training["label"])
    trained = model.score(words.transform(test["text"]), test["label"])
    print(f"Accuracy on {len(test):,} reviews: Sentiment {accuracy:.1%}, linear SVM {trained:.1%}")
    sample, library = test["text"][::5], SentimentIntensityAnalyzer()
    seconds, ours = best_of(2, rated, sample)
    peer_seconds, theirs = best_of(
        1, lambda: [library.polarity_scores(text)["compound"] for text in sample]
    )
    assert ours.tolist() == theirs
    report_ratio(
        f"Sentiment of {len(sample):,} reviews, beside vaderSentiment", seconds, peer_seconds, 2
    )


def dictionary():
    """VADER's words as a dictionary. The peer counts them, with the same edges of words."""
    lexicon = SentimentIntensityAnalyzer().lexicon
    lexicon = {word: weight for word, weight in lexicon.items() if re.fullmatch("[a-z]+", word)}
    texts = plain_reviews()["text"]
    texts = texts[texts.str.isascii()].tolist()
    inputs = {
        "exa": table({"text:text": texts}),
        "dic": table({"term:text": list(lexicon), "weight:real": list(lexicon.values())}),
    }
    seconds, ours = best_of(2, partial(apply, "score_by_dictionary", **inputs))
    counter = CountVectorizer(vocabulary=list(lexicon), token_pattern=r"[a-z0-9]+(?:'t\b)?")
    peer_seconds, counts = best_of(1, counter.transform, texts)
    assert np.allclose(ours["exa"].frame["score"], counts @ np.array(list(lexicon.values())))
    work = f"{len(lexicon):,} terms in {len(texts):,} reviews, beside CountVectorizer"
    report_ratio(work, seconds, peer_seconds, 2)


if __name__ == "__main__":
    main(long_topics, short_topics, many_topics, sentiment, dictionary)

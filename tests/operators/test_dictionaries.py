"""Score by Dictionary and Sentiment."""

import random
from fnmatch import fnmatchcase

import pandas as pd
import pytest
from making import apply, built, cells, result, table
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from portwire.engine.context import RunContext
from portwire.operators.exploring.pieces import in_pieces, term_pieces
from portwire.ports.documents import Documents, Field, strings
from portwire.ports.errors import PortwireError
from portwire.process.model import ROOT, Process


def scored(texts, entries, context=None, **parameters):
    """Each entry is a term, or (term, category, weight)."""
    entries = [(entry, "score", 1) if isinstance(entry, str) else entry for entry in entries]
    names = "term:text", "category:nominal", "weight:real"
    dictionary = table(dict(zip(names, map(list, zip(*entries, strict=True)), strict=True)))
    rows = table({"answer:text": texts})
    return apply("score_by_dictionary", parameters, context, exa=rows, dic=dictionary)


def test_each_category_gets_a_column_and_the_matches_are_listed():
    entries = [("delay*", "Delivery", 1), ("too late", "Delivery", 2), ("rude", "Staff", -1.5)]
    found = scored(["DELAYED, and too  late. Rude!", "Fine", "", None], entries)
    assert cells(found["exa"], "Delivery") == [3, 0, 0, None]
    assert cells(found["exa"], "Staff") == [-1.5, 0, 0, None]
    assert cells(found["exa"], "matches") == ["delayed; too late; rude", "", "", None]
    assert found["mat"].frame.to_numpy().tolist() == [
        [1, "Delivery", "delay*", "delayed", 1],
        [1, "Delivery", "too late", "too late", 2],
        [1, "Staff", "rude", "rude", -1.5],
    ]


@pytest.mark.parametrize(
    ("text", "terms", "matches"),
    [
        ("not good, good", ["good", "not good"], "not good; good"),
        ("not. Good", ["good", "not good"], "good"),
        ("goodness", ["good"], ""),
        ("It won’t work", ["won", "won't"], "won't"),
        ("the driver's van", ["driver"], "driver"),
        ("well-known, well known", ["well known"], "well known; well known"),
        ("5 stars :) in C++", ["5 stars", ":)", "c++"], "5 stars; :); c++"),
        ("not very good, not, good", ["not * good"], "not very good"),
        ("unhelpful helper", ["*help*"], "unhelpful; helper"),
        ("cafe\u0301 und GRÜN", ["café", "grün"], "café; grün"),
        ("Доставка\u00a0задержалась", ["задерж*"], "задержалась"),
        ("İyi", ["iyi"], "iyi"),
        ("सेवा अच्छी नहीं थी", ["अच्छी", "अच्छी नहीं"], "अच्छी नहीं"),
        ("服务不好但是价格很好", ["好", "不好", "价格*"], "不好; 价格; 好"),
        ("サーバーOK", ["サーバー", "ok"], "サーバー; ok"),
        ("อาหารอร่อยมาก", ["อร่อย"], "อร่อย"),
        ("love it❤️👍", ["❤", "👍"], "❤; 👍"),
    ],
)
def test_what_matches(text, terms, matches):
    assert cells(scored([text], terms)["exa"], "matches") == [matches]


def test_a_phrase_does_not_run_into_the_next_row():
    assert cells(scored(["why not", "good"], ["not good"])["exa"], "score") == [0, 0]


def test_each_category_counts_a_match_once_by_its_most_specific_entry():
    entries = [("del*", "A", 1), ("delay*", "A", 2), ("delays", "A", 4), ("d*", "B", 8)]
    found = scored(["deli", "delayed", "delays"], [*entries, ("DELAYS", "A", 16)])["exa"]
    assert (cells(found, "A"), cells(found, "B")) == ([1, 2, 4], [8, 8, 8])


@pytest.mark.parametrize(
    ("text", "reversed_score", "left_out_score"),
    [
        ("not very good", -1, 0),
        ("It isn’t good", -1, 0),
        ("not one of the good", 1, 1),
        ("No, good", 1, 1),
        ("not cheap but good", 1, 1),
        ("no doubt good", 2, 2),
        ("good", 1, 1),
    ],
)
def test_negation(text, reversed_score, left_out_score):
    for negation, score in (
        ("reverse the weight", reversed_score),
        ("do not count", left_out_score),
    ):
        found = scored(["never", text], ["good", "no doubt"], negation=negation)["exa"]
        assert cells(found, "score") == [0, score]


def test_a_negated_match_shows_its_negation():
    found = scored(["Not very good"], ["good"], negation="reverse the weight")
    assert cells(found["mat"], "match") == ["not very good"]


def test_case_and_length_can_count():
    found = scored(["IT fixed it, thanks", ""], ["IT"], case_sensitive=True, per_hundred_words=True)
    assert cells(found["exa"], "score") == [25, 0]


def plainly_matched(words, terms):
    found, at = [], 0
    while at < len(words):
        fitting = [
            len(term)
            for term in terms
            if at + len(term) <= len(words) and all(map(fnmatchcase, words[at:], term))
        ]
        if fitting:
            found.append(" ".join(words[at : at + max(fitting)]))
        at += max(fitting, default=1)
    return "; ".join(found)


@pytest.mark.parametrize("seed", range(20))
def test_matches_equal_a_plain_search(seed):
    draw = random.Random(seed)

    def words(letters, count):
        return ["".join(draw.choices(letters, k=draw.randint(1, 3))) for _ in range(count)]

    terms = [words("abя*", draw.randint(1, 3)) for _ in range(8)]
    texts = [words("abя", draw.randint(0, 12)) for _ in range(30)]
    found = scored(list(map(" ".join, texts)), list(map(" ".join, terms)))["exa"]
    assert cells(found, "matches") == [plainly_matched(text, terms) for text in texts]


def test_batches_do_not_change_the_result():
    texts = ["late " * (row % 7) + "filler " * 200 for row in range(600)]
    found = scored(texts, ["late"], RunContext(threads=3))
    assert cells(found["exa"], "score") == [row % 7 for row in range(600)]
    assert cells(found["mat"], "row")[-1] == 600


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"a:text": ["late"]}, {"score": 1}),
        ({"id:integer": [7], "a:text": ["late"], "b:integer": [-2]}, {"score": -2}),
        (
            {"Theme:nominal": ["T"], "n:integer": [5], "Word:text": ["late"], "Score:real": [3]},
            {"T": 3},
        ),
        (
            {"a:text": ["late", None], "b:text": ["answer", "x"], "c:real": [None, 1]},
            {"answer (2)": 1},
        ),
    ],
)
def test_the_columns_of_the_dictionary_are_guessed(columns, expected):
    found = apply("score_by_dictionary", exa=table({"answer:text": ["late"]}), dic=table(columns))
    assert found["exa"].frame.iloc[0, 1:-1].to_dict() == expected


def test_faults_are_named():
    with pytest.raises(PortwireError, match="no rows with a term"):
        scored(["late"], [" "])
    with pytest.raises(PortwireError, match="no column of words"):
        apply("score_by_dictionary", exa=table({"a:text": ["x"]}), dic=table({"n:real": [1]}))
    with pytest.raises(PortwireError, match="Choose one") as error:
        apply("sentiment", exa=table({"a:text": ["x"], "b:text": ["y"]}))
    assert [fix.parameters for fix in error.value.fixes] == [{"attribute": "a"}, {"attribute": "b"}]


def test_a_model_holds_the_dictionary_and_both_steps():
    def typed(name, text):
        return name, "create_table", {"text": text}

    process = built(
        Process(),
        ROOT,
        [
            typed("Old", "answer\nLate again"),
            typed("New", "answer\nLovely and late and late\nAwful"),
            ("Steps", "subprocess", {}),
            ("Apply", "apply_model", {}),
        ],
        *("Old:out > Steps:inp 1", "Steps:mod > Apply:mod", "New:out > Apply:unl"),
        "Apply:lab > res 1",
    )
    boxes = [
        typed("Terms", "term,category\nlate,Delay"),
        ("Score", "score_by_dictionary", {"attribute": "answer"}),
        ("Tone", "sentiment", {"attribute": "answer"}),
    ]
    wires = "inp 1 > Score:exa", "Terms:out > Score:dic", "Score:exa > Tone:exa", "Tone:exa > out 1"
    found = result(built(process, "Steps", boxes, *wires))
    assert (cells(found, "Delay"), cells(found, "sentiment")) == ([2, 0], ["positive", "negative"])


def test_sentiment_follows_a_dictionary_without_being_told_the_column():
    found = apply("sentiment", exa=scored(["Lovely"], ["late"])["exa"])["exa"]
    assert cells(found, "sentiment") == ["positive"]


def rated(texts, kind="text", **parameters):
    return apply(
        "sentiment", {"attribute": "answer", **parameters}, exa=table({f"answer:{kind}": texts})
    )["exa"]


@pytest.mark.parametrize("kind", ["text", "nominal"])
def test_sentiment_of_all_sorts_of_answers(kind):
    texts = ["Good", "not good", "I don’t like it", "Tuesday", "很好", "😍", " ", None]
    found = rated(texts, kind)
    expected = ["positive", "negative", "negative", "neutral", "neutral", "positive", None, None]
    assert cells(found, "sentiment") == expected
    assert cells(found, "sentiment score")[-2:] == [None, None]
    assert cells(rated(["Good", "Tuesday"], neutral_within=0.5), "sentiment") == ["neutral"] * 2


def assert_scores_are_the_librarys(texts):
    library = SentimentIntensityAnalyzer()
    expected = [library.polarity_scores(text)["compound"] for text in texts]
    assert cells(rated(texts), "sentiment score") == expected


def test_sentiment_equals_the_library_where_its_rules_meet():
    draw = random.Random(0)
    phrases = (
        "good|GOOD|bad|but|But|no|not|nor|never|so|this|very|VERY|kind of|at least|least|without "
        "doubt|the bomb|kiss of death|to die for|yeah right|bad ass|table|isn't|great!!|ok??|:)|😢"
    )
    texts = [" ".join(draw.choices(phrases.split("|"), k=draw.randint(1, 12))) for _ in range(1500)]
    assert_scores_are_the_librarys(texts)


def test_sentiment_equals_the_library_on_reviews(shared):
    path = shared / "data" / "corpus_imdb" / "reviews.parquet"
    texts = pd.read_parquet(path, columns=["text"])["text"][:150]
    assert_scores_are_the_librarys([text for text in texts if "’" not in text])


@pytest.mark.parametrize("case_sensitive", [False, True])
def test_texts_are_cut_as_terms_are(case_sensitive):
    rng = random.Random(0)
    texts = ["".join(rng.choices("antTsé1''--’. 語", k=rng.randint(0, 12))) for _ in range(5000)]
    found = in_pieces(Documents.of([strings(texts)], [Field("")], len(texts)), case_sensitive)
    assert found.tokens() == [list(term_pieces(text, case_sensitive)) for text in texts]

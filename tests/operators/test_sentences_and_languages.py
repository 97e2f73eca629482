"""Sentences and languages, against the libraries."""

import random

import pytest
from making import apply, cells, table
from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from portwire.operators.text.language_scores import identifier_among
from portwire.operators.text.sentences import ABBREVIATIONS, sentences


def test_sentences_equal_punkts_on_plain_prose():
    known = PunktParameters()
    known.abbrev_types = set(ABBREVIATIONS.split())
    punkt, generator = PunktSentenceTokenizer(known).tokenize, random.Random(0)
    starts = ["it", "Émile", "cat,", "node.js", "\nThe"]
    ends = ["late.", "Why?", "no!", "Dr.", "e.g.", "U.S.", "J.", "3.", "3.5", "so...", "(ok.)", "a"]
    for _ in range(500):
        pairs = (f"{generator.choice(starts)} {generator.choice(ends)}" for _ in range(5))
        text = " ".join(["So", *pairs, 'he said."', "Fine"])
        assert sentences(text) == punkt(text)


@pytest.mark.parametrize(
    "expected",
    [
        ["Really?!!", "Yes (truly!), it is."],
        ["他说：「好。」", "我走了！", "ok"],
        ["यह देर से आया।", "ठीक है"],
        ["Am 3. des Monats.", "Es war 2024.", "Gut."],
    ],
)
def test_sentences_keep_their_punctuation(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize("among", [(), ("de", "en", "sr")])
def test_confidences_equal_the_librarys(among):
    library = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    library.set_languages(among or None)
    words = ["the", "der", "late", "spät", "доставка", "语言", "livraison", "HELLO", "é", "x"]
    generator = random.Random(0)
    for size in [0, 1, 1, 1, 2, 2, 3, 5, 8, 30, 300]:
        text = " ".join(generator.choices(words, k=size))
        assert dict(identifier_among(among).rank(text)) == pytest.approx(
            dict(library.rank(text)), abs=1e-4
        )


def test_each_row_gets_its_language_or_none():
    texts = ["The parcel came far too late.", "Die Lieferung kam viel zu spät.", "123", None]
    found = apply("detect_language", exa=table({"text:text": texts}))["exa"]
    assert cells(found, "language") == ["English", "German", None, None]


@pytest.mark.parametrize(
    ("settings", "parts"),
    [
        ({}, ["Dr. Li came.", "A title", "It\nworks.", "好。"]),
        ({"into": "paragraphs"}, ["Dr. Li came. A title", "It\nworks. 好。"]),
        ({"into": "words", "words": 5}, ["Dr. Li came. A title", "It\nworks. 好。"]),
    ],
)
def test_a_text_becomes_a_row_for_each_part(settings, parts):
    rows = table({"text:text": ["Dr. Li came. A title\n\nIt\nworks. 好。", " "]})
    found = apply("split_text", settings, exa=rows)["exa"]
    assert cells(found, "text") == [*parts, None]
    assert cells(found, "row") == [1] * len(parts) + [2]
